# A crown of cards on a trunk. The benchmark sets their mesh and their map.
objects:
  - {shape: plane, size: 12}
  - {shape: cylinder, radius: 0.12, height: 3, on_floor: true}
  - {name: leaves, translate: [0, 3, 0], material: {color: "#3d8a2b", alpha: mask}}
