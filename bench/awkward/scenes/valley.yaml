# Things at four metres, and a mountain at nine kilometres.
camera: {position: [2, 1.7, 4], target: [0, 0.5, 0], fov: 50}
objects:
  - {shape: plane, size: 40000}
  - {shape: torus, on_floor: true, translate: [0.3, 0.2, 0]}
  - {shape: cylinder, radius: 0.015, height: 1.8, on_floor: true, repeat: {count: 12, step: [-0.8, 0, -1.5]}}
  - {shape: cone, radius: 2000, height: 900, on_floor: true, translate: [-3000, 0, -9000]}
