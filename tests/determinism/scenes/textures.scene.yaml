# Each kind of map, wrap mode and filter, from JPEG and from plain, 16-bit and palette PNGs.
image: {width: 96, height: 64, samples: 1}
camera: {position: [0, 1, 3], target: [0, 0.3, 0]}
ao: {method: none}
lights: [{type: directional, direction: [1, -1, -1], intensity: 3, shadows: none}]
objects:
  - {shape: plane, size: 40, material: {color_map: files/palette.png, uv_scale: 50, uv_rotation: 20}}
  - shape: box
    size: 0.6
    translate: [-1.2, 0.3, 0]
    material: {color_map: {file: files/color.jpg, wrap: mirror}, uv_scale: 2.5, uv_offset: -0.7}
  - shape: box
    size: 0.6
    translate: [-0.4, 0.3, 0]
    material: {color_map: {file: files/palette.png, wrap: clamp, filter: nearest, mipmaps: false}, uv_scale: 1.5}
  - shape: sphere
    segments: 16
    radius: 0.35
    translate: [0.4, 0.35, 0]
    scale: [-1, 1, 1]
    material:
      normal_map: files/color.jpg
      normal_green: down
      normal_strength: 0.5
      metallic_map: {file: files/palette.png, channel: blue}
      roughness_map: files/height.png
      occlusion_map: {file: files/leaf.png, channel: alpha}
      occlusion_strength: 0.7
  - shape: cylinder
    segments: 12
    scale: 0.6
    translate: [1.2, 0.3, 0]
    material: {emissive_map: files/sky.hdr, normal_map: files/color.jpg, normal_space: object}
test:
  cases:
    anisotropic: {}
    trilinear: {set: {image.anisotropy: 1}}
