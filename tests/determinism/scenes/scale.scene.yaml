# Far from the origin, on a vast floor, with decals in its plane and a low, soft sun.
image: {width: 96, height: 64}
camera: {position: [500000.6, 101.6, 5000002.9], target: [500000, 100.1, 5000000]}
ao: {quality: draft}
lights: [{name: sun, type: directional, direction: [1, -0.6, -0.3], intensity: 3, size: 3}]
objects:
  - translate: [500000.1, 100, 5000000.1]
    children:
      - {shape: plane, size: 100000}
      - {shape: plane, size: 1.4, rotate: [0, 20, 0], material: {color: "#d9482b"}}
      - {shape: plane, size: 0.9, translate: [0.6, 0, 0.3], material: {color: "#2b48d9", alpha: blend, opacity: 0.6}}
      - {shape: plane, size: 0.8, translate: [-0.7, 0.0002, 0.6], material: {color_map: files/leaf.png, alpha: mask}}
      - {shape: torus, segments: 12, scale: 0.6, on_floor: true}
test:
  cases:
    soft: {}
    low: {set: {lights.sun.direction: [1, -0.03, -0.3], lights.sun.size: 0, image.samples: 1}}
