# The built-in patterns, near enough to show single texels and far enough to reach their last mip levels.
image: {width: 96, height: 64, samples: 1}
camera: {position: [0, 0.4, 1], target: [0, 0, 0]}
ao: {method: none}
lights: [{type: directional, direction: [1, -1, 0.3], intensity: 3, shadows: none}]
objects:
  - {shape: plane, size: [0.4, 20], translate: [-0.6, 0, -9], material: {pattern: bricks, uv_scale: [0.4, 20]}}
  - {shape: plane, size: [0.4, 20], translate: [-0.2, 0, -9], material: {pattern: cobbles, uv_scale: [0.04, 2]}}
  - {shape: plane, size: [0.4, 20], translate: [0.2, 0, -9], material: {pattern: checker, uv_scale: [0.4, 20]}}
  - {shape: plane, size: [0.4, 20], translate: [0.6, 0, -9], material: {pattern: noise, uv_scale: [0.4, 20]}}
