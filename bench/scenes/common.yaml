image: {width: 1920, height: 1080, samples: 1, anisotropy: 1}
ao: {method: none}
objects: []
