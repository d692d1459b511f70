# Two linked rings, whose `segments` the benchmark raises to multiply the triangles.
version: 1
camera: {position: [1.5, 1.4, 2.4], target: [0, 0.4, 0]}
objects:
  - {name: floor, shape: plane, size: 6}
  - name: model
    shape: torus
    tube_radius: 0.15
    instances:
      - {translate: [-0.25, 0.4, 0], rotate: [0, 0, 30]}
      - {translate: [0.25, 0.65, 0], rotate: [90, 0, 0]}
