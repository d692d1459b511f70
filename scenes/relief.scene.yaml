# One pattern in six ways. Back row: colour alone, a normal map, one-step parallax. Front row: steep parallax,
# parallax occlusion, displacement. Only the last changes its outline.
version: 1
image: {background: "#22252b"}
camera: {azimuth: 0, elevation: 52, fov: 24}
ambient: {color: "#cfdcff", intensity: 0.35}

lights:
  - {name: sun, type: directional, direction: [1.2, -0.8, 0.25], color: "#ffedd2", intensity: 5}

materials:
  cobbles: {pattern: cobbles, uv_scale: 0.6, height_scale: 0.08, roughness: 0.6}

objects:
  - {name: flat, shape: plane, translate: [-1.1, 0, -0.56], material: {base: cobbles, normal_map: none, height_map: none}}
  - {name: normal, shape: plane, translate: [0, 0, -0.56], material: {base: cobbles, relief: none}}
  - {name: parallax, shape: plane, translate: [1.1, 0, -0.56], material: {base: cobbles, relief: parallax}}
  - {name: steep, shape: plane, translate: [-1.1, 0, 0.56], material: {base: cobbles, relief: steep}}
  - {name: occlusion, shape: plane, translate: [0, 0, 0.56], material: {base: cobbles, relief: occlusion}}
  - {name: displace, shape: plane, translate: [1.1, 0, 0.56], material: {base: cobbles, relief: displace}}

test:
  cases:
    small: {set: {image.width: 320, image.height: 180}}
