# A square at night, lit by 131 lights. Each lantern carries its own, and each tile of the picture shades only
# those whose range reaches it.
version: 1
image: {background: "#070a14", exposure: 0.3}
camera: {position: [5.6, 4.9, 8.3], target: [0, 0.5, 0], fov: 33}
ambient: {color: "#6f8cff", intensity: 0.035}

lights:
  - {name: moon, type: directional, direction: [0.6, -0.8, -0.5], color: "#8fb0ff", intensity: 0.45, size: 1}

materials:
  cobbles: {pattern: cobbles, uv_scale: 60, height_scale: 0.04, roughness: 0.4, relief_shadows: false}
  stone: {color: "#d8d2c6", roughness: 0.7}
  iron: {color: "#25272b", roughness: 0.4}
  flame: {color: [0, 0, 0], emissive: "#ffb45e", emissive_strength: 4}

objects:
  - {name: square, shape: plane, size: 96, material: cobbles}

  - name: pavilion
    material: stone
    lights:
      - {type: point, position: [0, 1.25, 0], color: "#ffb870", intensity: 14, range: 12, size: 0.15}
    children:
      - {shape: cylinder, radius: 1.7, height: 0.12, on_floor: true}
      - {shape: cylinder, radius: 1.5, height: 0.24, on_floor: true}
      - {shape: cylinder, radius: 0.09, height: 2.1, on_floor: true, translate: [1.25, 0, 0], repeat: {count: 12, turn: 30}}
      - {shape: cylinder, radius: 1.45, height: 0.14, translate: [0, 2.15, 0]}
      - {shape: cone, radius: 1.6, height: 0.7, segments: 12, normals: flat, translate: [0, 2.57, 0], material: {color: "#3f8f86"}}
      - {shape: sphere, radius: 0.16, translate: [0, 1.25, 0], material: flame, cast_shadows: false}

  - name: inner_ring
    translate: [3.1, 0.16, 0]
    repeat: {count: 21, turn: 17.143}
    shape: sphere
    radius: 0.07
    segments: 16
    cast_shadows: false
    material: {base: flame, emissive: "#4fd8ff"}
    lights:
      - {type: point, position: [0, 0.1, 0], color: "#4fd8ff", intensity: 0.35, range: 1.2, shadows: none}

  - name: middle_ring
    translate: [5, 0.16, 0]
    repeat: {count: 36, turn: 10}
    shape: sphere
    radius: 0.07
    segments: 16
    cast_shadows: false
    material: {base: flame, emissive: "#ff5c93"}
    lights:
      - {type: point, position: [0, 0.1, 0], color: "#ff5c93", intensity: 0.4, range: 1.2, shadows: none}

  - name: lanterns
    instances: [{translate: [7.2, 0, 0]}, {translate: [10.5, 0, 0.9]}]
    repeat: {count: 36, turn: 10}
    children:
      - {shape: cylinder, radius: 0.025, height: 0.45, segments: 12, on_floor: true, material: iron}
      - {shape: sphere, radius: 0.07, segments: 16, translate: [0, 0.5, 0], material: flame}
    lights:
      - {type: point, position: [0, 0.5, 0], color: "#ffb45e", intensity: 0.8, range: 1.8, shadows: none}

test:
  cases:
    small: {set: {image.width: 320, image.height: 180}}
