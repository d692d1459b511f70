# Light from a panorama, and what a scene gets by default: the framing, the studio rig, AO and the ground.
image: {width: 96, height: 64}
ao: {quality: draft}
ground: true
environment: {map: files/sky.hdr, rotation: 70, intensity: 0.8}
objects:
  - {shape: sphere, segments: 16, translate: [-1.1, 0, 0], material: {metallic: 1, roughness: 0.05}}
  - {shape: sphere, segments: 16, material: {metallic: 1, roughness: 0.4}}
  - {shape: sphere, segments: 16, translate: [1.1, 0, 0], material: {color: "#c04030", roughness: 0.9}}
test:
  cases:
    studio: {set: {environment.map: studio, image.background: transparent}}
    panorama: {set: {lights: [], environment.background: true}}
