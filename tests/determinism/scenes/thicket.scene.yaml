# Disc AO among long pipes, which are rods from afar, and cut-out cards, which shrink to what their alpha covers.
image: {width: 48, height: 32, samples: 1}
camera: {position: [0.4, 1.2, 3], target: [0, 0.5, 0]}
lights: []
objects:
  - {shape: plane, size: 5}
  - shape: cylinder
    segments: 12
    radius: 0.02
    height: 4
    rotate: [0, 35, 80]
    translate: [-0.5, 0.6, -0.5]
    repeat: {count: [1, 3, 4], step: [0, 0.2, 0.25]}
  - shape: plane
    size: 0.3
    rotate: [50, 10, 25]
    translate: [0.6, 0.2, 0]
    material: {color_map: files/leaf.png, alpha: mask}
    repeat: {count: 40, turn: 137.5, step: [0, 0.025, 0]}
