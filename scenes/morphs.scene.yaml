# Morph targets, with weights keyed in the scene.
#   tessera render scenes/morphs.scene.yaml --frames 0-71 -o out/morphs.apng
version: 1
image: {width: 640, height: 640}
camera: {position: [0.25, 1.6, 1.3], target: [0, 1.5, 0], fov: 24}
objects:
  - mesh: models/figure.gltf
    clip: idle
    morphs:
      surprise: {keys: [[0.2, 0], [0.5, 1], [1.1, 1], [1.4, 0]], interpolation: cubic}
      blink: {keys: [[1.35, 0], [1.5, 1], [1.65, 0]]}
      smile: {keys: [[1.5, 0], [2, 1], [2.6, 1], [3, 0]], interpolation: cubic}
test:
  cases:
    small: {time: 2.1, set: {image.width: 180, image.height: 180}}
