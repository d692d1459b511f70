# Animation pointers to a material, a texture's transform, a light, a camera and visibility. The texture has
# another filter where it is minified, and the larger square is a mirrored skin whose tangents follow a morph.
image: {width: 96, height: 64}
camera: {from_model: "0"}
ao: {method: none}
objects: [{mesh: files/pointers.gltf}]
test:
  cases:
    both: {time: 0.3}
    one-hidden: {time: 0.7}
