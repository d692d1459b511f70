# Each kind of light with hard, soft and traced shadows, and a cut-out among the casters.
image: {width: 96, height: 64, samples: 1}
camera: {position: [0.5, 2, 3], target: [0, 0.1, 0]}
ambient: {intensity: 0.1}
ao: {method: none}
lights:
  - {name: sun, type: directional, direction: [1, -1.5, 0.3], intensity: 1.2}
  - {name: bulb, type: point, position: [0.2, 0.9, -0.7], color: "#ff9060", intensity: 2}
  - {name: spot, type: spot, position: [1.8, 1.6, 1], target: [0, 0, 0], outer_angle: 30, color: "#6090ff", intensity: 12}
objects:
  - {shape: plane, size: 30}
  - {shape: sphere, segments: 16, radius: 0.3, translate: [-0.8, 0.3, 0]}
  - {shape: box, size: [0.1, 0.9, 0.4], translate: [0.1, 0.45, 0.1], receive_shadows: false}
  - {shape: cone, segments: 8, scale: 0.4, translate: [1, 0.2, -0.3], cast_shadows: false}
  - {shape: plane, size: 0.8, translate: [0.5, 0.5, 0.7], material: {color_map: files/leaf.png, alpha: mask}}
test:
  cases:
    hard: {}
    soft: {set: {lights.sun.size: 6, lights.bulb.size: 0.2, lights.spot.size: 0.3}}
    traced: {set: {lights.sun.shadows: traced, lights.bulb.shadows: traced, lights.spot.shadows: traced, lights.sun.size: 6, lights.spot.size: 0.3}}
