# A courtyard in the late afternoon, made only of built-in shapes and patterns. The bricks and cobbles are
# flat: their depth is parallax occlusion.
version: 1
image: {width: 1280, height: 720, exposure: 0.2}
camera: {position: [2.5, 1.5, 4.7], target: [-0.1, 0.82, 0], fov: 31}
ambient: {color: "#9dbcff", intensity: 0.18}
environment: {map: studio, intensity: 0.28}

lights:
  - {name: sun, type: directional, direction: [1.2, -0.78, -0.6], color: "#ffdcae", intensity: 6, size: 1}
  # Stands in for sunlight off the ground; `ao.bounce` computes the real thing, more slowly.
  - {name: glow, type: directional, direction: [-0.5, 0.25, -1], color: "#ffc690", intensity: 0.55, shadows: none}

materials:
  cobbles: {pattern: cobbles, uv_scale: 13, height_scale: 0.03, roughness: 0.6}
  bricks: {pattern: bricks, uv_scale: [14, 3], height_scale: 0.022, roughness: 0.85}
  stone: {color: "#cbc3b2", roughness: 0.7}
  gold: {color: "#ffd98a", metallic: 1, roughness: 0.33}
  teal: {color: "#0f8088", roughness: 0.15}
  coral: {color: "#d9482b", roughness: 0.3}
  porcelain: {color: "#f2efe8", roughness: 0.2}

objects:
  - {name: ground, shape: plane, size: 18, material: cobbles}
  - {name: wall, shape: plane, size: [18, 3.9], rotate: [90, 0, 0], translate: [0, 1.95, -2.5], material: bricks}
  - {name: plinth, shape: box, size: [18, 0.14, 1.1], on_floor: true, translate: [0, 0, -2.1], material: stone}

  - name: colonnade
    material: stone
    translate: [-2.2, 0.14, -1.9]
    repeat: {count: 7, step: [1.7, 0, 0], centered: true}
    children:
      - {shape: box, size: [0.52, 0.1, 0.52], on_floor: true}
      - {shape: torus, radius: 0.2, tube_radius: 0.05, translate: [0, 0.145, 0]}
      - {shape: torus, radius: 0.185, tube_radius: 0.03, translate: [0, 0.22, 0]}
      - {shape: cylinder, radius: 0.18, height: 3.6, segments: 20, normals: flat, on_floor: true}

  - name: dais
    material: stone
    children:
      - {shape: cylinder, radius: 1.2, height: 0.09, segments: 128, on_floor: true}
      - {shape: cylinder, radius: 1, height: 0.18, segments: 128, on_floor: true}

  - name: armillary
    translate: [0, 1.08, 0]
    material: gold
    children:
      - {name: globe, shape: sphere, radius: 0.36, material: teal}
      - {shape: torus, radius: 0.68, tube_radius: 0.035, segments: 96, rotate: [90, 5, 0]}
      - {shape: torus, radius: 0.61, tube_radius: 0.03, segments: 96, rotate: [25, 0, 24]}
      - {shape: torus, radius: 0.54, tube_radius: 0.025, segments: 96, rotate: [-20, 0, -52]}
      - {shape: cylinder, radius: 0.014, height: 1.36}
      - {shape: sphere, radius: 0.05, segments: 32, translate: [0, 0.75, 0]}
      - {shape: cone, radius: 0.28, height: 0.28, translate: [0, -0.76, 0]}

  - name: beads
    shape: sphere
    radius: 0.055
    segments: 32
    translate: [0.86, 0.235, 0]
    repeat: {count: 20, turn: 18}
    material: porcelain

  - {name: ball, shape: sphere, radius: 0.27, on_floor: true, translate: [1.55, 0, 0.2], material: coral}
  - {shape: sphere, radius: 0.13, on_floor: true, translate: [1.15, 0, 1.05], material: gold}
  - name: blocks
    translate: [-1.65, 0, 1.1]
    children:
      - {shape: box, size: 0.42, rotate: [0, 55, 0], on_floor: true, material: teal}
      - {shape: sphere, radius: 0.18, translate: [0, 0.6, 0], material: porcelain}

test:
  cases:
    small: {set: {image.width: 320, image.height: 180}}
