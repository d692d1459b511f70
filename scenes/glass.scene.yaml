# Path traced: glass and gold in a room that a glowing panel lights.
version: 1
image: {integrator: path, width: 960, height: 540, background: "#000000", exposure: 0.3}
path: {samples: 256}
camera: {position: [0, 0.85, 2.9], target: [0, 0.42, 0], fov: 30, aperture: 0.02}
ambient: {intensity: 0}
lights: []

materials:
  plaster: {color: [0.75, 0.75, 0.73], specular: 0}
  clear: {color: [1, 1, 1], metallic: 0, roughness: 0, transmission: 1, thickness: 1}
  amber: {color: [1, 1, 1], metallic: 0, roughness: 0, transmission: 1, thickness: 1,
          attenuation_color: [0.95, 0.5, 0.1], attenuation_distance: 0.3}

objects:
  - {shape: plane, size: [3, 4], translate: [0, 0, 1], material: plaster}
  - {shape: plane, size: [3, 4], rotate: [180, 0, 0], translate: [0, 2, 1], material: plaster}
  - {shape: plane, size: [3, 2], rotate: [90, 0, 0], translate: [0, 1, -1], material: plaster}
  - {shape: plane, size: [2, 4], rotate: [0, 0, -90], translate: [-1.5, 1, 1], material: {color: [0.68, 0.08, 0.05], specular: 0}}
  - {shape: plane, size: [2, 4], rotate: [0, 0, 90], translate: [1.5, 1, 1], material: {color: [0.08, 0.25, 0.6], specular: 0}}
  - {name: panel, shape: plane, size: 1.3, rotate: [180, 0, 0], translate: [0, 1.9999, 0.2],
     material: {color: [0, 0, 0], specular: 0, emissive: [4.6, 4.4, 4]}}
  - {shape: sphere, radius: 0.38, translate: [0.05, 0.381, 0.1], material: clear}
  - {shape: box, size: [0.36, 0.6, 0.36], rotate: [0, 35, 0], translate: [0.85, 0.301, 0], material: amber}
  - {shape: torus, radius: 0.28, rotate: [75, 35, 0], on_floor: true, translate: [-0.8, 0, -0.1],
     material: {color: [1, 0.77, 0.34], metallic: 1, roughness: 0.25}}

test:
  cases:
    small: {set: {image.width: 96, image.height: 54, path.samples: 16}}
