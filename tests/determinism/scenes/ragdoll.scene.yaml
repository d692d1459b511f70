# A ragdoll that leaves its clip and lands on a ball, and one that hangs from a pin at half weight.
image: {width: 96, height: 64}
camera: {position: [0.3, 1.4, 4], target: [0, 0.8, 0]}
ao: {method: none}
lights: [{type: directional, direction: [-1, -2, -1], intensity: 3, shadows: none}]
objects:
  - {shape: plane, size: 4, collider: plane}
  - {shape: sphere, segments: 8, radius: 0.3, translate: [-0.6, 0.3, 0.6], collider: sphere}
  - mesh: ../../../scenes/models/figure.gltf
    translate: [-0.7, 0, 0]
    clip: walk
    ragdoll: {weight: {keys: [[0.1, 0], [0.3, 1]]}, velocity: [0, 0, 1]}
  - {mesh: ../../../scenes/models/figure.gltf, translate: [0.7, 0, 0], clip: wave, ragdoll: {weight: 0.5, pins: hand_r}}
test:
  cases:
    falling: {time: 0.503}
