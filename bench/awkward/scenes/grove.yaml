# Cards of leaves over a floor. The benchmark sets their map, and the camera's distance.
camera: {target: [0, 2, 0], azimuth: 30, elevation: 25, distance: 10}
objects:
  - {name: floor, shape: plane, size: 14}
  - name: leaves
    material: {color: "#3d8a2b", alpha: mask}
    repeat: {count: 7, turn: 51, step: [0, 0.25, 0]}
    children:
      - {shape: plane, size: 1.1, rotate: [40, 10, 25], translate: [0.6, 2, 0], repeat: {count: 3, step: [0.6, 0.1, 0.3]}}
