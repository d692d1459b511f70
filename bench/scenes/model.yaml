# A model on a floor, with every other key at its default. The benchmark names the model.
objects:
  - {name: floor, shape: plane, size: 8}
  - {name: model, mesh: model.ply, fit: 2, on_floor: true}
