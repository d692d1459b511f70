# What the peer is given too: triangles, and materials that are Lambertian, metal or glass.
version: 1
image: {integrator: path, width: 128, height: 96, background: "#000000"}
ambient: {intensity: 0}
lights: []
