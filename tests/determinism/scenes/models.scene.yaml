# Each of our own model readers: numbers in text and binary, quaternions, texture transforms and made normals.
image: {width: 96, height: 64}
camera: {position: [0.4, 1.6, 5], target: [0, 0.3, 0]}
ao: {method: none}
objects:
  - {mesh: files/mobile.gltf}
  - {mesh: files/hut.obj, translate: [-2.2, 0, 0], rotate: [0, 30, 0]}
  - {mesh: files/gem.ply, translate: [1.9, 0.9, 0]}
  - {mesh: files/wedge.stl, up: z, fit: 0.9, translate: [1.6, -0.4, 0.6]}
test:
  cases:
    whole: {}
    own-camera: {set: {camera: {from_model: close}}}
