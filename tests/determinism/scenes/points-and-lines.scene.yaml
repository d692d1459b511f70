# Points and lines with vertex colours, in front of and behind a surface, and through the near plane.
image: {width: 96, height: 64}
camera: {position: [0.5, 0.6, 2.4], target: [0, 0, 0]}
ao: {method: none}
lights: [{type: directional, direction: [-1, -1, -1], intensity: 3, shadows: none}]
objects:
  - {mesh: files/helix.ply, translate: [-0.5, 0, 0]}
  - {shape: cylinder, segments: 12, radius: 0.3, translate: [-0.5, 0, 0]}
  - {mesh: files/wire.obj, translate: [0.7, 0, 0], rotate: [0, 25, 0]}
  - {mesh: files/wire.obj, scale: 7, translate: [0, 0, -0.5]}
test:
  cases:
    thin: {}
    thick: {set: {image.point_size: 4.5, image.samples: 1}}
