# A pavilion of large boxes, some of which pass through each other.
version: 1
camera: {position: [7.5, 4.2, 10.5], target: [0, 1.3, 0]}
objects:
  - {name: floor, shape: plane, size: 24}
  - name: model
    children:
      - {shape: box, size: [9, 0.2, 7], on_floor: true}
      - {shape: box, size: [8, 0.4, 6], on_floor: true}
      - {shape: box, size: [0.4, 3.2, 0.4], on_floor: true, repeat: {count: [4, 1, 2], step: [2.3, 0, 4.8], centered: true}}
      - {shape: box, size: [8.2, 0.3, 3.4], translate: [0, 3.3, -1.3]}
      - {shape: box, size: [7.8, 0.3, 0.5], translate: [0, 3.3, 2.4]}
      - {shape: box, size: [0.2, 0.2, 3], translate: [0, 3.5, 1.4], repeat: {count: 9, step: [0.9, 0, 0], centered: true}}
      - {shape: box, size: [5, 3.2, 0.25], on_floor: true, translate: [-1, 0, -1.6]}
      - {shape: box, size: [0.25, 2, 3], on_floor: true, translate: [-2.4, 0, -0.2]}
      - {shape: box, size: [2.4, 0.12, 1], translate: [0.8, 1.15, 0.6]}
      - {shape: box, size: [0.15, 1.1, 0.8], on_floor: true, translate: [0.8, 0, 0.6], repeat: {count: 2, step: [1.8, 0, 0], centered: true}}
      - {shape: box, size: 1, rotate: [0, 30, 0], on_floor: true, translate: [5.6, 0, 1.5]}
