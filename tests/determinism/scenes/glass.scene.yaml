# Smooth, rough, thin and dispersive glass, its shadows, and traced reflections.
image: {width: 48, height: 24}
camera: {position: [0, 3, 6], target: [0, 0.5, 0], fov: 18}
ao: {quality: draft}
lights: [{type: directional, direction: [-1, -2, 1], intensity: 3, size: 4}]
materials:
  glass: {color: [1, 1, 1], roughness: 0, transmission: 1, thickness: 1}
objects:
  - {shape: plane, size: 6, material: {metallic: 0.5, roughness: 0.1}}
  - {shape: box, size: 0.8, on_floor: true, translate: [-1.2, 0, 0], material: {base: glass, attenuation_color: [0.3, 0.8, 0.5], attenuation_distance: 1}}
  - {shape: sphere, segments: 12, on_floor: true, material: {base: glass, dispersion: 4}}
  - {shape: sphere, segments: 12, on_floor: true, translate: [1.2, 0, 0], material: {base: glass, roughness: 0.3, thickness: 0}}
  - {shape: box, size: [4, 0.6, 0.1], on_floor: true, translate: [0, 0, -1], material: {color: [1, 0, 0], opacity: 0.6}}
test:
  cases:
    default: {}
    mirrored: {set: {image.reflections: traced, image.samples: 1}}
