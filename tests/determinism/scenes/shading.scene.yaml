# Materials under each kind of light, many short-range lights, exposure and the tone curves.
image: {width: 96, height: 64, samples: 1}
camera: {position: [0, 1.8, 3], target: [0, 0.1, 0]}
ambient: {color: "#c0d0ff", intensity: 0.2}
ao: {method: none}
lights:
  - {type: directional, direction: [1, -2, -1], intensity: 1.5, shadows: none}
  - {type: point, position: [1, 1, 1], color: "#ffd9a0", intensity: 2, shadows: none}
  - {type: spot, position: [-1, 2, 1], target: [-0.8, 0, 0], inner_angle: 10, outer_angle: 25, intensity: 20, shadows: none}
objects:
  - {shape: plane, size: 4, material: {roughness: 0.3}}
  - {shape: sphere, segments: 16, radius: 0.3, translate: [-1, 0.3, 0], material: {color: "#c03020", roughness: 1}}
  - {shape: sphere, segments: 16, radius: 0.3, translate: [-0.3, 0.3, 0], material: {metallic: 1, roughness: 0}}
  - {shape: torus, segments: 16, radius: 0.25, translate: [0.4, 0.3, 0], rotate: [50, 0, 0], material: {color: "#e0b040", metallic: 1}}
  - {shape: box, size: 0.3, translate: [1.1, 0.15, 0], material: {emissive: "#40ff80", emissive_strength: 4}}
  - shape: box
    size: 0.05
    material: {unlit: true}
    translate: [0, 0.1, 0.9]
    lights: [{type: point, range: 0.4, intensity: 0.05, color: "#6080ff", shadows: none}]
    repeat: {count: 20, turn: 18}
test:
  cases:
    neutral: {}
    aces: {set: {image.tonemap: aces, image.exposure: 0.7}}
    clamped: {set: {image.tonemap: none, image.exposure: -1.3, image.samples: 4}}
