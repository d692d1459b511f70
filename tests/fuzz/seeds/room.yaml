# A little of everything.
version: 1
include: furniture.json
image: {width: 48, height: 32, background: "#203040", exposure: 0.5}
camera:
  position: [2.5, 2, 4]
  target: [0, 0.5, 0]
ao: {method: none}
lights:
  - {name: sun, type: directional, direction: [-1, -2, -1], intensity: 2.5}
  - {type: spot, position: [0, 3, 1], target: [0, 0, 0], size: 0.1, shadows: traced}
materials:
  paint: &paint
    color: [0.75, 0.25, 0.125]
    roughness: 0.25
  worn: {<<: *paint, opacity: 0.5}
  tiles: {base: paint, color_map: {file: tile.png, wrap: mirror}, height_map: grey16.png, uv_scale: 2}
objects:
  - name: floor
    shape: plane
    size: [4, 3]
    material: tiles
  - {mesh: house.obj, up: y, fit: 1.5, on_floor: true}
  - name: posts
    repeat: {count: 3, turn: 120}
    children:
      - {shape: cone, segments: 5, radius: 0.2, translate: [1.25, 0.5, 0], material: worn}
test:
  max_pixels: "0.1%"
  cases:
    night: {set: {lights.sun.intensity: 0}, time: 2, aov: [ao]}
