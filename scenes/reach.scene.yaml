# Inverse kinematics: a hand follows the ball, with an elbow that bends only one way, and the head watches.
#   tessera render scenes/reach.scene.yaml --frames 0-71 -o out/reach.apng
version: 1
image: {width: 640, height: 720, background: "#c9ced6"}
camera: {position: [-1.2, 1.5, 3.8], target: [-0.1, 0.9, 0], fov: 30}
ground: {height: 0}
objects:
  - name: ball
    shape: sphere
    radius: 0.045
    material: {color: "#1fb8c4", roughness: 0.2}
    translate: &path
      keys:
        - [0, [-0.2, 1.05, 0.42]]
        - [0.75, [-0.65, 1.25, 0.3]]
        - [1.5, [-0.4, 1.72, 0.28]]
        - [2.25, [0.1, 1.35, 0.42]]
        - [3, [-0.2, 1.05, 0.42]]
      interpolation: cubic
      loop: true
  - mesh: models/figure.gltf
    clip: idle
    morphs: {smile: 0.6}
    joints:
      chest: {min: [-5, -20, -5], max: [10, 25, 5]}
      upper_arm_r: {min: [-170, -50, -120], max: [30, 50, 20]}
      forearm_r: {min: [-140, 0, 0], max: [0, 0, 0]}
      hand_r: {min: [-20, 0, -20], max: [20, 0, 20]}
    ik:
      - {joint: hand_end_r, from: chest, target: *path}
    look_at:
      - {joint: head, target: *path, max_angle: 55}
test:
  cases:
    small: {time: 1.5, set: {image.width: 160, image.height: 180}}
