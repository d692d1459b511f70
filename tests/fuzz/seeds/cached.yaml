image: {width: 4, height: 4, samples: 1}
ao: {quality: draft}
lights: []
objects:
  - {shape: plane, size: 2}
  - {shape: plane, translate: [0, 0.25, 0]}
