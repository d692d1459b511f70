# Walls without thickness, a rug and a poster that lie on them, and a mat that is lifted by half a millimetre.
camera: {position: [2.5, 2.2, 4.5], target: [0, 0.7, -0.5]}
objects:
  - {shape: plane, size: 5}
  - {shape: plane, size: [5, 2], rotate: [90, 0, 0], translate: [0, 1, -2.5]}
  - {shape: plane, size: [2, 5], rotate: [0, 0, -90], translate: [-2.5, 1, 0]}
  - {shape: plane, size: 1.8, rotate: [0, 20, 0], material: {color: "#d9482b"}}
  - {shape: plane, size: 1, rotate: [90, 0, 0], translate: [0.5, 1.1, -2.5], material: {color: "#2b48d9"}}
  - {shape: plane, size: 0.8, translate: [1.6, 0.0005, 1], material: {color: "#48a92b"}}
  - {shape: cone, radius: 0.3, height: 1, on_floor: true}
