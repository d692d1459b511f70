# Coverage: clipping at the near plane and the guard band, tiny triangles, depth ties, culling, sample counts.
image: {width: 101, height: 67}
camera: {position: [0.3, 0.35, 2.4], target: [0, 0.3, 0], fov: 55}
ao: {method: none}
lights: [{type: directional, direction: [-1, -2, -1], intensity: 3, shadows: none}]
objects:
  - {shape: plane, size: 5000, material: {color: "#807060"}}
  - {shape: plane, size: 1, material: {color: "#e03020"}}
  - {shape: box, size: [0.1, 0.1, 9], translate: [0.5, 0.2, 0], rotate: [0, -3, 20]}
  - {shape: sphere, segments: 96, radius: 0.3, translate: [-0.7, 0.3, 0], material: {double_sided: false}}
  - {shape: cone, segments: 7, normals: flat, scale: [-0.6, 0.8, 0.6], on_floor: true}
  - {shape: box, size: [1.5, 1.2, 0.1], translate: [0.9, 0.6, -1]}
  - children: [{shape: torus, segments: 12, scale: 0.3, rotate: [60, 0, 0]}]
    translate: [0, 0.3, -2]
    repeat: {count: [7, 3, 2], step: [0.5, 0.5, -0.5], centered: true}
  - {shape: cylinder, segments: 5, radius: 0.004, instances: [{translate: [-0.3, 0.5, 1]}, {rotate: [0, 0, 50]}]}
test:
  cases:
    four: {}
    one: {set: {image.samples: 1, image.culling: false}}
    eight: {set: {image.samples: 8, image.shading: forward}}
    sixteen: {set: {image.samples: 16, camera: {projection: orthographic, height: 2.5}}}
