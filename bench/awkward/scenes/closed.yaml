# Inside a box without thickness, which stands on a wider floor.
camera: {position: [0.6, 1.2, 0.7], target: [-1, 0.7, -1], fov: 100}
ambient: {intensity: 0}
objects:
  - {shape: plane, size: 30}
  - {shape: box, size: 2, rotate: [0, 10, 0], on_floor: true}
