# 100,000 instances of one mesh on a floor, with default AO and shadows.
camera: {position: [0, 14, 150], target: [0, 0, 110]}
objects:
  - {shape: plane, size: 420}
  - name: rings
    shape: torus
    segments: 32
    radius: 0.35
    rotate: [50, 0, 20]
    on_floor: true
    repeat: {count: [400, 1, 250], step: [1, 0, 1.1], centered: true}
