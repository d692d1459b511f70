# The path tracer: every kind of light, glass that nests and disperses, panes, alpha, the ground and a lens.
version: 1
image: {integrator: path, width: 40, height: 24, background: transparent}
path: {samples: 3}
camera: {position: [0, 2, 5], target: [0, 0.4, 0]}
environment: {map: studio, rotation: 30}
ground: true
ao: {method: none}
lights:
  - {type: directional, direction: [-1, -2, -1], size: 5}
  - {type: point, position: [-2, 1, 1], size: 0.5}
  - {type: spot, position: [2, 3, 1], target: [0, 0, 0], intensity: 5}
  - {type: rectangle, position: [0, 2, 0], width: 2, height: 0.5}
  - {type: disc, position: [2, 1, 2], target: [0, 0, 0], range: 6}
objects:
  - {shape: box, size: [3, 0.1, 2], material: {color: [0.7, 0.6, 0.5], clearcoat: 1}}
  - {shape: sphere, segments: 12, translate: [-1, 0.6, 0],
     material: {metallic: 0, roughness: 0, transmission: 1, thickness: 1, dispersion: 2}}
  - {shape: box, size: 0.4, translate: [-1, 0.6, 0],
     material: {metallic: 0, roughness: 0, transmission: 1, thickness: 1, ior: 1.3, attenuation_color: [1, 0.3, 0.3],
                attenuation_distance: 0.3}}
  - {shape: torus, segments: 12, translate: [1, 0.3, 0], material: {metallic: 1, roughness: 0.3, emissive: [0.3, 0.1, 0]}}
  - {shape: plane, translate: [0, 1, 0.5], material: {color: [0.5, 1, 0.5], metallic: 0, roughness: 0, transmission: 1}}
  - {shape: plane, rotate: [90, 0, 0], translate: [0, 0.6, 1], material: {alpha: blend, opacity: 0.5, emissive: [0, 0, 1]}}
test:
  cases:
    plain: {}
    lens: {set: {camera.aperture: 0.3, environment.background: true, path.bounces: 1}}
    adaptive: {set: {path.samples: 40, path.noise: 0.1, image.width: 18, image.height: 8}}
    rasterized: {set: {image.integrator: raster, environment.shadows: true, ao.method: disc, ao.quality: draft,
                       ao.bounce: true}}
