# A Cornell-style box. The discs that give ambient occlusion also carry light: the walls colour what stands
# near them (`bounce`) and show in the metal (`reflections`).
version: 1
image: {width: 800, height: 800, background: "#000000", exposure: 0.55}
camera: {position: [0, 1, 3.75], target: [0, 1, 0], fov: 39.5}
ambient: {intensity: 0.2}
ao: {bent_normals: true, bounce: true, reflections: true}

lights:
  - {name: lamp, type: spot, position: [0, 1.97, 0], direction: [0, -1, 0], inner_angle: 30, outer_angle: 89,
     color: "#fff0dc", intensity: 5, size: 0.25, shadows: traced}

materials:
  plaster: {color: [0.75, 0.75, 0.73], roughness: 1}
  red: {color: [0.68, 0.05, 0.04], roughness: 1}
  green: {color: [0.1, 0.5, 0.09], roughness: 1}
  steel: {color: [0.92, 0.92, 0.92], metallic: 1, roughness: 0.35}

objects:
  - name: room
    material: plaster
    children:
      - {shape: plane, size: 2}
      - {shape: plane, size: 2, rotate: [180, 0, 0], translate: [0, 2, 0]}
      - {shape: plane, size: 2, rotate: [90, 0, 0], translate: [0, 1, -1]}
      - {shape: plane, size: 2, rotate: [0, 0, -90], translate: [-1, 1, 0], material: red}
      - {shape: plane, size: 2, rotate: [0, 0, 90], translate: [1, 1, 0], material: green}

  # It only shows where the lamp is: brighter, it would light the room a second time.
  - {name: panel, shape: plane, size: 0.5, rotate: [180, 0, 0], translate: [0, 1.9995, 0], cast_shadows: false,
     material: {color: [0, 0, 0], emissive: [1.6, 1.5, 1.35]}}

  - {name: tall, shape: box, size: [0.58, 1.2, 0.58], rotate: [0, 20, 0], on_floor: true,
     translate: [-0.36, 0, -0.32], material: plaster}
  - {name: short, shape: box, size: [0.58, 0.5, 0.58], rotate: [0, -18, 0], on_floor: true,
     translate: [0.4, 0, 0.25], material: plaster}
  - {name: ball, shape: sphere, radius: 0.24, translate: [0.4, 0.74, 0.25], material: steel}
  - {name: pearl, shape: sphere, radius: 0.18, on_floor: true, translate: [-0.58, 0, 0.52], material: plaster}

test:
  cases:
    small: {set: {image.width: 200, image.height: 200}}
