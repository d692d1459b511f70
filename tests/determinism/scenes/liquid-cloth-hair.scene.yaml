# A liquid in a tank, cloth and hair, each against a collider.
image: {width: 96, height: 64}
camera: {position: [0.3, 1.2, 2.8], target: [0, 0.4, 0]}
ao: {method: none}
lights: [{type: directional, direction: [-1, -2, -1], intensity: 3, shadows: none}]
physics: {wind: [0, 0, -3], turbulence: 1}
objects:
  - {shape: capsule, segments: 8, radius: 0.1, height: 2.4, rotate: [0, 0, 90], translate: [0, 0.3, -0.2], collider: capsule}
  - {translate: [-0.8, 0, 0], liquid: {size: [0.5, 0.7, 0.6], position: [-0.1, 0.1, 0], tank: 0.8, spacing: 0.09}}
  - {translate: [0.1, 0.6, 0], cloth: {size: [0.7, 0.9], segments: 10, pins: [top_left, top_right]}}
  - {translate: [0.9, 0.5, 0], hair: {count: 40, radius: 0.1, cover: 150, segments: 4, thickness: 0.04}}
test:
  cases:
    between-steps: {time: 0.23}
