# One walk, three ways. From the back: as authored, it jumps back at each loop; in place; and walking on.
#   tessera render scenes/root-motion.scene.yaml --frames 0-71 -o out/root-motion.apng
version: 1
image: {width: 960, height: 540}
camera: {position: [1, 4.2, 7.5], target: [0.5, 0.6, 0], fov: 26}
objects:
  - {shape: plane, size: 40, material: {pattern: cobbles, uv_scale: 24, roughness: 0.8}}
  - {mesh: models/figure.gltf, rotate: [0, 90, 0], translate: [0.2, 0, -1.5], root_motion: authored}
  - {mesh: models/figure.gltf, rotate: [0, 90, 0], translate: [-1.6, 0, 0], root_motion: in_place}
  - {mesh: models/figure.gltf, rotate: [0, 90, 0], translate: [-0.6, 0, 1.5], root_motion: accumulate}
test:
  cases:
    small: {time: 3, set: {image.width: 320, image.height: 180}}
