# Blended surfaces that cross each other and themselves, cut-outs, and a transparent background.
image: {width: 96, height: 64}
camera: {position: [0.4, 0.9, 2.4], target: [0, 0.3, 0]}
ao: {method: none}
lights: [{type: directional, direction: [-1, -2, -1], intensity: 3}]
objects:
  - {shape: plane, size: 2}
  - {shape: sphere, segments: 16, radius: 0.4, translate: [-0.4, 0.4, 0], material: {color: "#4080ff", opacity: 0.4, roughness: 0.2}}
  - shape: plane
    size: 0.8
    rotate: [90, 0, 0]
    translate: [0, 0.45, 0]
    repeat: {count: 3, turn: 60}
    material: {color_map: files/leaf.png, alpha: blend}
  - {shape: box, size: 0.5, translate: [0.7, 0.3, 0.2], material: {opacity_map: files/height.png, alpha_cutoff: 0.4}}
test:
  cases:
    opaque: {}
    transparent: {set: {image.background: transparent, image.samples: 1}}
