# Meshes simplified by ratio and by error, and levels of detail chosen by distance.
image: {width: 96, height: 64, samples: 1}
camera: {position: [0, 1, 3], target: [0, 0.1, 0]}
ao: {method: none}
lights: [{type: directional, direction: [-1, -2, -1], intensity: 3}]
objects:
  - {shape: torus, segments: 40, radius: 0.35, translate: [-1, 0, 0.3], normals: flat, simplify: 0.1}
  - shape: sphere
    segments: 40
    radius: 0.4
    translate: [0, 0, 0.3]
    material: {color_map: files/palette.png}
    simplify: {error: 0.02, lock_uv_seams: true}
  - {shape: torus, segments: 48, radius: 0.3, translate: [1, 0, 0.3], lod: 1, repeat: {count: 6, step: [0, 0.4, -3]}}
