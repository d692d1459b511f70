# Billboards, soft and with an image, around glass and colliders; and a gas, crowded enough to be sampled.
image: {width: 96, height: 64}
camera: {position: [0, 0.9, 2.6], target: [0, 0.5, 0]}
ao: {method: none}
lights: []
physics: {wind: [0.5, 0, 0], turbulence: 1, eddy_size: 0.5}
objects:
  - {shape: plane, size: 3, collider: plane}
  - {shape: box, size: 0.4, rotate: [0, 30, 0], translate: [0, 0.2, 0], collider: box, material: {opacity: 0.5}}
  - translate: [-0.7, 0.4, 0]
    particles: {rate: 9000, life: 0.3, direction: [2, -1, 0], spread: 40, drag: 1, color: ["#ffff80", "#ff2000"]}
  - translate: [0, 0.9, 0]
    particles: {count: 12, region: [2, 0.4, 1], speed: 0, weight: 0.1, size: 0.3, spin: 200, image: files/leaf.png}
  - {translate: [0.7, 0.3, 0], gas: {count: 600, radius: 0.08, expansion: 0.5, size: 0.08}}
test:
  cases:
    start: {time: 0}
    between-steps: {time: 0.17}
