# A pavilion of slats. The benchmark sets the light.
image: {samples: 1}
camera: {position: [3, 2.5, 4], target: [0, 0.5, 0]}
objects:
  - {name: floor, shape: plane, size: 8}
  - {shape: sphere, radius: 0.4, translate: [0.3, 0.4, 0.3]}
  - {shape: box, size: [0.1, 1.5, 0.1], translate: [-1, 0.75, -1], repeat: {count: [2, 1, 2], step: [2, 0, 2]}}
  - {shape: box, size: [0.06, 0.04, 2.4], translate: [-1.05, 1.5, 0], repeat: {count: 15, step: [0.15, 0, 0]}}
