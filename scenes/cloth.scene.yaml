# A flag pinned to its pole in a gusty wind, and a loose sheet that falls over a ball and a bar.
#   tessera render scenes/cloth.scene.yaml --frames 0-71 -o out/cloth.apng
version: 1
image: {background: "#c3d3e6"}
camera: {position: [1.2, 1.9, 5.4], target: [0, 0.85, 0], fov: 28}
physics: {wind: [5, 0, -1], turbulence: 1.2}
ambient: {intensity: 0.5}
ao: {quality: low}
lights:
  - {type: directional, direction: [1, -1.4, -0.7], color: "#fff3e0", intensity: 2.4, size: 3}

materials:
  steel: {color: "#8d9299", roughness: 0.35}

objects:
  - {shape: plane, size: 40, collider: plane, material: {color: "#b9b4aa", roughness: 0.9}}
  - {shape: capsule, radius: 0.025, height: 2.1, translate: [-1.5, 1, 0], material: steel}
  - name: flag
    cloth: {size: [1.2, 0.75], pins: left, drag: 4}
    translate: [-0.88, 1.6, 0]
    material: {color: [1.3, 1.2, 1], color_map: "builtin:checker/color", uv_scale: [0.75, 0.5], roughness: 0.8}
  - {shape: sphere, radius: 0.38, translate: [0.8, 0.38, 0.3], collider: sphere, material: steel}
  - shape: capsule
    radius: 0.1
    height: 1.2
    rotate: [90, 0, 0]
    translate: [1.5, 0.1, 0.4]
    collider: capsule
    material: steel
  - name: sheet
    cloth: {size: 1.6, pins: [], segments: 48, drag: 0.05, friction: 0.8}
    rotate: [-90, 20, 0]
    translate: [0.8, 1.2, 0.3]
    material: {color: "#b5232e", roughness: 0.6}

test:
  cases:
    small: {time: 1, set: {image.width: 320, image.height: 180}}
