# The room, with glass and metal in it.
version: 1
include: [room.scene.yaml]
objects:
  - {shape: sphere, radius: 0.35, translate: [0.35, 0.36, 0.3],
     material: {color: [1, 1, 1], metallic: 0, roughness: 0, transmission: 1, thickness: 1}}
  - {shape: torus, radius: 0.3, rotate: [60, 30, 0], translate: [-0.45, 0.4, 0.2],
     material: {color: [0.95, 0.7, 0.3], metallic: 1, roughness: 0.3}}
