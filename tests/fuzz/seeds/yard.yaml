camera: {projection: orthographic, azimuth: 20, elevation: 30}
environment: {map: tile.png, rotation: 90, background: true}
ground: {size: 8}
lights: [{type: point, position: [0, 2, 0], range: 5}]
objects:
  - {include: furniture.json, scale: [1, -1, 2]}
  - {mesh: tent.ply, normals: flat, lod: 1, repeat: {count: [2, 1, 2], step: [1, 0, 1], centered: true}}
  - {shape: plane, material: {height_map: grey16.png, relief: displace, color_map: palette.png, alpha: mask}}
