# Keyframes on transforms, a light, materials and the camera. Everything loops in two seconds:
#   tessera render scenes/keyframes.scene.yaml --frames 0-47 -o out/keyframes.apng
version: 1
image: {width: 960, height: 540}
camera:
  target: [0.1, 0.65, 0]
  distance: 5.4
  elevation: 24
  fov: 32
  azimuth: {keys: [[0, 8], [1, 20], [2, 8]], interpolation: cubic, loop: true}
ambient: {color: "#c4d6ff", intensity: 0.35}
environment: {map: studio, intensity: 0.35}
lights:
  - {type: directional, direction: [0.7, -1.2, -0.8], color: "#fff0dc", intensity: 2.8, size: 3}

materials:
  wood: {color: "#a8683a", roughness: 0.6}

objects:
  - {shape: plane, size: 60, material: {color: "#a9a6a0", roughness: 0.9}}

  # It squashes about a pivot at its foot.
  - name: ball
    shape: sphere
    radius: 0.28
    pivot: [0, -0.28, 0]
    scale:
      keys: [[0, 1], [0.4, [0.9, 1.2, 0.9]], [0.5, [1.3, 0.6, 1.3]], [0.6, [0.9, 1.2, 0.9]], [1, 1]]
      interpolation: cubic
      loop: true
    translate:
      keys:
        - [0, [-1.5, 1.4, 0]]
        - [0.25, [-1.5, 1.04, 0]]
        - [0.45, [-1.5, 0.28, 0]]
        - [0.55, [-1.5, 0.28, 0]]
        - [0.75, [-1.5, 1.04, 0]]
        - [1, [-1.5, 1.4, 0]]
      interpolation: cubic
      loop: true
    material:
      roughness: 0.3
      color: {keys: [[0, "#d9482b"], [0.5, "#f0b429"], [1.5, "#d9482b"], [2, "#d9482b"]], interpolation: step, loop: true}

  - name: chest
    material: wood
    children:
      - {shape: box, size: [0.9, 0.05, 0.6], translate: [0, 0.025, 0]}
      - {shape: box, size: [0.9, 0.4, 0.05], instances: [{translate: [0, 0.25, 0.275]}, {translate: [0, 0.25, -0.275]}]}
      - {shape: box, size: [0.05, 0.4, 0.5], instances: [{translate: [0.425, 0.25, 0]}, {translate: [-0.425, 0.25, 0]}]}
      # The lid turns about its back edge, and carries its knob.
      - name: lid
        pivot: [0, 0.45, -0.3]
        rotate: {keys: [[0, [0, 0, 0]], [0.6, [-105, 0, 0]], [1.4, [-105, 0, 0]], [2, [0, 0, 0]]], interpolation: cubic, loop: true}
        children:
          - {shape: box, size: [0.94, 0.07, 0.64], translate: [0, 0.485, 0.02]}
          - {shape: sphere, radius: 0.045, translate: [0, 0.485, 0.37], material: {color: "#ffcb6b", metallic: 1, roughness: 0.3}}
      # A light that belongs to an object moves with it.
      - name: jewel
        shape: sphere
        radius: 0.13
        segments: 6
        normals: flat
        cast_shadows: false
        rotate: {keys: [[0, [0, 0, 0]], [2, [0, 360, 0]]], loop: true}
        translate: {keys: [[0, [0, 0.2, 0]], [0.3, [0, 0.2, 0]], [1, [0, 0.85, 0.05]], [1.7, [0, 0.2, 0]], [2, [0, 0.2, 0]]], interpolation: cubic, loop: true}
        material:
          color: "#1fb8c4"
          emissive: "#3fe0ff"
          emissive_strength: &glow {keys: [[0, 0], [1, 0.9], [2, 0]], interpolation: cubic, loop: true}
        lights:
          - {type: point, color: "#3fe0ff", intensity: *glow, size: 0.1}

  - name: jelly
    shape: box
    size: [0.55, 0.9, 0.55]
    pivot: [0, -0.45, 0]
    translate: [1.5, 0.45, 0]
    shear: {keys: [[0, [0.35, 0, 0]], [0.5, [-0.35, 0, 0]], [1, [0.35, 0, 0]]], interpolation: cubic, loop: true}
    material: {color: "#4f9d4a", roughness: 0.25}

test:
  cases:
    small: {time: 1, set: {image.width: 320, image.height: 180}}
