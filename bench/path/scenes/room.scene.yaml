# A room that only a glowing panel lights.
version: 1
include: [common.yaml]
camera: {position: [0, 1, 3.2], target: [0, 1, 0], fov: 39}
materials:
  plaster: {color: [0.75, 0.75, 0.73], specular: 0}
objects:
  - {shape: plane, size: [3, 2], material: plaster}
  - {shape: plane, size: [3, 2], rotate: [180, 0, 0], translate: [0, 2, 0], material: plaster}
  - {shape: plane, size: [3, 2], rotate: [90, 0, 0], translate: [0, 1, -1], material: plaster}
  - {shape: plane, size: 2, rotate: [0, 0, -90], translate: [-1.5, 1, 0], material: {color: [0.68, 0.05, 0.04], specular: 0}}
  - {shape: plane, size: 2, rotate: [0, 0, 90], translate: [1.5, 1, 0], material: {color: [0.1, 0.5, 0.09], specular: 0}}
  - {shape: plane, size: 0.6, rotate: [180, 0, 0], translate: [0, 1.9999, 0],
     material: {color: [0, 0, 0], specular: 0, emissive: [16, 15, 13]}}
  - {shape: box, size: [0.58, 1.2, 0.58], rotate: [0, 20, 0], translate: [-0.9, 0.59, -0.4], material: plaster}
  - {shape: sphere, radius: 0.3, translate: [0.9, 0.3, -0.4], material: plaster}
