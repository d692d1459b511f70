# Translucent billboards, 16 pixels wide on average, all in view: some 28 layers at every pixel.
camera: {position: [0, 0, 6], target: [0, 0, 0], fov: 30}
physics: {turbulence: 0.1}
objects:
  - particles: {count: 100000, region: [4.4, 2.3, 2], speed: 0.05, weight: 0, drag: 1, life: 100, variation: 0,
                size: 0.07, opacity: 0.5, spin: 90}
