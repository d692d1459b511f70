# Draco's dequantization. It has a scene of its own because the npm package leaves Draco out.
image: {width: 96, height: 64}
camera: {position: [0, 0.4, 2], target: [0, 0, 0]}
ao: {method: none}
lights: [{type: directional, direction: [1, -1, -2], intensity: 3, shadows: none}]
objects: [{mesh: ../../load/samples/draco.glb}]
test:
  cases:
    turned: {time: 0.4}
