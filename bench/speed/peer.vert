// The peer's side of shade/surface.simd.c.
uniform mat4 clip_from_object;
uniform mat4x3 world_from_object;
uniform mat4x3 world_from_normal;

layout(location = 0) in vec3 given_position;
layout(location = 1) in vec3 given_normal;
out vec3 position;
out vec3 normal;

#if RELIEF_LAYERS || GLTF_MAPS
uniform vec2 uv_scale;
layout(location = 2) in vec2 given_uv;
layout(location = 3) in vec4 given_tangent;
out vec2 uv;
out vec4 tangent;
#endif

void main() {
    gl_Position = clip_from_object * vec4(given_position, 1);
    position = world_from_object * vec4(given_position, 1);
    normal = mat3(world_from_normal) * given_normal;
#if RELIEF_LAYERS || GLTF_MAPS
    uv = given_uv * uv_scale;
    tangent = vec4(mat3(world_from_object) * given_tangent.xyz, given_tangent.w);
#endif
}
