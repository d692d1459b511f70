# Every material extension, with maps, under a light and an environment.
image: {width: 96, height: 48}
camera: {position: [0, 3, 6], target: [0, 0.3, 0], fov: 24}
ao: {quality: draft}
environment: {map: studio}
lights: [{type: point, position: [1, 2, -3], intensity: 20}]
materials:
  base: {color: [0.7, 0.3, 0.2], metallic: 0.4, roughness: 0.4}
objects:
  - {shape: sphere, segments: 12, translate: [-2, 0, 0], material: {base: base, ior: 1.8, specular_map: "builtin:noise/height", iridescence: 1}}
  - {shape: sphere, segments: 12, translate: [-1, 0, 0], material: {base: base, clearcoat: 1, clearcoat_normal_map: "builtin:noise/normal"}}
  - {shape: sphere, segments: 12, material: {base: base, sheen_color: [0.4, 0.8, 1], sheen_roughness: 0.4}}
  - {shape: sphere, segments: 12, translate: [1, 0, 0], material: {base: base, anisotropy: 0.8, anisotropy_rotation: 30}}
  - {shape: plane, translate: [2, 0, 0], rotate: [70, 0, 0], material: {base: base, diffuse_transmission: 0.6}}
test:
  cases:
    default: {}
    multiscatter: {set: {image.multiscatter: true}}
