# Things of a few centimetres on a floor of a hundred kilometres.
camera: {position: [0.3, 0.2, 0.4], target: [0.05, 0.02, 0]}
objects:
  - {shape: plane, size: 100000, rotate: [0, 25, 0]}
  - {shape: sphere, radius: 0.04, on_floor: true}
  - {shape: box, size: [0.01, 0.08, 0.05], on_floor: true, translate: [0.1, 0, 0], repeat: {count: 4, step: [0.025, 0, 0]}}
