# Every mode of relief, on flat and curved surfaces, from above and at a grazing angle.
image: {width: 96, height: 64, samples: 1}
camera: {position: [0, 2.2, 2.4], target: [0, 0, 0.1]}
ao: {method: none}
lights:
  - {type: directional, direction: [1.2, -0.8, 0.25], intensity: 4}
  - {type: point, position: [1, 0.6, 1], shadows: none}
materials:
  waves: {color_map: files/color.jpg, height_map: files/height.png, height_scale: 0.12}
objects:
  - {shape: plane, translate: [-1.1, 0, -0.55], material: {base: waves, relief: none}}
  - {shape: plane, translate: [0, 0, -0.55], material: {base: waves, relief: parallax}}
  - {shape: plane, translate: [1.1, 0, -0.55], material: {base: waves, relief: steep, relief_steps: 8}}
  - {shape: plane, translate: [-1.1, 0, 0.55], scale: [-1, 1, 1], material: waves}
  - {shape: plane, translate: [0, 0, 0.55], material: {base: waves, relief: displace}}
  - {shape: sphere, segments: 16, radius: 0.35, translate: [1, 0, 0.55], material: {base: waves, uv_scale: 2, relief_shadows: false}}
  - {shape: box, size: 0.3, translate: [0, 0.3, -1.2], material: {base: waves, relief: displace, height_scale: 0.03}}
test:
  cases:
    above: {}
    grazing: {set: {camera.position: [0.3, 0.3, 2.4], image.samples: 4}}
