# A pavilion under a sky with a sun in it. The benchmark makes the panorama.
version: 1
include: [common.yaml]
camera: {position: [7.5, 4.2, 10.5], target: [0, 1.3, 0]}
environment: {background: true}
materials:
  lawn: {color: [0.25, 0.35, 0.15], specular: 0}
  stone: {color: [0.7, 0.65, 0.55], specular: 0}
objects:
  - {shape: plane, size: 24, material: lawn}
  - material: stone
    children:
      - {shape: box, size: [8, 0.4, 6], translate: [0, 0.19, 0]}
      - {shape: cylinder, radius: 0.2, height: 3, translate: [0, 1.7, 0],
         repeat: {count: [4, 1, 2], step: [2.3, 0, 4.8], centered: true}}
      - {shape: box, size: [8.2, 0.3, 3.4], translate: [0, 3.3, -1.3]}
      - {shape: box, size: [7.8, 0.3, 0.5], translate: [0, 3.3, 2.4]}
      - {shape: box, size: [0.2, 0.2, 3], translate: [0, 3.5, 1.4], repeat: {count: 9, step: [0.9, 0, 0], centered: true}}
      - {shape: box, size: [5, 3, 0.25], translate: [-1, 1.7, -1.6]}
      - {shape: torus, radius: 0.7, rotate: [70, 20, 0], translate: [1, 1.2, 0.6]}
