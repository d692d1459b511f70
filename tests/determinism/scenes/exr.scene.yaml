# The EXR decoding that is our own: DWA's cosine transform, and colour from luminance and subsampled chroma.
image: {width: 96, height: 64}
ao: {method: none}
environment: {map: files/dwa-chroma.exr, background: true}
objects:
  - {shape: sphere, segments: 16, material: {metallic: 1, roughness: 0.05}}
