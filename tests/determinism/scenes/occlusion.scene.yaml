# Each AO method, over instances that are mirrored, stretched, cut out, translucent and partly buried.
image: {width: 72, height: 48, samples: 1}
camera: {position: [0.5, 1.6, 2.6], target: [0, 0.2, 0]}
environment: {map: studio, intensity: 0.5}
lights: []
ao: {quality: low, spacing: 8}
objects:
  - {shape: plane, size: 4}
  - shape: torus
    segments: 24
    radius: 0.25
    instances: [{translate: [-0.7, 0.05, 0.3]}, {scale: [-1, 2, 0.7], rotate: [60, 20, 0], translate: [-0.2, 0.3, -0.4]}]
  - {shape: box, size: [0.1, 0.9, 0.6], translate: [0.3, 0.4, 0.1], material: {color: "#e03020", emissive: [0.3, 0, 0]}}
  - {shape: sphere, segments: 16, radius: 0.25, translate: [0.8, 0.25, 0], material: {metallic: 1, roughness: 0.4}}
  - {shape: plane, size: 0.6, translate: [0.6, 0.3, 0.7], material: {color_map: files/leaf.png, alpha: mask}}
  - {shape: plane, size: 0.5, translate: [-0.3, 0.2, 0.7], material: {opacity: 0.5, alpha: blend}}
test:
  cases:
    disc: {set: {image.samples: 4, ao.quality: medium}}
    near: {set: {ao.distance: 0.4, ao.directions: 100}}
    indirect: {set: {ao.quality: draft, ao.bent_normals: true, ao.bounce: true, ao.reflections: true}}
    traced: {set: {ao.method: traced, ao.rays: 21, ao.bent_normals: true}}
    poisson: {set: {ao.method: bunnell, ao.disc_count: 1000, ao.bent_normals: true}}
    vertex: {set: {ao.method: bunnell, ao.discs: vertex, ao.passes: 3}}
