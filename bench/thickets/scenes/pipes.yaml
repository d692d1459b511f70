# 256 long cylinders on a slant, so that the box of each holds most of the others.
objects:
  - {shape: plane, size: 24}
  - shape: cylinder
    radius: 0.04
    height: 14
    rotate: [45, 0, 45]
    translate: [-2, 4, -2]
    repeat: {count: [16, 1, 16], step: [0.3, 0, 0.3]}
