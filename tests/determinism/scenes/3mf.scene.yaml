# Components in another part, a slicer's modifier, and each kind of property.
image: {width: 96, height: 64}
camera: {azimuth: 10}
ao: {method: none}
objects:
  - {mesh: files/tents.3mf, units: meters, scale: 50}
