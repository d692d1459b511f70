# Two rows of a textured model, which fill the view. The benchmark names Khronos's WaterBottle.
include: common.yaml
image: {anisotropy: 8}
camera: {position: [0, -0.05, 0.42], target: [0, -0.02, 0], fov: 28}
lights:
  - {type: directional, direction: [-1, -1, -1.5], intensity: 3, shadows: none}
objects:
  - name: bottles
    repeat: {count: [1, 1, 2], step: [-0.055, 0.06, -0.1]}
    children:
      - {name: bottle, mesh: WaterBottle.gltf, rotate: [0, 160, 0], repeat: {count: 6, step: [0.11, 0, 0], centered: true}}
