# Hair falls over a turning head and blows in the wind, among stiffer strands of grass.
#   tessera render scenes/hair.scene.yaml --frames 0-71 -o out/hair.apng
version: 1
image: {background: "#cfdbe8"}
camera: {position: [0.3, 1.05, 3.3], target: [0.05, 0.42, 0], fov: 25}
physics: {wind: [0.9, 0, -0.5], turbulence: 0.6, eddy_size: 0.8}
ambient: {intensity: 0.5}
ao: {quality: draft}
lights:
  - {type: directional, direction: [1, -1.2, -1], color: "#fff3e0", intensity: 2.4, size: 4}

materials:
  wood: {color: "#e2bf94"}
  eye: {color: "#1c1a1a", roughness: 0.2}

objects:
  - {shape: cylinder, radius: 0.85, height: 0.06, translate: [0, -0.03, 0], material: {color: "#4d5a2a"}}
  - {shape: capsule, radius: 0.13, height: 0.8, translate: [0, 0.25, 0], collider: capsule, material: wood}
  - name: head
    translate: [0, 0.78, 0]
    rotate: {keys: [[1, [0, 0, 0]], [1.4, [0, 60, 0]], [1.9, [0, -50, 0]], [2.4, [0, 0, 0]]], interpolation: cubic}
    children:
      - {shape: sphere, radius: 0.2, collider: sphere, material: wood}
      - {shape: sphere, radius: 0.02, translate: [-0.065, -0.01, 0.185], material: eye}
      - {shape: sphere, radius: 0.02, translate: [0.065, -0.01, 0.185], material: eye}
      - hair: {count: 1400, radius: 0.2, cover: 72, length: 0.5, stiffness: 0.16, thickness: 0.007}
        rotate: [-56, 0, 0]
        material: {color: "#c4541c", roughness: 0.4}
  - name: grass
    hair: {count: 900, patch: 1.15, length: 0.2, segments: 3, stiffness: 0.9, variation: 0.6, thickness: 0.012}
    material: {color: "#7fb23a"}

test:
  cases:
    small: {time: 1, set: {image.width: 320, image.height: 180}}
