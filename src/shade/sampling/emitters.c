#include "shade/sampling/emitters.h"

#include "shade/sampling/sky.h"

static emitter emitter_of_lamp(const light *source) {
    emitter lamp = {.position = source->position,
                    .flags = source->shadows == SHADOWS_NONE ? EMITTER_UNSHADOWED : 0,
                    .color = vec3_scale(source->color, source->intensity),
                    .normal = source->type == LIGHT_SPOT ? source->direction : (vec3){0, 1, 0},
                    .per_range_squared = light_has_range(source) ? 1 / (source->range * source->range) : 0,
                    .cone_offset = 1};
    lamp.power = luminance_of(lamp.color);
    if (source->panel != PANEL_NONE) {
        vec3 axes[2];
        light_panel_axes(source, axes);
        lamp.flags |= source->panel == PANEL_DISC ? EMITTER_DISC : EMITTER_RECTANGLE;
        lamp.first_axis = axes[0];
        lamp.second_axis = axes[1];
        lamp.measure = light_panel_area(source);
        lamp.color = vec3_scale(lamp.color, 1 / lamp.measure);
        return lamp;
    }
    lamp.flags |= EMITTER_SPHERE;
    lamp.measure = source->size / 2;
    if (source->type == LIGHT_SPOT) {
        const vec2 cone = light_cone(source);
        lamp.cone_scale = cone.x;
        lamp.cone_offset = cone.y;
    }
    return lamp;
}

bool emitters_add_lamps(const world *posed, emitter_array *emitters, tsr_error *error) {
    for (size_t i = 0; i < posed->light_count; i++) {
        const light *source = &posed->lights[i];
        if (light_shines(source) && source->type != LIGHT_DIRECTIONAL &&
            !ARRAY_PUSH(*emitters, emitter_of_lamp(source), error)) {
            return false;
        }
    }
    return true;
}

// By points that are spread over the triangle. If they all miss a spot of light, paths still find it.
static vec3 mean_of_map(const mesh *shape, const material_map *map, const uint32_t *indices) {
    enum { DIVISIONS = 4, POINTS = DIVISIONS * (DIVISIONS + 1) / 2 };
    const vec2 *uvs = shape->uvs[map->uv_set];
    vec3 sum = vec3_splat(0);
    for (int i = 0; i < DIVISIONS; i++) {
        for (int j = 0; i + j < DIVISIONS; j++) {
            const vec3 weights = vec3_scale(
                vec3_add((vec3){(float)i, (float)j, (float)(DIVISIONS - 1 - i - j)}, vec3_splat(1.0F / 3)),
                1.0F / DIVISIONS);
            const float u =
                uvs ? vec3_dot(weights, (vec3){uvs[indices[0]].x, uvs[indices[1]].x, uvs[indices[2]].x}) : 0;
            const float v =
                uvs ? vec3_dot(weights, (vec3){uvs[indices[0]].y, uvs[indices[1]].y, uvs[indices[2]].y}) : 0;
            const uv_transform *to_map = &map->transform;
            const vec2 place = {u * to_map->u_axis.x + v * to_map->v_axis.x + to_map->offset.x,
                                u * to_map->u_axis.y + v * to_map->v_axis.y + to_map->offset.y};
            sum = vec3_add(sum, texture_lookup(map->texture, place, 0));
        }
    }
    return vec3_scale(sum, 1.0F / POINTS);
}

static emitter emitter_of_triangle(const instance *placed, uint32_t index, uint32_t triangle) {
    const material *surface = placed->material;
    const material_map *map = &surface->maps[MAP_EMISSIVE];
    const uint32_t *indices = placed->mesh->indices + 3 * (size_t)triangle;
    const vec3 *positions = placed->mesh->positions;
    const affine *transform = &placed->world_from_object;
    const bool varies = map->texture || surface->alpha != ALPHA_OPAQUE || surface->clearcoat > 0;
    emitter glow = {
        .position = affine_point(*transform, positions[indices[0]]),
        .flags = EMITTER_TRIANGLE | (surface->double_sided ? EMITTER_TWO_SIDED : 0) |
                 (varies ? EMITTER_VARIES : 0),
        .color = map->texture ? vec3_multiply(surface->emissive, mean_of_map(placed->mesh, map, indices))
                              : surface->emissive,
        .first_axis =
            affine_direction(*transform, vec3_subtract(positions[indices[1]], positions[indices[0]])),
        .instance = index,
        .second_axis =
            affine_direction(*transform, vec3_subtract(positions[indices[2]], positions[indices[0]])),
        .triangle = triangle};
    const vec3 across = vec3_cross(glow.first_axis, glow.second_axis);
    glow.normal = vec3_scale(vec3_normalize(across), affine_determinant(*transform) < 0 ? -1.0F : 1.0F);
    glow.measure = vec3_length(across) / 2;
    glow.power = luminance_of(glow.color) * glow.measure;
    return glow;
}

bool emitters_add_triangles(const world *posed, emitter_array *emitters, tsr_error *error) {
    for (uint32_t i = 0; i < posed->instance_count; i++) {
        const instance *placed = &posed->instances[i];
        if (!instance_emits(placed) || emitters->count + placed->mesh->primitive_count > MAX_EMITTERS) {
            continue;
        }
        for (uint32_t triangle = 0; triangle < placed->mesh->primitive_count; triangle++) {
            const emitter glow = emitter_of_triangle(placed, i, triangle);
            if (glow.power > 0 && glow.power <= FLT_MAX && !ARRAY_PUSH(*emitters, glow, error)) {
                return false;
            }
        }
    }
    return true;
}
