# A courtyard in the late afternoon, made only of built-in shapes and patterns. The bricks and cobbles are
# flat: their depth is parallax occlusion.
version: 1
image: {width: 1280, height: 720, exposure: 0.2}
camera: {position: [3.3, 1.55, 5.2], target: [-0.15, 0.85, 0], fov: 32}
ambient: {color: "#b9d0ff", intensity: 0.3}
environment: {map: studio, intensity: 0.35}

lights:
  - {name: sun, type: directional, direction: [1.25, -0.95, -0.8], color: "#ffe2b8", intensity: 4.2, size: 1.2}

materials:
  cobbles: {pattern: cobbles, uv_scale: 10, height_scale: 0.035, roughness: 0.65}
  bricks: {pattern: bricks, uv_scale: [10, 4], height_scale: 0.032, roughness: 0.85}
  stone: {color: "#ddd3c0", roughness: 0.8, normal_map: "builtin:noise/normal", normal_strength: 0.3}
  gold: {color: "#ffcb6b", metallic: 1, roughness: 0.25}
  teal: {color: "#0f8088", roughness: 0.15}
  coral: {color: "#d9482b", roughness: 0.3}
  porcelain: {color: "#f2efe8", roughness: 0.2}

objects:
  - {name: ground, shape: plane, size: 14, material: cobbles}
  - {name: wall, shape: plane, size: [14, 5.6], rotate: [90, 0, 0], translate: [0, 2.8, -2.6], material: bricks}

  - name: colonnade
    material: stone
    translate: [-1.2, 0, -1.9]
    repeat: {count: 6, step: [1.7, 0, 0], centered: true}
    children:
      - {shape: box, size: [0.56, 0.16, 0.56], on_floor: true}
      - {shape: torus, radius: 0.21, tube_radius: 0.05, translate: [0, 0.2, 0]}
      - {shape: cylinder, radius: 0.19, height: 3.6, segments: 20, normals: flat, on_floor: true}

  - name: dais
    material: stone
    children:
      - {shape: cylinder, radius: 1.25, height: 0.1, segments: 128, on_floor: true}
      - {shape: cylinder, radius: 1.05, height: 0.2, segments: 128, on_floor: true}

  - name: armillary
    translate: [0, 1.05, 0]
    material: gold
    children:
      - {name: globe, shape: sphere, radius: 0.36, material: teal}
      - {shape: torus, radius: 0.68, tube_radius: 0.035, segments: 128, rotate: [90, 20, 0]}
      - {shape: torus, radius: 0.61, tube_radius: 0.03, segments: 128, rotate: [25, 0, 24]}
      - {shape: torus, radius: 0.54, tube_radius: 0.025, segments: 128, rotate: [-20, 0, -52]}
      - {shape: cylinder, radius: 0.014, height: 1.36}
      - {shape: cone, radius: 0.26, height: 0.24, translate: [0, -0.73, 0]}

  - name: beads
    shape: sphere
    radius: 0.06
    segments: 32
    translate: [0.9, 0.26, 0]
    repeat: {count: 24, turn: 15}
    material: porcelain

  - {name: ball, shape: sphere, radius: 0.3, on_floor: true, translate: [1.8, 0, 0.1], material: coral}
  - {shape: sphere, radius: 0.15, on_floor: true, translate: [1.75, 0, 0.85], material: gold}
  - name: blocks
    translate: [-1.75, 0, 0.85]
    children:
      - {shape: box, size: 0.5, rotate: [0, 12, 0], on_floor: true, material: teal}
      - {shape: sphere, radius: 0.2, translate: [0, 0.7, 0], material: porcelain}

test:
  cases:
    small: {set: {image.width: 320, image.height: 180}}
