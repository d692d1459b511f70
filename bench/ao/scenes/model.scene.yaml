# A model on a floor of two triangles. The benchmark sets `objects.model.mesh`.
version: 1
camera: {position: [1.05, 1.05, 1.75], target: [0, 0.4, 0]}
objects:
  - {name: floor, shape: plane, size: 4}
  - {name: model, fit: 1, on_floor: true}
