# A figure walks off the top of some steps: its `weight` hands it over from the clip to physics, and it tumbles down.
#   tessera render scenes/ragdoll.scene.yaml --frames 0-83 -o out/ragdoll.apng
version: 1
image: {background: "#c9ced6"}
camera: {position: [7.6, 3.2, 5.6], target: [0.2, 0.9, 1.6], fov: 26}
ground: {height: 0}

materials:
  stone: {color: "#d8d2c6", roughness: 0.8}

objects:
  - {shape: box, size: [1.8, 0.8, 1.6], translate: [0, 0.4, 0.1], collider: box, material: stone}
  - {shape: box, size: [1.8, 0.6, 0.35], translate: [0, 0.3, 1.075], collider: box, material: stone}
  - {shape: box, size: [1.8, 0.4, 0.35], translate: [0, 0.2, 1.425], collider: box, material: stone}
  - {shape: box, size: [1.8, 0.2, 0.35], translate: [0, 0.1, 1.775], collider: box, material: stone}
  - name: figure
    mesh: models/figure.gltf
    translate: [0, 0.8, -0.2]
    clip: walk
    root_motion: accumulate
    joints:
      forearm_l: &elbow {min: [-130, 0, 0], max: [0, 0, 0]}
      forearm_r: *elbow
      shin_l: &knee {min: [0, 0, 0], max: [130, 0, 0]}
      shin_r: *knee
      thigh_l: &hip {min: [-100, -25, -30], max: [25, 25, 30]}
      thigh_r: *hip
      upper_arm_l: {min: [-150, -40, -10], max: [50, 40, 110]}
      upper_arm_r: {min: [-150, -40, -110], max: [50, 40, 10]}
    ragdoll:
      weight: {keys: [[0.8, 0], [1, 1]]}
      velocity: [0.2, 0.5, 0.8]
      limit: 25

test:
  cases:
    small: {time: 1.5, set: {image.width: 320, image.height: 180}}
