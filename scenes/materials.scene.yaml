# Back row: gold, from polished to matt. Middle row: the same for paint. Front row: the built-in patterns, and
# tinted glass.
version: 1
image: {background: "#c9ccd2"}
camera: {azimuth: 0, elevation: 48, fov: 22}
ambient: {intensity: 0.1}
environment: {map: studio, intensity: 0.55}
ground: true

lights:
  - {name: key, type: directional, direction: [1, -1.7, -0.9], color: "#fff3e0", intensity: 2.6, size: 6}

materials:
  gold: {color: "#ffcb6b", metallic: 1}
  paint: {color: "#1668b8"}

objects:
  - name: metals
    translate: [0, 0, -1.4]
    children:
      - {shape: sphere, translate: [-2.6, 0, 0], material: {base: gold, roughness: 0.05}}
      - {shape: sphere, translate: [-1.3, 0, 0], material: {base: gold, roughness: 0.2}}
      - {shape: sphere, translate: [0, 0, 0], material: {base: gold, roughness: 0.35}}
      - {shape: sphere, translate: [1.3, 0, 0], material: {base: gold, roughness: 0.55}}
      - {shape: sphere, translate: [2.6, 0, 0], material: {base: gold, roughness: 0.8}}
  - name: paints
    children:
      - {shape: sphere, translate: [-2.6, 0, 0], material: {base: paint, roughness: 0.05}}
      - {shape: sphere, translate: [-1.3, 0, 0], material: {base: paint, roughness: 0.2}}
      - {shape: sphere, translate: [0, 0, 0], material: {base: paint, roughness: 0.35}}
      - {shape: sphere, translate: [1.3, 0, 0], material: {base: paint, roughness: 0.55}}
      - {shape: sphere, translate: [2.6, 0, 0], material: {base: paint, roughness: 0.8}}
  - name: patterns
    translate: [0, 0, 1.4]
    children:
      - {shape: sphere, translate: [-2.6, 0, 0], material: {pattern: bricks, uv_scale: [3, 1.5], roughness: 0.8}}
      - {shape: sphere, translate: [-1.3, 0, 0], material: {pattern: cobbles, uv_scale: [2, 1], height_scale: 0.035}}
      - {shape: sphere, translate: [0, 0, 0], material: {color_map: "builtin:checker/color", uv_scale: [2, 1], roughness: 0.2}}
      - shape: sphere
        translate: [1.3, 0, 0]
        material: {color: "#f0a27c", metallic: 1, roughness: 0.25, normal_map: "builtin:noise/normal", uv_scale: [2, 1]}
      - name: glass
        translate: [2.6, 0, 0]
        children:
          - {shape: sphere, cast_shadows: false, material: {color: "#7fe0c8", opacity: 0.25, roughness: 0.05}}
          - {shape: torus, radius: 0.25, rotate: [60, 30, 0], material: {color: "#d9482b", roughness: 0.3}}

test:
  cases:
    small: {set: {image.width: 320, image.height: 180}}
