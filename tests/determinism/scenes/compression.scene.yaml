# Compressed formats: meshopt's filters, ETC1S, UASTC and lossy WebP.
image: {width: 96, height: 64}
camera: {position: [1.6, 0.4, 4], target: [1.6, 0, 0]}
ao: {method: none}
lights: [{type: directional, direction: [1, -1, -2], intensity: 3, shadows: none}]
objects:
  - {mesh: ../../load/samples/meshopt-ext.glb}
  - {mesh: ../../load/samples/meshopt-khr.glb, translate: [1.1, 0, 0]}
  - {shape: box, size: 0.8, translate: [0.5, -0.6, 0], material: {color_map: ../../image/samples/etc1s.ktx2}}
  - {shape: box, size: 0.8, translate: [1.6, -0.6, 0], material: {color_map: ../../image/samples/uastc-modes.ktx2}}
  - {shape: box, size: 0.8, translate: [2.7, -0.6, 0], material: {color_map: ../../image/samples/lossy.webp}}
test:
  cases:
    turned: {time: 0.4}
