include: common.yaml
camera: {position: [0, 1.6, 1.9], target: [0, 0, 0]}
lights:
  - {type: directional, direction: [-1, -1, -0.4], intensity: 2, shadows: none}
  - {type: point, position: [-1.2, 0.6, 0], color: "#ffc080", intensity: 0.8, shadows: none}
  - {type: point, position: [1.2, 0.6, -1], color: "#80b0ff", intensity: 0.8, shadows: none}
  - {type: point, position: [0.2, 0.5, 0.6], intensity: 0.4, shadows: none}
objects:
  - shape: plane
    size: 12
    material:
      pattern: cobbles
      uv_scale: 6
      height_scale: 0.05
      relief_steps: 32
      relief_shadows: false
      relief_cavity: 0
      double_sided: false
