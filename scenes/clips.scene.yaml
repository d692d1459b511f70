# The figure walks in, slows to a stop and waves: two clips, blended by keyed weights.
#   tessera render scenes/clips.scene.yaml --frames 0-95 -o out/clips.apng
version: 1
image: {width: 960, height: 540, background: "#c9ced6"}
camera: {position: [3.6, 1.6, 5], target: [0, 0.85, 1.1], fov: 26}
ground: {height: 0}
objects:
  - mesh: models/figure.gltf
    root_motion: accumulate
    clips:
      - {name: walk, weight: {keys: [[2, 1], [2.6, 0]], interpolation: cubic}}
      - {name: wave, weight: {keys: [[2.2, 0], [2.9, 1]], interpolation: cubic}}
test:
  cases:
    small: {time: 2.5, set: {image.width: 320, image.height: 180}}
