# A calibrated camera before a photo, layers at the pixels' centres, edges, back faces, scalars and exact colours.
image: {width: 72, height: 48, layer_sampling: center, background_image: files/palette.png}
camera:
  axes: opencv
  pose: [[0.8, 0.168, -0.576, 1.8], [0, -0.96, -0.28, 1.1], [-0.6, 0.224, -0.768, 2.4], [0, 0, 0, 1]]
  intrinsics: {fx: 75, fy: 68, cx: 33.3, cy: 21.7}
  near: 1.5
  carries_rig: true
ao: {method: none}
ground: true
objects:
  - {shape: torus, segments: 12, quaternion: [0.3, 0.1, 0, 0.9], translate: {keys: [[0, [-0.7, 0.3, 0]], [1, [0, 1, 0]]]}}
  - {mesh: files/hut.obj, matrix: [[0.4, 0.1, 0, 0.4], [0, 0.4, 0, 0], [0, 0, 0.4, 0.3], [0, 0, 0, 1]]}
  - {mesh: files/gem.ply, translate: [0.7, 0.5, -0.6], scalars: {property: y, bar: false}, material: {unlit: true}}
  - {shape: plane, size: 0.5, rotate: [200, 0, 0], translate: [-0.5, 0.1, 0.9], material: {double_sided: false}}
test:
  cases:
    calibrated: {time: 0.1}
    marked: {time: 0.1, set: {image.edges: all, image.backfaces: "#ff00c0", image.unlit: exact}}
    features: {time: 0.1, set: {image.edges: feature, image.samples: 1, objects.2.scalars.bar: true}}
