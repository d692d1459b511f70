// The same shading as src/shade/, for one sun and POINT_LIGHTS unlimited point lights, written to be quick:
// loops have constant bounds, and what all lights share is worked out once.
uniform vec3 eye;
uniform vec3 ambient;
uniform vec3 light_place[POINT_LIGHTS + 1]; // first the direction to the sun
uniform vec3 light_strength[POINT_LIGHTS + 1];
uniform vec3 base_color;
uniform float metallic_factor;
uniform float roughness_factor;

in vec3 position;
in vec3 normal;
out vec4 pixel;

vec3 n, to_eye, diffuse, head_on;
float metallic, roughness, alpha_squared, eye_cosine, eye_root;

float fifth_power(float value) {
    float square = value * value;
    return square * square * value;
}

vec3 reflected(vec3 to_light) {
    float cosine = max(dot(n, to_light), 0);
    vec3 halfway = normalize(to_light + to_eye);
    float along = dot(n, halfway);
    float spread = 1 + (alpha_squared - 1) * along * along;
    float light_root = sqrt(alpha_squared + (1 - alpha_squared) * cosine * cosine);
    float lobe = alpha_squared / (spread * spread * 2 * (cosine * eye_root + eye_cosine * light_root));
    vec3 fresnel = mix(head_on, vec3(1), fifth_power(1 - dot(halfway, to_eye)));
    return mix(diffuse, vec3(lobe), fresnel) * cosine;
}

vec3 specular_albedo() {
    float gloss = 1 - roughness;
    float edge = fifth_power(1 - eye_cosine) * (1 - eye_cosine);
    float rim = 1.04 * (min(gloss * gloss, edge) * gloss + 0.0425 - 0.0275 * roughness);
    float scale = 1.04 - 0.572 * roughness - rim;
    float bias = max(rim + 0.022 * roughness - 0.04, 0);
    return (bias + head_on * scale) * (1 + head_on * (1 / (scale + bias) - 1));
}

vec3 tone_neutral(vec3 color) {
    float least = min(color.r, min(color.g, color.b));
    color -= least < 0.08 ? least - 6.25 * least * least : 0.04;
    float peak = max(color.r, max(color.g, color.b));
    float new_peak = 1 - 0.24 * 0.24 / (peak - 0.52);
    vec3 compressed = mix(vec3(new_peak), color * (new_peak / peak), 1 / (0.15 * (peak - new_peak) + 1));
    return peak > 0.76 ? compressed : color;
}

#if RELIEF_LAYERS || GLTF_MAPS
uniform sampler2D color_map;
uniform sampler2D normal_map;
in vec2 uv;
in vec4 tangent;
#endif

#if GLTF_MAPS
uniform sampler2D emissive_map;
uniform sampler2D occlusion_roughness_metallic_map;
#endif

#if RELIEF_LAYERS
uniform sampler2D height_map; // read in one level, as Tessera does
uniform float relief_depth;   // in units of `uv`

vec2 parallax(mat3 frame, float level) {
    vec3 sight = to_eye * frame;
    vec2 ascent = vec2(sight.x, -sight.y) * (relief_depth / max(sight.z, 0.1));
    float depth = 0;
    float above = 0;
    float clearance = 1 - textureLod(height_map, uv, level).r;
    for (int layer = 0; layer < RELIEF_LAYERS && clearance > 0; layer++) {
        depth += 1.0 / RELIEF_LAYERS;
        above = clearance;
        clearance = 1 - textureLod(height_map, uv - ascent * depth, level).r - depth;
    }
    return uv - ascent * (depth + clearance / max(above - clearance, 1e-9) / RELIEF_LAYERS);
}

vec3 apply_maps() {
    vec2 texels = vec2(textureSize(height_map, 0));
    vec2 dx = dFdx(uv) * texels;
    vec2 dy = dFdy(uv) * texels;
    float level = max(0.5 * log2(max(dot(dx, dx), dot(dy, dy))), 0);
    mat3 frame = mat3(tangent.xyz, cross(n, tangent.xyz) * tangent.w, n);
    vec2 place = parallax(frame, floor(level));
    n = normalize(frame * (textureLod(normal_map, place, level).xyz * 2 - 1));
    return textureLod(color_map, place, level).rgb;
}
#endif

void main() {
    n = normalize(normal);
    to_eye = normalize(eye - position);
    vec3 albedo = base_color;
    vec3 emissive = vec3(0);
    float openness = 1;
    metallic = metallic_factor;
    roughness = roughness_factor;
#if RELIEF_LAYERS
    albedo *= apply_maps();
#elif GLTF_MAPS
    albedo *= texture(color_map, uv).rgb;
    emissive = texture(emissive_map, uv).rgb;
    vec3 shares = texture(occlusion_roughness_metallic_map, uv).rgb;
    openness = shares.r;
    roughness *= shares.g;
    metallic *= shares.b;
    mat3 frame = mat3(tangent.xyz, cross(normal, tangent.xyz) * tangent.w, normal);
    n = normalize(frame * (texture(normal_map, uv).xyz * 2 - 1));
#endif
    diffuse = albedo * (1 - metallic);
    head_on = mix(vec3(0.04), albedo, metallic);
    alpha_squared = roughness * roughness * (roughness * roughness);
    eye_cosine = clamp(abs(dot(n, to_eye)), 1e-4, 1);
    eye_root = sqrt(alpha_squared + (1 - alpha_squared) * eye_cosine * eye_cosine);

    vec3 color = emissive + openness * ambient * mix(diffuse, vec3(1), specular_albedo());
    color += light_strength[0] * reflected(light_place[0]);
    for (int i = 1; i <= POINT_LIGHTS; i++) {
        vec3 offset = light_place[i] - position;
        float per_distance = inversesqrt(dot(offset, offset));
        color += light_strength[i] * reflected(offset * per_distance) * (per_distance * per_distance);
    }
    pixel = vec4(tone_neutral(color), 1);
}
