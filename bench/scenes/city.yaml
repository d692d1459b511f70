# A street-level view of 2,500 blocks of 4,000 triangles each: a building, a dome and two trees.
image: {width: 1920, height: 1080}
ao: {method: none}
camera: {position: [15, 1.7, 735], target: [40, 12, 535], fov: 55}
lights:
  - {type: directional, direction: [-1, -2, -0.6], intensity: 3, shadows: none}
materials:
  stone: {color: "#c8b8a0"}
  glass: {color: "#30485c", roughness: 0.2}
  leaves: {color: "#4c7a34", roughness: 0.9}
objects:
  - {shape: plane, size: 1600, material: {color: "#505054"}}
  - repeat: {count: [49, 1, 51], step: [30, 0, 30], centered: true}
    children:
      - {shape: box, size: [20, 32, 20], translate: [0, 16, 0], material: stone}
      - {shape: box, size: [20.2, 1.6, 17], translate: [0, 5, 0], repeat: {count: 7, step: [0, 4, 0]}, material: glass}
      - {shape: box, size: [17, 1.6, 20.2], translate: [0, 5, 0], repeat: {count: 7, step: [0, 4, 0]}, material: glass}
      - {shape: sphere, radius: 8, segments: 44, translate: [0, 32, 0], material: glass}
      - {shape: sphere, radius: 1.5, segments: 32, translate: [12, 3, -6], repeat: {count: 2, step: [0, 0, 12]}, material: leaves}
      - {shape: cylinder, radius: 0.2, height: 2, segments: 8, translate: [12, 1, -6], repeat: {count: 2, step: [0, 0, 12]}, material: stone}
