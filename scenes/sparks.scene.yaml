# A firework fountain: sparks that cool, slow down and bounce off the floor and a ball.
#   tessera render scenes/sparks.scene.yaml --frames 0-71 -o out/sparks.apng
version: 1
image: {background: "#07080d"}
camera: {position: [0.4, 2.6, 4.6], target: [0.1, 0.75, 0], fov: 30}
ambient: {color: "#aab4dc", intensity: 0.2}
lights:
  - {type: point, position: [0, 0.7, 0.1], color: "#ffb060", intensity: 3}

objects:
  - {shape: plane, size: 200, collider: plane, material: {color: "#56565c", roughness: 0.7}}
  - {shape: cone, radius: 0.12, height: 0.3, on_floor: true, material: {color: "#b3261e"}}
  - shape: sphere
    radius: 0.32
    translate: [0.85, 0.32, 0.1]
    collider: sphere
    material: {color: "#3d6fb0", roughness: 0.3}
  - name: sparks
    translate: [0, 0.3, 0]
    particles:
      rate: 8000
      speed: 6
      spread: 17
      life: 2.2
      variation: 0.5
      drag: 0.5
      bounce: 0.45
      size: [0.02, 0.016, 0.012]
      color: [[6, 4.5, 2], [4, 1.6, 0.25], [2, 0.35, 0.03], [0.6, 0.04, 0.01]]
      opacity: [1, 1, 0.9, 0]

test:
  cases:
    small: {time: 1.5, set: {image.width: 320, image.height: 180}}
