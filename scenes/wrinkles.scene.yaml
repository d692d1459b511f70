# A fruit dries out: as it shrinks, first fine and then coarse normal maps blend in.
#   tessera render scenes/wrinkles.scene.yaml --frames 0-71 -o out/wrinkles.apng
version: 1
image: {width: 640, height: 640, background: "#c9ced6"}
ground: true
objects:
  - pivot: [0, -0.5, 0]
    scale: {keys: [[0, 1], [3, [0.88, 0.8, 0.88]]], interpolation: cubic}
    children:
      - shape: sphere
        material:
          color: {keys: [[0, "#f08a1c"], [3, "#9c4a16"]]}
          roughness: {keys: [[0, 0.25], [3, 0.5]]}
          uv_scale: [4, 2]
          wrinkles:
            - {map: "builtin:noise/normal", weight: {keys: [[0, 0.05], [1.5, 1]]}}
            - {map: "builtin:cobbles/normal", weight: {keys: [[1, 0], [3, 1]]}}
      - {shape: cylinder, radius: 0.02, height: 0.16, rotate: [0, 0, -14], translate: [0.015, 0.55, 0], material: {color: "#4d3a1e"}}
test:
  cases:
    small: {time: 2.1, set: {image.width: 180, image.height: 180}}
