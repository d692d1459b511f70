# Keyframes of each kind on transforms, a light, a material and its wrinkles, under a turntable.
image: {width: 96, height: 64, samples: 1}
camera: {turntable: 7, elevation: {keys: [[0, 20], [2, 40]], interpolation: cubic}}
ao: {quality: draft}
lights:
  - {type: spot, position: {keys: [[0, [2, 3, 1]], [2, [-2, 3, 1]]]}, target: [0, 0, 0], intensity: 30}
objects:
  - {shape: plane, size: 9}
  - rotate: {keys: [[0, [0, 0, 0]], [3, [0, 360, 0]]], loop: true}
    pivot: [0.2, 0, 0]
    children:
      - shape: box
        size: 0.6
        shear: {keys: [[0, [0, 0, 0]], [1, [0.5, 0, 0.2]]], interpolation: step}
        translate: {keys: [[0, [1, 0.3, 0]], [1, [0.8, 0.9, 0]], [2, [0.6, 1, 0]]], interpolation: cubic}
  - shape: sphere
    segments: 16
    translate: [-0.3, 0.5, 0]
    material:
      color: {keys: [[0, "#ff8040"], [2, "#4080ff"]]}
      wrinkles: [{map: "builtin:checker/normal", weight: {keys: [[0, 0], [2, 2]]}}]
test:
  cases:
    later: {time: 1.3}
