// Follows Kaneko et al. (2001) for one step, McGuire and McGuire (2005) for steep parallax, and Tatarchuk
// (2006) for parallax occlusion, whose last interval we narrow before intersecting it.
#include "shade/relief.simd.h"

#include "shade/sampler.simd.h"

enum { FEWEST_LAYERS = 4, MOST_LAYERS = 96, NARROWINGS = 2, MOST_SHADOW_STEPS = 12 };
static const float TEXELS_A_LAYER = 2;

// Flatter rays would cross the whole texture; they are treated as having this sine.
static const float FLATTEST_RAY = 0.1F;

WIDE_INLINE wide_float depth_at(const relief *field, wide_vec2 place) {
    const texture *heights = field->map->texture;
    return 1.0F - bilinear_scalar(heights, &field->level, wrap_uv(heights, place));
}

// How far the mesh's UVs move along `direction` while it rises through the whole relief.
WIDE_INLINE wide_vec2 uv_across_relief(const relief *field, wide_vec3 direction) {
    const wide_float length =
        field->material->height_scale / wide_at_least(wide3_dot(direction, field->normal), FLATTEST_RAY);
    return (wide_vec2){wide3_dot(field->gradients.u, direction) * length,
                       wide3_dot(field->gradients.v, direction) * length};
}

WIDE_INLINE wide_float length_in_texels(const relief *field, wide_vec2 step) {
    const wide_float x = step.x * field->level.width;
    const wide_float y = step.y * field->level.height;
    return wide_sqrt(x * x + y * y);
}

WIDE_INLINE wide_float whole_steps(wide_float wanted, int fewest, int most) {
    return wide_from_int(wide_nearest_int(wide_clamp(wanted, (float)fewest, (float)most)));
}

// A ray's depth, and its height above the relief there.
typedef struct ray_point {
    wide_float depth, clearance;
} ray_point;

WIDE_INLINE ray_point probe(const relief *field, wide_vec2 ascent, wide_float depth) {
    return (ray_point){depth, depth_at(field, wide2_add_scaled(field->at, ascent, -depth)) - depth};
}

WIDE_INLINE ray_point choose(wide_mask mask, ray_point yes, ray_point no) {
    return (ray_point){wide_select(mask, yes.depth, no.depth),
                       wide_select(mask, yes.clearance, no.clearance)};
}

WIDE_INLINE wide_float crossing_depth(ray_point above, ray_point below) {
    return wide_lerp(above.depth, below.depth,
                     wide_saturate(above.clearance / (above.clearance - below.clearance)));
}

// The depth at which the ray, followed down against `ascent`, first meets the relief.
static wide_float march(const relief *field, wide_vec2 ascent) {
    const int fixed = field->material->relief_steps;
    const wide_float layers = fixed > 0 ? wide_splat((float)fixed)
                                        : whole_steps(length_in_texels(field, ascent) * (1 / TEXELS_A_LAYER),
                                                      FEWEST_LAYERS, MOST_LAYERS);
    const wide_float thickness = 1.0F / layers;

    ray_point above = probe(field, ascent, wide_splat(0));
    ray_point below = above;
    wide_mask falling = wide_is_positive(above.clearance);
    for (int layer = 1; wide_any(falling); layer++) {
        const ray_point next = probe(field, ascent, thickness * (float)layer);
        above = choose(falling, below, above);
        below = choose(falling, next, below);
        falling &= wide_is_positive(next.clearance) & wide_less(wide_splat((float)layer), layers);
    }
    if (field->material->relief == RELIEF_STEEP) {
        return below.depth;
    }
    for (int narrowing = 0; narrowing < NARROWINGS && fixed == 0; narrowing++) {
        const ray_point middle = probe(field, ascent, (above.depth + below.depth) * 0.5F);
        const wide_mask clear = wide_is_positive(middle.clearance);
        above = choose(clear, middle, above);
        below = choose(clear, below, middle);
    }
    return crossing_depth(above, below);
}

void KERNEL(relief_find)(relief *field, const surface *point, varying2 *uv, int anisotropy) {
    field->material = point->object->material;
    field->map = &field->material->maps[MAP_HEIGHT];
    field->normal = point->normal;
    field->gradients = KERNEL(surface_uv_gradients)(point, field->map->uv_set);
    const footprint area = KERNEL(map_footprint)(field->map, uv, anisotropy);
    field->level = level_of(field->map->texture, area.level);
    field->at = area.center;
    field->depth = wide_splat(0);

    const relief_mode mode = field->material->relief;
    if (mode == RELIEF_NONE || mode == RELIEF_DISPLACE) {
        return;
    }
    const wide_vec2 uv_ascent = uv_across_relief(field, point->to_eye);
    const wide_vec2 ascent = map_direction(field->map, uv_ascent);
    field->depth = mode == RELIEF_PARALLAX ? depth_at(field, field->at) : march(field, ascent);
    field->at = wide2_add_scaled(field->at, ascent, -field->depth);
    uv->at = wide2_add_scaled(uv->at, uv_ascent, -field->depth);
}

wide_vec3 KERNEL(relief_normal)(const relief *field) {
    const wide_vec2 at = field->at;
    const wide_vec2 texel = {1.0F / field->level.width, 1.0F / field->level.height};
    const wide_float across = depth_at(field, (wide_vec2){at.x + texel.x, at.y}) -
                              depth_at(field, (wide_vec2){at.x - texel.x, at.y});
    const wide_float down = depth_at(field, (wide_vec2){at.x, at.y + texel.y}) -
                            depth_at(field, (wide_vec2){at.x, at.y - texel.y});
    const float half_scale = 0.5F * field->material->height_scale;
    const wide_vec2 slope = {across * field->level.width * half_scale,
                             down * field->level.height * half_scale};

    // The normal leans towards where the relief gets deeper.
    const uv_transform *transform = &field->map->transform;
    const wide_float along_u = slope.x * transform->u_axis.x + slope.y * transform->u_axis.y;
    const wide_float along_v = slope.x * transform->v_axis.x + slope.y * transform->v_axis.y;
    return wide3_normalize(wide3_add_scaled(wide3_add_scaled(field->normal, field->gradients.u, along_u),
                                            field->gradients.v, along_v));
}

wide_float KERNEL(relief_light)(const relief *field, const wide_vec3 *to_light, wide_mask lanes) {
    // A ray that passes this share of its rise under the relief is in full shadow; the edge is soft.
    const float penumbra = 0.25F;
    const wide_vec2 ascent = map_direction(field->map, uv_across_relief(field, *to_light));
    const wide_float steps = whole_steps(
        length_in_texels(field, ascent) * field->depth * (1 / TEXELS_A_LAYER), 2, MOST_SHADOW_STEPS);
    const wide_float rise_a_step = field->depth / steps;
    const wide_float per_penumbra = 1.0F / (field->depth * penumbra + 0.02F);

    wide_float deepest = wide_splat(0);
    for (int step = 1;; step++) {
        lanes &= wide_less_equal(wide_splat((float)step), steps);
        if (!wide_any(lanes)) {
            return 1.0F - wide_saturate(deepest * per_penumbra);
        }
        const wide_float rise = rise_a_step * ((float)step - 0.5F);
        const wide_float under =
            field->depth - rise - depth_at(field, wide2_add_scaled(field->at, ascent, rise));
        deepest = wide_max(deepest, wide_keep(lanes, under));
    }
}

// A horizon that rises with slope s leaves 1 / (1 + s^2) of its slice of the cosine-weighted sky open. Each
// of six slices is judged as far away as the relief is deep, and once nearer.
wide_float KERNEL(relief_openness)(const relief *field) {
    static const vec2 directions[] = {{1, 0},  {0.5F, 0.866F},   {-0.5F, 0.866F},
                                      {-1, 0}, {-0.5F, -0.866F}, {0.5F, -0.866F}};
    const wide_float u_reach = wide3_length(field->gradients.u) * field->material->height_scale;
    const wide_float v_reach = wide3_length(field->gradients.v) * field->material->height_scale;
    const float near_share = 0.4F;
    wide_float open = wide_splat(0);
    for (size_t i = 0; i < COUNT_OF(directions); i++) {
        const wide_vec2 step =
            map_direction(field->map, (wide_vec2){u_reach * directions[i].x, v_reach * directions[i].y});
        const wide_float near = depth_at(field, wide2_add_scaled(field->at, step, wide_splat(near_share)));
        const wide_float far = depth_at(field, wide2_add(field->at, step));
        const wide_float slope =
            wide_at_least(wide_max((field->depth - near) * (1 / near_share), field->depth - far), 0);
        open += 1.0F / (1.0F + slope * slope);
    }
    return 1.0F - (1.0F - open / (float)COUNT_OF(directions)) * field->material->relief_cavity;
}
