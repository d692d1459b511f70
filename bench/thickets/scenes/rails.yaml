# 64 long cylinders side by side.
objects:
  - {shape: plane, size: 24}
  - shape: cylinder
    radius: 0.04
    height: 20
    rotate: [0, 0, 90]
    translate: [0, 0.5, 0]
    repeat: {count: [1, 8, 8], step: [0, 0.25, 0.25]}
