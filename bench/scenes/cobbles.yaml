# A floor of relief that fills the view. The benchmark sets the mode.
image: {samples: 1}
ao: {method: none}
camera: {position: [0, 0.9, 1.3], target: [0, 0, 0]}
lights:
  - {type: directional, direction: [1.2, -0.8, 0.25], intensity: 4}
materials:
  cobbles: {pattern: cobbles, uv_scale: 3, height_scale: 0.05}
objects:
  - {shape: plane, size: 6, translate: [0, 0, -1.5], material: cobbles}
