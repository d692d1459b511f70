# Joints posed from the scene. The waist twists: linear blending, on the left, pinches it, and dual quaternions keep
# its volume.
#   tessera render scenes/skinning.scene.yaml --frames 0-47 -o out/skinning.apng
version: 1
image: {width: 720, height: 720, background: "#c9ced6"}
camera: {azimuth: 0, elevation: 10, fov: 26}
ground: {height: 0}
objects:
  - mesh: models/figure.gltf
    clip: none
    translate: [-0.55, 0, 0]
    joints: &twist
      spine: {rotate: {keys: [[0, [0, 0, 0]], [1, [0, 150, 0]], [2, [0, 0, 0]]], interpolation: cubic, loop: true}}
      upper_arm_l: {rotate: [0, 0, 45]}
      upper_arm_r: {rotate: [0, 0, -45]}
      forearm_l: {rotate: [0, 0, 115]}
      forearm_r: {rotate: [0, 0, -115]}
  - {mesh: models/figure.gltf, clip: none, translate: [0.55, 0, 0], joints: *twist, skinning: dual_quaternion}
test:
  cases:
    small: {time: 1, set: {image.width: 180, image.height: 180}}
