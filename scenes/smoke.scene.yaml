# Smoke leaves a chimney, spreads under its own pressure, rises and drifts off with the wind.
#   tessera render scenes/smoke.scene.yaml --frames 0-119 -o out/smoke.apng
version: 1
image: {background: "#a9c6e4"}
camera: {position: [0.9, 1.3, 7], target: [0.9, 1.6, 0], fov: 30}
physics: {wind: [0.55, 0, 0], turbulence: 0.45, eddy_size: 0.9}
ambient: {intensity: 0.5}
lights:
  - {type: directional, direction: [1, -1.2, -1], color: "#fff1dc", intensity: 2.4}

objects:
  - {shape: box, size: [7, 0.1, 2], rotate: [25, 0, 0], translate: [0.9, -0.1, 0], material: {color: "#4c525c"}}
  - shape: box
    size: [0.45, 0.8, 0.45]
    rotate: [0, 30, 0]
    translate: [-0.6, 0.2, 0]
    material: {pattern: bricks, uv_scale: [0.6, 1]}
  - {shape: cylinder, radius: 0.13, height: 0.2, translate: [-0.6, 0.68, 0], material: {color: "#a5552f"}}
  - name: smoke
    translate: [-0.6, 0.76, 0]
    gas:
      rate: 900
      radius: 0.06
      speed: 0.9
      life: 4
      expansion: 0.16
      size: [0.1, 0.2, 0.28, 0.34]
      color: ["#34343a", "#77777c", "#c4c4c8", "#e8e8ea"]
      opacity: [0.35, 0.2, 0.1, 0]

test:
  cases:
    small: {time: 2.5, set: {image.width: 320, image.height: 180}}
