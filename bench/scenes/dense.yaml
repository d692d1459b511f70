# The benchmark names the mesh. Nearly all of its triangles are visible, and together they fill the view.
include: common.yaml
camera: {position: [0, 12, 0.8], target: [0, 0, 0], fov: 39}
lights:
  - {name: sun, type: directional, direction: [-1, -0.8, -0.6], intensity: 3, shadows: none}
objects:
  - {name: terrain, mesh: terrain.ply, material: {color: "#b08a5c", roughness: 0.4, double_sided: false}}
