# Components in another part, a slicer's modifier, and each kind of property; and colours of faces.
image: {width: 96, height: 64}
camera: {azimuth: 10}
ao: {method: none}
objects:
  - {mesh: files/tents.3mf, units: meters, scale: 50}
  - {mesh: files/tent.off, scale: 0.3, translate: [0.6, 0, 0.5]}
