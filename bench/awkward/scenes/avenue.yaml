# A street between 900 blocks, which the camera looks along.
camera: {position: [14, 1.7, 15], target: [16, 3, -60], fov: 55}
objects:
  - {shape: plane, size: 3000}
  - {shape: box, size: [12, 9, 12], on_floor: true, repeat: {count: [30, 1, 30], step: [60, 0, 30], centered: true}, translate: [-30, 0, 0]}
  - {shape: cylinder, radius: 0.06, height: 4, on_floor: true, translate: [12, 0, 9], repeat: {count: 40, step: [0, 0, -5]}}
