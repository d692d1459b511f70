# What the peer is given too: triangles, and materials that are Lambertian, metal or glass.
version: 1
image: {integrator: path, width: 64, height: 48, background: "#000000"}
ambient: {intensity: 0}
lights: []
