#include "shade/sampling/emitters.simd.h"

#include "shade/bsdf.simd.h"

#define LEAST_SINE_SQUARED 1e-8F // floats cannot aim at a smaller light, so it is taken for a point

enum { EMITTER_ROWS = sizeof(emitter) / 16 };

typedef union wide_emitter {
    wide_float rows[EMITTER_ROWS][4];
    struct {
        wide_vec3 position;
        wide_int flags;
        wide_vec3 color;
        wide_float measure;
        wide_vec3 normal;
        wide_float per_range_squared;
        wide_vec3 first_axis;
        wide_int instance;
        wide_vec3 second_axis;
        wide_int triangle;
        wide_float cone_scale, cone_offset;
    };
} wide_emitter;

static void gather_emitters(const light_tree *tree, wide_int index, int rows, wide_emitter *sources) {
    for (ptrdiff_t row = 0; row < rows; row++) {
        wide_gather_rows((const float *)tree->emitters + 4 * row, index * (4 * EMITTER_ROWS),
                         sources->rows[row]);
    }
}

WIDE_INLINE wide_mask has_flag(const wide_emitter *source, int32_t flag) {
    return wide_int_equal(source->flags & flag, wide_int_splat(flag));
}

WIDE_INLINE wide_mask has_shape(const wide_emitter *source, emitter_shape shape) {
    return wide_int_equal(source->flags & EMITTER_SHAPE_BITS, wide_int_splat((int32_t)shape));
}

// A round light as one point sees it.
typedef struct light_cone_view {
    wide_vec3 axis, irradiance;
    wide_float sine_squared, versine; // of its radius; 0 for a point
} light_cone_view;

WIDE_INLINE light_cone_view cone_of(wide_vec3 axis, wide_vec3 irradiance, wide_float sine_squared) {
    sine_squared = wide_keep(wide_less(wide_splat(LEAST_SINE_SQUARED), sine_squared) &
                                 wide_less(sine_squared, wide_splat(1)),
                             sine_squared);
    return (light_cone_view){axis, irradiance, sine_squared,
                             sine_squared / (1.0F + wide_sqrt(1.0F - sine_squared))};
}

WIDE_INLINE wide_float cone_pdf(const light_cone_view *cone) {
    return wide_keep(wide_is_positive(cone->versine), (0.5F / PI_F) / cone->versine);
}

static void sample_cone(const light_cone_view *cone, wide_vec2 u, light_sample *sample) {
    const wide_float versine = u.y * cone->versine;
    const wide_float sine = wide_sqrt(versine * (2.0F - versine));
    const wide_vec2 around = wide_on_circle(u.x);
    const shading_frame frame = frame_of_normal(cone->axis);
    sample->wi = from_local(&frame, (wide_vec3){sine * around.x, sine * around.y, 1.0F - versine});
    sample->weight = wide3_scale(cone->irradiance, 2.0F / (2.0F - cone->versine));
    sample->pdf = cone_pdf(cone);
}

static wide_mask meet_cone(const light_cone_view *cone, wide_vec3 wi, light_sample *sample) {
    const wide_vec3 aside = wide3_cross(cone->axis, wi);
    sample->wi = wi;
    sample->weight = wide3_scale(cone->irradiance, (1 / PI_F) / cone->sine_squared);
    sample->pdf = cone_pdf(cone);
    return wide_less(wide3_dot(aside, aside), cone->sine_squared) &
           wide_is_positive(wide3_dot(cone->axis, wi));
}

static light_cone_view see_sun(const sun *source, light_sample *sample) {
    sample->is_lamp = wide_mask_from_bits(ALL_LANE_BITS);
    sample->is_unshadowed = wide_mask_from_bits(source->is_unshadowed ? ALL_LANE_BITS : 0);
    sample->is_distant = true;
    sample->target = (wide_vec3){0};
    return cone_of(wide3_splat(source->towards), wide3_splat(source->irradiance),
                   wide_splat(source->sine_squared));
}

void KERNEL(sun_sample)(const sun *source, const wide_vec2 *u, light_sample *sample) {
    const light_cone_view cone = see_sun(source, sample);
    sample_cone(&cone, *u, sample);
}

wide_mask KERNEL(sun_meet)(const sun *source, const wide_vec3 *wi, light_sample *sample) {
    const light_cone_view cone = see_sun(source, sample);
    return meet_cone(&cone, *wi, sample);
}

// As in KHR_lights_punctual, from the lamp's middle.
WIDE_INLINE wide_float range_share(const wide_emitter *source, wide_vec3 position) {
    const wide_vec3 offset = wide3_subtract(source->position, position);
    const wide_float reach = wide3_dot(offset, offset) * source->per_range_squared;
    return wide_at_least(1.0F - reach * reach, 0);
}

static light_cone_view see_sphere(const wide_emitter *source, wide_vec3 position) {
    const wide_vec3 offset = wide3_subtract(source->position, position);
    const wide_float per_square = 1.0F / wide_at_least(wide3_dot(offset, offset), 1e-30F);
    const wide_vec3 axis = wide3_normalize(offset);
    const wide_float in_cone =
        wide_saturate(source->cone_offset - wide3_dot(axis, source->normal) * source->cone_scale);
    return cone_of(axis,
                   wide3_scale(source->color, in_cone * in_cone * range_share(source, position) * per_square),
                   source->measure * source->measure * per_square);
}

// The shadow ray ends abreast of the sphere's middle, so one that is half sunk in a wall is half hidden.
WIDE_INLINE wide_vec3 target_in_sphere(const wide_emitter *source, wide_vec3 position, wide_vec3 wi) {
    const wide_float along = wide3_dot(wide3_subtract(source->position, position), wi);
    return wide3_add_scaled(position, wi, along * (1 - 0x1p-16F));
}

// Of a point on a flat emitter; 0 from behind.
WIDE_INLINE wide_float flat_pdf(const wide_emitter *source, wide_vec3 offset) {
    const wide_float square = wide3_dot(offset, offset);
    const wide_float ahead = -wide3_dot(offset, source->normal);
    const wide_float height = wide_select(has_flag(source, EMITTER_TWO_SIDED), wide_abs(ahead), ahead);
    return wide_keep(wide_is_positive(height),
                     wide_clamp(square / source->measure * (wide_sqrt(square) / height), 0, GREATEST_PDF));
}

// Sets the target a little in front of the point, and the weight to the radiance.
static void see_flat(const wide_emitter *source, wide_vec3 position, wide_vec3 place, light_sample *sample) {
    const wide_vec3 offset = wide3_subtract(place, position);
    const wide_vec3 sizes = {wide_abs(place.x) + wide_abs(offset.x), wide_abs(place.y) + wide_abs(offset.y),
                             wide_abs(place.z) + wide_abs(offset.z)};
    const wide_float lift = 0x1p-19F * (wide3_largest(sizes) + wide3_length(source->first_axis));
    sample->wi = wide3_normalize(offset);
    sample->pdf = flat_pdf(source, offset);
    sample->weight = wide3_scale(source->color, range_share(source, position));
    sample->target = wide3_add_scaled(
        place, source->normal, wide_select(wide_is_negative(wide3_dot(offset, source->normal)), lift, -lift));
}

WIDE_INLINE void note_flags(const wide_emitter *source, light_sample *sample) {
    sample->is_lamp = ~has_shape(source, EMITTER_TRIANGLE);
    sample->is_unshadowed = has_flag(source, EMITTER_UNSHADOWED);
    sample->is_distant = false;
}

wide_mask KERNEL(lamp_meet)(const light_tree *tree, int32_t lamp, const wide_vec3 *position,
                            const wide_vec3 *wi, light_sample *sample) {
    wide_emitter source;
    gather_emitters(tree, wide_int_splat(lamp), EMITTER_ROWS, &source);
    note_flags(&source, sample);
    const emitter_shape shape = (emitter_shape)(source.flags[0] & EMITTER_SHAPE_BITS);
    if (shape == EMITTER_SPHERE) {
        const light_cone_view cone = see_sphere(&source, *position);
        sample->target = target_in_sphere(&source, *position, *wi);
        return meet_cone(&cone, *wi, sample);
    }
    const wide_vec3 from_middle = wide3_subtract(*position, source.position);
    const wide_float distance = -wide3_dot(from_middle, source.normal) / wide3_dot(*wi, source.normal);
    const wide_vec3 in_plane = wide3_add_scaled(from_middle, *wi, distance);
    const wide_float x =
        wide3_dot(in_plane, source.first_axis) / wide3_dot(source.first_axis, source.first_axis);
    const wide_float y =
        wide3_dot(in_plane, source.second_axis) / wide3_dot(source.second_axis, source.second_axis);
    see_flat(&source, *position, wide3_add(source.position, in_plane), sample);
    const wide_mask within = shape == EMITTER_DISC
                                 ? wide_less(x * x + y * y, wide_splat(1))
                                 : wide_less(x * x, wide_splat(1)) & wide_less(y * y, wide_splat(1));
    return within & wide_is_positive(distance) & wide_is_positive(sample->pdf);
}

// In units of its axes. The triangle's is Heitz's map of low distortion (2019).
WIDE_INLINE wide_vec2 place_on_flat(const wide_emitter *source, wide_vec2 u) {
    const wide_float least = 0.5F * wide_min(u.x, u.y);
    const wide_mask triangle = has_shape(source, EMITTER_TRIANGLE);
    wide_vec2 place = {wide_select(triangle, u.x - least, 2.0F * u.x - 1.0F),
                       wide_select(triangle, u.y - least, 2.0F * u.y - 1.0F)};
    const wide_mask disc = has_shape(source, EMITTER_DISC);
    if (wide_any(disc)) {
        const wide_vec2 around = wide_on_circle(u.x);
        place = (wide_vec2){wide_select(disc, around.x * wide_sqrt(u.y), place.x),
                            wide_select(disc, around.y * wide_sqrt(u.y), place.y)};
    }
    return place;
}

static wide_vec3 evaluate_emission(const emitter_scope *scope, const drawable *object,
                                   const surface_hits *hits) {
    const material *parameters = object->material;
    surface point;
    material_inputs inputs;
    KERNEL(surface_at_hits)(&point, object, hits);
    KERNEL(material_evaluate)(&inputs, &point, 1);
    if (inputs.lobes & LOBE_CLEARCOAT && scope->tables) {
        bsdf model;
        KERNEL(bsdf_prepare)(&model, &point, &inputs, &(bsdf_options){scope->tables, false, wide_splat(1)});
        inputs.emissive = bsdf_emission(&model, &inputs);
    }
    return wide3_scale(
        inputs.emissive,
        parameters->alpha == ALPHA_MASK
            ? wide_keep(wide_less_equal(wide_splat(parameters->alpha_cutoff), inputs.opacity), wide_splat(1))
            : inputs.opacity);
}

static void look_up_emission(const emitter_scope *scope, const wide_emitter *source, wide_vec2 weights,
                             light_sample *sample) {
    for (uint32_t left = wide_bits(has_flag(source, EMITTER_VARIES) & wide_is_positive(sample->pdf));
         left != 0;) {
        const int32_t index = source->instance[__builtin_ctz(left)];
        const wide_mask same =
            wide_mask_from_bits(left) & wide_int_equal(source->instance, wide_int_splat(index));
        const drawable object = drawable_of(&scope->world->instances[index]);
        const surface_hits hits = {.triangle = wide_int_select(same, source->triangle, wide_int_splat(0)),
                                   .weights = {wide_keep(same, weights.x), wide_keep(same, weights.y)},
                                   .back = wide_is_positive(wide3_dot(sample->wi, source->normal)),
                                   .direction = sample->wi};
        sample->weight = wide3_select(same, evaluate_emission(scope, &object, &hits), sample->weight);
        left &= ~wide_bits(same);
    }
}

static void sample_flat(const emitter_scope *scope, const wide_emitter *source, wide_vec3 position,
                        wide_vec2 u, light_sample *sample) {
    const wide_vec2 place = place_on_flat(source, u);
    see_flat(source, position,
             wide3_add_scaled(wide3_add_scaled(source->position, source->first_axis, place.x),
                              source->second_axis, place.y),
             sample);
    if (scope->tree->has_varying) {
        look_up_emission(scope, source, place, sample);
    }
    sample->weight =
        wide3_scale(sample->weight, wide_keep(wide_is_positive(sample->pdf), 1.0F / sample->pdf));
}

void KERNEL(emitters_sample)(const emitter_scope *scope, const lit_point *point, const wide_vec2 *u,
                             wide_float choice, light_sample *sample) {
    const light_tree *tree = scope->tree;
    const bool is_small = tree->emitter_count <= SMALL_LIGHT_TREE;
    const emitter_choice chosen = KERNEL(light_tree_choose)(tree, point, is_small ? u->x : choice);
    const wide_vec2 within = {is_small ? chosen.leftover : u->x, u->y};
    wide_emitter source;
    gather_emitters(tree, chosen.emitter, EMITTER_ROWS - !tree->has_spheres, &source);
    *sample = (light_sample){0};
    note_flags(&source, sample);
    if (tree->has_flat) {
        sample_flat(scope, &source, point->position, within, sample);
    }
    if (tree->has_spheres) {
        const wide_mask is_sphere = has_shape(&source, EMITTER_SPHERE);
        const light_cone_view cone = see_sphere(&source, point->position);
        light_sample round;
        sample_cone(&cone, within, &round);
        sample->wi = wide3_select(is_sphere, round.wi, sample->wi);
        sample->weight = wide3_select(is_sphere, round.weight, sample->weight);
        sample->pdf = wide_select(is_sphere, round.pdf, sample->pdf);
        sample->target =
            wide3_select(is_sphere, target_in_sphere(&source, point->position, round.wi), sample->target);
    }
    sample->pdf *= chosen.chance;
    sample->weight =
        wide3_scale(sample->weight, wide_keep(wide_is_positive(chosen.chance), 1.0F / chosen.chance));
}

wide_float KERNEL(emitters_pdf)(const light_tree *tree, const lit_point *point, uint32_t instance_index,
                                wide_int triangle, const wide_vec3 *offset) {
    if (!tree->by_triangle[instance_index]) {
        return wide_splat(0);
    }
    const wide_int listed = wide_int_gather(tree->by_triangle[instance_index], triangle);
    const wide_int index = wide_int_max(listed, wide_int_splat(0));
    wide_emitter source;
    gather_emitters(tree, index, 3, &source);
    return wide_keep(wide_int_equal(listed, index),
                     flat_pdf(&source, *offset) * KERNEL(light_tree_chance)(tree, point, index));
}
