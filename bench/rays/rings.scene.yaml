# About a million triangles in 27 interlocked rings. They are instances to Tessera, and one flat scene to Embree.
version: 1
objects:
  - {shape: torus, segments: 192, radius: 1, rotate: [50, 30, 0], repeat: {count: [3, 3, 3], step: [1.2, 1.2, 1.2]}}
