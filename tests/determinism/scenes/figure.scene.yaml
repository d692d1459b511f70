# Blended clips with root motion, morph targets, posed joints, inverse kinematics and looking, in both skinnings.
image: {width: 64, height: 96, samples: 1, fps: 2}
ao: {method: none}
lights: [{type: directional, direction: [1, -1, -1], intensity: 2}]
objects:
  - mesh: ../../../scenes/models/figure.gltf
    root_motion: accumulate
    clips: [{name: walk, weight: {keys: [[0.5, 1], [2, 0]]}}, {name: wave, weight: 0.3}]
    morphs: {surprise: {keys: [[0, 0], [2, 1]]}}
    joints: {spine: {rotate: [0, 40, 0]}, forearm_l: {min: [-140, 0, 0], max: [0, 0, 0]}}
    ik: [{joint: hand_l, target: {keys: [[0, [0.3, 1, 0.2]], [2, [0.3, 1.4, 1.6]]]}}]
    look_at: [{joint: head, target: [2, 2, 3]}]
test:
  cases:
    linear: {time: 1.3}
    dual-quaternion: {time: 1.3, set: {objects.0.skinning: dual_quaternion}}
