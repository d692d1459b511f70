camera: {turntable: 4, fov: {keys: [[0, 30], [1, 50]]}}
lights: [{type: point, position: [0, 2, 1], intensity: {keys: [[0, 1], [1, 4]], loop: true}, shadows: none}]
objects:
  - {mesh: flag.gltf, clip: wave}
  - shape: capsule
    segments: 4
    collider: capsule
    translate: {keys: [[0, [0, 0, 0]], [1, [1, 0, 0]]], interpolation: cubic}
  - {particles: {count: 4, rate: 20, size: [0.1, 0]}}
