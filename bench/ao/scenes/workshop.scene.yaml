# No preset is tuned on this scene, so that it can tell how they do on others. Keep it so.
version: 1
camera: {position: [-2.6, 2.1, 3.6], target: [0, 0.55, 0]}
objects:
  - {name: floor, shape: plane, size: 9}
  - name: model
    children:
      - {shape: cylinder, radius: 0.7, height: 0.06, translate: [0, 0.9, 0]}
      - {shape: cylinder, radius: 0.04, height: 0.9, on_floor: true, translate: [0.5, 0, 0], repeat: {count: 5, turn: 72}}
      - {shape: torus, radius: 0.22, tube_radius: 0.07, translate: [0.2, 1, 0.1], repeat: {count: 3, step: [0.03, 0.13, 0]}}
      - {shape: cone, radius: 0.18, height: 0.55, on_floor: true, translate: [-0.35, 0.93, -0.1]}
      - {shape: sphere, radius: 0.14, on_floor: true, translate: [1.1, 0, 1], repeat: {count: [3, 1, 3], step: [0.29, 0, 0.29], centered: true}}
      - {shape: sphere, scale: [1.2, 0.5, 0.7], rotate: [0, 30, 20], translate: [-1.4, 0.2, 0.2]}
      - {shape: plane, size: [2.4, 1.6], rotate: [70, 0, 0], on_floor: true, translate: [0.3, 0, -1.3]}
      - {shape: box, size: [0.1, 0.04, 1.5], rotate: [0, -20, 0], on_floor: true, translate: [-0.7, 0, 1.1], repeat: {count: 4, step: [0.17, 0, 0]}}
