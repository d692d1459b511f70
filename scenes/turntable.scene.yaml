# Only the camera moves, so ambient occlusion is kept from frame to frame. --turntable does the same for any model:
#   tessera render scenes/turntable.scene.yaml --frames 0-95 -o out/turntable.apng
version: 1
image: {width: 540, height: 720}
camera: {turntable: 4, elevation: 12}
objects:
  - {mesh: models/figure.gltf, clip: {name: wave, speed: 0}, morphs: {smile: 1}}
  - {shape: cylinder, radius: 0.5, height: 0.1, translate: [0, -0.05, 0], material: {color: "#ddd3c0", roughness: 0.8}}
test:
  cases:
    small: {time: 1.5, set: {image.width: 135, image.height: 180}}
