# A fence through a long lens, from half a kilometre.
camera: {position: [200, 150, 400], target: [0, 0.4, 0], fov: 0.4}
objects:
  - {shape: plane, size: 2000}
  - {shape: box, size: [0.06, 1.2, 0.02], on_floor: true, repeat: {count: 25, step: [0.13, 0, 0], centered: true}}
