# A dam breaks: a block of water collapses in a tray, breaks on a post and settles.
#   tessera render scenes/liquid.scene.yaml --frames 0-59 -o out/liquid.apng
version: 1
image: {background: "#d5d8de"}
camera: {position: [0.75, 0.95, 1.6], target: [0, 0.13, 0], fov: 28}
ambient: {intensity: 0.2}
environment: {map: studio, intensity: 0.7}
ao: {quality: low}
lights:
  - {type: directional, direction: [-0.6, -1.6, -0.8], intensity: 2}

materials:
  tray: {color: "#eeeae2"}
  water:
    color: [1, 1, 1]
    roughness: 0
    transmission: 1
    thickness: 0.1
    ior: 1.33
    attenuation_color: [0.35, 0.7, 0.9]
    attenuation_distance: 0.15

objects:
  - {shape: box, size: [1.26, 0.04, 0.56], translate: [0, -0.02, 0], material: tray}
  - {shape: box, size: [1.26, 0.3, 0.03], translate: [0, 0.15, -0.265], material: tray}
  - {shape: box, size: [0.03, 0.3, 0.5], translate: [-0.615, 0.15, 0], material: tray}
  - shape: capsule
    radius: 0.06
    height: 0.3
    translate: [0.15, 0.09, 0]
    collider: capsule
    material: {color: "#e8622c", roughness: 0.35}
  - name: water
    material: water
    liquid: {size: [0.36, 0.4, 0.5], position: [-0.42, 0, 0], tank: [1.2, 0.5], spacing: 0.022}

test:
  cases:
    small: {time: 0.5, set: {image.width: 320, image.height: 180}}
