#include "shade/material_inputs.simd.h"

#include "base/wide_elementary.h"
#include "shade/sampler.simd.h"

typedef struct map_reader {
    varying2 uv[MESH_UV_SETS];
    footprint area;
    look_up_plan plan;
    const surface *point;
    const material_map *maps;
    const material_map *measured; // the map that `area` is of; may be NULL
    int anisotropy;
    bool has_uv[MESH_UV_SETS];
    bool is_planned;
} map_reader;

WIDE_INLINE void start_reading(map_reader *reader, const surface *point, int anisotropy) {
    reader->point = point;
    reader->maps = point->object->material->maps;
    reader->anisotropy = anisotropy;
    reader->measured = NULL;
    memset(reader->has_uv, 0, sizeof reader->has_uv);
}

static varying2 *uv_for(map_reader *reader, map_slot slot) {
    const int set = reader->maps[slot].uv_set;
    if (!reader->has_uv[set]) {
        reader->uv[set] = KERNEL(surface_uv)(reader->point, set);
        reader->has_uv[set] = true;
    }
    return &reader->uv[set];
}

WIDE_INLINE void measure(map_reader *reader, map_slot slot) {
    const material_map *map = &reader->maps[slot];
    if (!reader->measured || !maps_are_alike(reader->measured, map)) {
        KERNEL(measure_footprint)(&reader->area, map, uv_for(reader, slot), reader->anisotropy);
        reader->measured = map;
        reader->is_planned = false;
    }
}

static void plan_for(map_reader *reader, map_slot slot) {
    measure(reader, slot);
    if (!reader->is_planned) {
        KERNEL(plan_look_ups)(&reader->plan, &reader->maps[slot], &reader->area, &uv_for(reader, slot)->at);
        reader->is_planned = true;
    }
}

// White where there is no map.
WIDE_INLINE wide_vec3 read_map(map_reader *reader, map_slot slot) {
    if (!reader->maps[slot].texture) {
        return wide3_splat(vec3_splat(1));
    }
    plan_for(reader, slot);
    return KERNEL(read_texture)(reader->maps[slot].texture, &reader->plan);
}

// A map's transform turns and mirrors its bumps with it. Returns the lean along +u and up the image.
static wide_vec2 lean_in_uv(const uv_transform *transform, wide_float right, wide_float up) {
    if (transform->u_axis.y == 0 && transform->v_axis.x == 0) {
        return (wide_vec2){transform->u_axis.x < 0 ? -right : right, transform->v_axis.y < 0 ? -up : up};
    }
    const vec3 x = vec3_normalize((vec3){transform->u_axis.x, transform->v_axis.x, 0});
    const vec3 y = vec3_normalize((vec3){transform->u_axis.y, transform->v_axis.y, 0});
    return (wide_vec2){right * x.x - up * y.x, up * y.y - right * x.y};
}

// MikkTSpace: the interpolated frame is used as it is, and only the result is normalised.
static wide_vec3 lean_by_tangents(const surface *point, wide_vec2 lean, wide_float outward) {
    const drawable *object = point->object;
    wide_vec3 tangent;
    wide_float sign;
    KERNEL(surface_vec4)(point, object->mesh->tangents, &tangent, &sign);

    // The transform must not change the lengths that interpolation gave, or scale would steepen the bumps.
    const wide_float length_squared = wide3_dot(tangent, tangent);
    tangent = wide3_transform_direction(&object->world_from_object, tangent);
    tangent =
        wide3_scale(tangent, wide_sqrt(length_squared / wide_at_least(wide3_dot(tangent, tangent), FLT_MIN)));
    const wide_vec3 normal =
        wide3_scale(wide3_negate_where(point->flipped, point->normal), point->normal_length);
    const float handedness = object->mirrored ? -1 : 1;
    const wide_float up = wide_select(wide_is_negative(sign), -lean.y, lean.y) * handedness;
    const wide_vec3 leaning = wide3_add_scaled(
        wide3_add_scaled(wide3_scale(normal, outward), tangent, lean.x), wide3_cross(normal, tangent), up);
    return wide3_negate_where(point->flipped, leaning);
}

static wide_vec3 lean_by_gradients(const surface *point, int set, wide_vec2 lean, wide_float outward) {
    const uv_gradients gradients = KERNEL(surface_uv_gradients)(point, set);
    const wide_vec3 sideways = wide3_add_scaled(wide3_scale(wide3_normalize(gradients.u), lean.x),
                                                wide3_normalize(gradients.v), -lean.y);
    return wide3_add_scaled(wide3_negate_where(point->flipped, sideways), point->normal, outward);
}

// From tangent space to the world, for a direction that this map gave.
static wide_vec3 lean_from(const surface *point, const material_map *map, wide_vec3 given) {
    const wide_vec2 lean = point->object->material->fixed_tangent_frame
                               ? (wide_vec2){given.x, given.y}
                               : lean_in_uv(&map->transform, given.x, given.y);
    return point->object->mesh->tangents ? lean_by_tangents(point, lean, given.z)
                                         : lean_by_gradients(point, map->uv_set, lean, given.z);
}

WIDE_INLINE wide_vec3 read_normal(map_reader *reader, map_slot slot) {
    const wide_vec3 texel = read_map(reader, slot);
    return (wide_vec3){texel.x * 2.0F - 1.0F, texel.y * 2.0F - 1.0F, texel.z * 2.0F - 1.0F};
}

// Slopes add, as the heights under them would.
static wide_vec3 add_wrinkles(map_reader *reader, wide_vec3 normal) {
    const material *parameters = reader->point->object->material;
    for (int i = 0; i < parameters->wrinkle_count; i++) {
        const map_slot slot = (map_slot)(MAP_WRINKLES + i);
        if (parameters->wrinkle_weights[i] != 0 && parameters->maps[slot].texture) {
            const wide_vec3 wrinkle = read_normal(reader, slot);
            const wide_float share =
                normal.z * parameters->wrinkle_weights[i] / wide_max(wrinkle.z, wide_splat(0.1F));
            normal.x += wrinkle.x * share;
            normal.y += wrinkle.y * share;
        }
    }
    return normal;
}

static wide_vec3 mapped_normal(map_reader *reader) {
    const surface *point = reader->point;
    const material *parameters = point->object->material;
    const bool has_own = parameters->maps[MAP_NORMAL].texture != NULL;
    const material_map *map = &parameters->maps[has_own ? MAP_NORMAL : MAP_WRINKLES];
    wide_vec3 given = has_own ? read_normal(reader, MAP_NORMAL) : wide3_splat((vec3){0, 0, 1});
    if (parameters->wrinkle_count > 0) {
        given = add_wrinkles(reader, given);
    }
    if (parameters->normal_green == GREEN_DOWN) {
        given.y = -given.y;
    }
    wide_vec3 normal;
    if (parameters->normal_space == NORMAL_SPACE_OBJECT) {
        const wide_vec3 front =
            wide3_normalize(wide3_transform_direction(&point->object->world_from_normal, given));
        normal = wide3_lerp(point->normal, wide3_negate_where(point->flipped, front),
                            wide_splat(parameters->normal_strength));
    } else {
        const float strength = parameters->normal_strength;
        normal = lean_from(point, map, (wide_vec3){given.x * strength, given.y * strength, given.z});
    }
    return wide3_normalize_or(normal, point->normal);
}

WIDE_INLINE void read_color(map_reader *reader, bool with_albedo, wide_vec3 *albedo, wide_float *opacity) {
    const drawable *object = reader->point->object;
    const material *parameters = object->material;
    wide_vec3 tint = wide3_splat(vec3_splat(1));
    *opacity = wide_splat(1);
    if (object->mesh->colors) {
        KERNEL(surface_vec4)(reader->point, object->mesh->colors, &tint, opacity);
    }
    *opacity = parameters->alpha == ALPHA_OPAQUE
                   ? wide_splat(1)
                   : wide_saturate(*opacity * parameters->opacity * read_map(reader, MAP_OPACITY).x);
    if (with_albedo) {
        *albedo =
            wide3_multiply(wide3_multiply(tint, wide3_splat(parameters->color)), read_map(reader, MAP_COLOR));
    }
}

WIDE_INLINE wide_float read_share(map_reader *reader, float factor, map_slot slot) {
    return wide_saturate(factor * read_map(reader, slot).x);
}

WIDE_INLINE wide_vec3 read_tint(map_reader *reader, vec3 factor, map_slot slot) {
    return wide3_multiply(wide3_splat(factor), read_map(reader, slot));
}

static void read_clearcoat(map_reader *reader, const material *parameters, material_inputs *result) {
    const surface *point = reader->point;
    result->clearcoat = read_share(reader, parameters->clearcoat, MAP_CLEARCOAT);
    result->clearcoat_roughness =
        read_share(reader, parameters->clearcoat_roughness, MAP_CLEARCOAT_ROUGHNESS);
    result->clearcoat_normal = point->normal;
    if (parameters->maps[MAP_CLEARCOAT_NORMAL].texture) {
        wide_vec3 given = read_normal(reader, MAP_CLEARCOAT_NORMAL);
        given.x *= parameters->clearcoat_normal_strength;
        given.y *=
            parameters->clearcoat_normal_strength * (parameters->normal_green == GREEN_DOWN ? -1.0F : 1.0F);
        result->clearcoat_normal = wide3_normalize_or(
            lean_from(point, &parameters->maps[MAP_CLEARCOAT_NORMAL], given), point->normal);
    }
}

static void read_anisotropy(map_reader *reader, const material *parameters, material_inputs *result) {
    const material_map *map = &parameters->maps[MAP_ANISOTROPY];
    const wide_vec3 texel = map->texture ? read_map(reader, MAP_ANISOTROPY) : wide3_splat((vec3){1, 0.5F, 1});
    const wide_vec2 given = {texel.x * 2.0F - 1.0F, texel.y * 2.0F - 1.0F};
    const wide_vec2 turn = wide_on_circle(wide_splat(parameters->anisotropy_rotation / 360));
    result->anisotropy = wide_saturate(parameters->anisotropy * texel.z);
    result->anisotropy_tangent = lean_from(
        reader->point, map,
        (wide_vec3){given.x * turn.x - given.y * turn.y, given.x * turn.y + given.y * turn.x, wide_splat(0)});
}

static void read_transmission(map_reader *reader, const material *parameters, material_inputs *result) {
    const affine *place = &reader->point->object->world_from_object;
    const float scale = (vec3_length(place->x) + vec3_length(place->y) + vec3_length(place->z)) / 3;
    result->transmission = read_share(reader, parameters->transmission, MAP_TRANSMISSION);
    result->thickness = parameters->thickness * scale * read_map(reader, MAP_THICKNESS).x;
    result->diffuse_transmission =
        read_share(reader, parameters->diffuse_transmission, MAP_DIFFUSE_TRANSMISSION);
    result->diffuse_transmission_color =
        read_tint(reader, parameters->diffuse_transmission_color, MAP_DIFFUSE_TRANSMISSION_COLOR);
}

static void read_extensions(map_reader *reader, const material *parameters, material_inputs *result) {
    if (result->lobes & LOBE_SPECULAR) {
        result->specular = read_share(reader, parameters->specular, MAP_SPECULAR);
        result->specular_color = read_tint(reader, parameters->specular_color, MAP_SPECULAR_COLOR);
    }
    if (result->lobes & (LOBE_TRANSMISSION | LOBE_DIFFUSE_TRANSMISSION)) {
        read_transmission(reader, parameters, result);
    }
    if (result->lobes & LOBE_CLEARCOAT) {
        read_clearcoat(reader, parameters, result);
    }
    if (result->lobes & LOBE_SHEEN) {
        result->sheen_color = read_tint(reader, parameters->sheen_color, MAP_SHEEN_COLOR);
        result->sheen_roughness = read_share(reader, parameters->sheen_roughness, MAP_SHEEN_ROUGHNESS);
    }
    if (result->lobes & LOBE_ANISOTROPY) {
        read_anisotropy(reader, parameters, result);
    }
    if (result->lobes & LOBE_IRIDESCENCE) {
        result->iridescence = read_share(reader, parameters->iridescence, MAP_IRIDESCENCE);
        result->iridescence_thickness = wide_lerp(wide_splat(parameters->iridescence_thickness_min),
                                                  wide_splat(parameters->iridescence_thickness),
                                                  read_map(reader, MAP_IRIDESCENCE_THICKNESS).x);
    }
}

void KERNEL(material_evaluate)(material_inputs *result, const surface *point, int anisotropy) {
    const material *parameters = point->object->material;
    map_reader reader;
    start_reading(&reader, point, anisotropy);

    const bool has_heights = parameters->maps[MAP_HEIGHT].texture != NULL;
    const bool occludes = has_heights && parameters->relief == RELIEF_OCCLUSION;
    if (has_heights) {
        measure(&reader, MAP_HEIGHT);
        KERNEL(relief_find)(&result->relief, point, reader.area.level, &uv_for(&reader, MAP_HEIGHT)->at);
    }
    result->self_shadows = occludes ? parameters->relief_shadows : SELF_SHADOWS_NEVER;

    read_color(&reader, true, &result->albedo, &result->opacity);
    result->emissive = read_tint(&reader, parameters->emissive, MAP_EMISSIVE);
    result->metallic = read_share(&reader, parameters->metallic, MAP_METALLIC);
    result->roughness = parameters->glossiness
                            ? 1.0F - read_share(&reader, 1 - parameters->roughness, MAP_ROUGHNESS)
                            : read_share(&reader, parameters->roughness, MAP_ROUGHNESS);
    result->openness = 1.0F + (read_map(&reader, MAP_OCCLUSION).x - 1.0F) * parameters->occlusion_strength;
    if (occludes && parameters->relief_cavity > 0) {
        result->openness *= KERNEL(relief_openness)(&result->relief);
    }

    if (parameters->maps[MAP_NORMAL].texture || parameters->wrinkle_count > 0) {
        result->normal = mapped_normal(&reader);
    } else {
        result->normal = has_heights ? KERNEL(relief_normal)(&result->relief) : point->normal;
    }
    result->lobes = point->object->lobes;
    if (result->lobes) {
        read_extensions(&reader, parameters, result);
    }
}

wide_float KERNEL(material_opacity)(const surface *point, int anisotropy) {
    map_reader reader;
    start_reading(&reader, point, anisotropy);
    wide_float opacity;
    read_color(&reader, false, NULL, &opacity);
    return opacity;
}
