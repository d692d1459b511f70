#include "shade/shadow/fit.h"

#include "shade/shadow/cast.h"

#include <string.h>

enum {
    LARGEST_SECTION = 4096, // texels a side
    SMALLEST_PICTURE = 512, // smaller pictures get the maps of one this tall
    TEXELS_A_PIXEL = 12,    // the most that a section may spend on each pixel that it serves
    LEAST_SHARE = 256,      // rays are cheaper than a section that serves under one in this many pixels
    OCTAVES = 256,          // a float's exponents
};
static const float CASCADE_OVERLAP = 1.1F;  // points this near to a cascade's depths count towards its extent
static const float WIDEST_SINGLE_SPOT = 65; // degrees from the axis; a wider one gets a cube

// Some of the points in view, as a light's unit-scale view has them.
typedef struct point_group {
    box extent; // x and y in its pixels, z in depth
    size_t count;
} point_group;

// A positive value is from 2^(octave - 127) up to twice that.
static int octave_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (int)(bits >> 23) & (OCTAVES - 1);
}

static float octave_start(int octave) {
    const uint32_t bits = (uint32_t)clamp_int(octave, 1, OCTAVES - 2) << 23;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// How much finer than the picture the maps are.
static float small_picture_boost(const shadow_fitter *fitter) {
    return max_float(1, (float)SMALLEST_PICTURE / (float)fitter->request->camera_view->height);
}

static bool is_worth_a_section(const shadow_fitter *fitter, const point_group *group) {
    return group->count * LEAST_SHARE > fitter->seen.count;
}

// Halves the scale until the section is within its limits.
static float affordable_scale(const shadow_fitter *fitter, const point_group *group, float scale) {
    const float step = (float)fitter->seen.step * small_picture_boost(fitter);
    const float allowance = max_float(TEXELS_A_PIXEL * step * step * (float)group->count, 16 * TILE_PIXELS);
    const vec3 size = box_size(group->extent);
    scale = min_float(scale, 0x1p100F);
    while (max_float(size.x, size.y) * scale > LARGEST_SECTION - 8 * TILE_SIDE ||
           (size.x * scale) * (size.y * scale) > allowance) {
        scale /= 2;
    }
    return scale;
}

static float tile_below(float texel) {
    return floorf(texel / TILE_SIDE) * TILE_SIDE;
}

// Gives a unit-scale view the tiles that the points need, as far as `casters` reach there.
static shadow_section frame_section(const shadow_fitter *fitter, const light *source, view eye, box points,
                                    box casters, float scale) {
    const float slack = 2 * (float)fitter->seen.step * small_picture_boost(fitter); // for the pixels between
    const float margin = source->size > 0 ? PENUMBRA_TEXELS : 2;
    shadow_section section = {.low = {points.low.x * scale - slack, points.low.y * scale - slack},
                              .high = {points.high.x * scale + slack, points.high.y * scale + slack},
                              .most_pixel = FLT_MAX};
    // A few empty texels lie around the casters, so that a filter at the edge finds nothing amiss.
    const vec2 first = {tile_below(max_float(section.low.x - margin, casters.low.x * scale - 3)),
                        tile_below(max_float(section.low.y - margin, casters.low.y * scale - 3))};
    const vec2 last = {tile_below(min_float(section.high.x + margin, casters.high.x * scale + 3)),
                       tile_below(min_float(section.high.y + margin, casters.high.y * scale + 3))};
    eye.scale = scale;
    if (first.x <= last.x && first.y <= last.y) {
        eye.center = (vec2){-first.x, -first.y};
        eye.width = (int)(last.x - first.x) + TILE_SIDE;
        eye.height = (int)(last.y - first.y) + TILE_SIDE;
    }
    section.view = eye;
    return section;
}

static box casters_seen_by(const shadow_request *request, const view *sun) {
    box extent = box_empty();
    for (size_t i = 0; i < request->world->instance_count; i++) {
        const drawable *object = &request->drawables[i];
        if (casts_into_maps(object)) {
            extent = box_union(
                extent, affine_box(view_from_object(sun, object->world_from_object), object->mesh->bounds));
        }
    }
    return extent;
}

// Whether a caster is so far from some of the points that its penumbra is wider than a map can find.
static bool has_distant_caster(const shadow_fitter *fitter, const light *sun, int octave, size_t count,
                               float scale) {
    enum { TRIED = 48 };
    const float distance = PENUMBRA_TEXELS / (scale * light_source_radius(sun));
    for (size_t i = 0, passed = 0; i < fitter->seen.count; i++) {
        const seen_point *point = &fitter->seen.points[i];
        if (octave_of(point->pixel_size) == octave && passed++ % (count / TRIED + 1) == 0 &&
            KERNEL_FOR(fitter->isa, sun_is_blocked_beyond)(fitter->casters, sun, point->position, distance)) {
            return true;
        }
    }
    return false;
}

static box shifted(box extent, vec2 by) {
    const vec3 offset = {by.x, by.y, 0};
    return (box){vec3_subtract(extent.low, offset), vec3_subtract(extent.high, offset)};
}

// A cascade serves the pixels whose size is within one octave.
typedef struct cascade_plan {
    view sun;
    box casters;
    point_group groups[OCTAVES];
} cascade_plan;

static void add_cascade(const shadow_fitter *fitter, const light *source, const cascade_plan *plan,
                        int octave, float fineness, shadow_sections *fitted) {
    const view *lens = fitter->request->camera_view;
    const point_group *group = &plan->groups[octave];
    const float pixel =
        view_is_perspective(lens) ? sqrtf(2) * octave_start(octave) : view_pixel_size(lens, 1);
    // A wide sun gets texels for the penumbras of casters as far away as the picture is tall, and a half
    // more.
    const float penumbra = 1.5F * pixel * (float)lens->height * light_source_radius(source);
    const float wanted = 1 / max_float(pixel / small_picture_boost(fitter), penumbra / PENUMBRA_TEXELS);
    const float scale = affordable_scale(fitter, group, wanted * fineness);
    if (source->size > 0 && has_distant_caster(fitter, source, octave, group->count, scale)) {
        return;
    }
    // The rasterizer needs the view's centre near its pixels.
    const float stride = 2 * LARGEST_SECTION / scale;
    const vec3 middle = box_center(group->extent);
    const vec2 anchor = {floorf(middle.x / stride + 0.5F) * stride,
                         floorf(middle.y / stride + 0.5F) * stride};
    view sun = plan->sun;
    sun.eye = view_unproject(&sun, anchor, 0);
    shadow_section *section = &fitted->sections[fitted->count++];
    *section = frame_section(fitter, source, sun, shifted(group->extent, anchor),
                             shifted(plan->casters, anchor), scale);
    section->least_pixel = octave_start(octave);
    section->most_pixel = octave_start(octave + 1);
}

static shadow_sections fit_cascades(const shadow_fitter *fitter, const light *source, float fineness) {
    const view *lens = fitter->request->camera_view;
    cascade_plan plan = {
        .sun = view_along(PROJECTION_ORTHOGRAPHIC, lens->eye, source->direction, lens->forward)};
    plan.sun.near = -FLT_MAX;
    plan.casters = casters_seen_by(fitter->request, &plan.sun);
    for (int octave = 0; octave < OCTAVES; octave++) {
        plan.groups[octave].extent = box_empty();
    }
    for (const seen_point *point = fitter->seen.points;
         point != END_OF(fitter->seen.points, fitter->seen.count); point++) {
        const vec3 place = view_project(&plan.sun, point->position);
        point_group *nearer = &plan.groups[octave_of(point->pixel_size / CASCADE_OVERLAP)];
        point_group *farther = &plan.groups[octave_of(point->pixel_size * CASCADE_OVERLAP)];
        nearer->extent = box_include(nearer->extent, place);
        farther->extent = box_include(farther->extent, place);
        plan.groups[octave_of(point->pixel_size)].count++;
    }
    shadow_sections fitted = {0};
    for (int octave = 0; octave < OCTAVES && fitted.count < MAX_SECTIONS; octave++) {
        if (is_worth_a_section(fitter, &plan.groups[octave])) {
            add_cascade(fitter, source, &plan, octave, fineness, &fitted);
        }
    }
    return fitted;
}

// The points that one face of a point or spot light sees, and how many call for each octave of scale.
typedef struct face_plan {
    view eye;
    point_group group;
    size_t wanting[OCTAVES];
} face_plan;

static void plan_face(const shadow_fitter *fitter, const light *source, vec3 forward, float reach,
                      face_plan *face) {
    *face = (face_plan){
        view_along(PROJECTION_PERSPECTIVE, source->position, forward, vec3_perpendicular(forward)),
        .group.extent = box_empty()};
    const float boost = small_picture_boost(fitter);
    for (size_t i = 0; i < fitter->seen.count; i++) {
        const seen_point *point = &fitter->seen.points[i];
        const vec3 place = view_project(&face->eye, point->position);
        if (place.z > 0 && fabsf(place.x) <= reach && fabsf(place.y) <= reach &&
            !(light_has_range(source) &&
              vec3_length(vec3_subtract(point->position, source->position)) > source->range)) {
            face->group.extent = box_include(face->group.extent, place);
            face->group.count++;
            // A wide light gets texels for the penumbras of casters a third of the way from it.
            const float for_penumbra = PENUMBRA_TEXELS * place.z / max_float(source->size, FLT_MIN);
            face->wanting[octave_of(min_float(boost * place.z / point->pixel_size, for_penumbra))]++;
        }
    }
}

static float median_scale(const face_plan *face) {
    int octave = 0;
    for (size_t passed = face->wanting[0]; 2 * passed < face->group.count;) {
        passed += face->wanting[++octave];
    }
    return sqrtf(2) * octave_start(octave);
}

static shadow_sections fit_local(const shadow_fitter *fitter, const light *source, float fineness) {
    const bool single = source->type == LIGHT_SPOT && source->outer_angle <= WIDEST_SINGLE_SPOT;
    const float reach = single ? (float)tan_degrees(source->outer_angle) : 1;
    const box everywhere = {vec3_splat(-0x1p20F), vec3_splat(0x1p20F)};
    shadow_sections fitted = {0};
    for (int side = 0; side < (single ? 1 : CUBE_FACES); side++) {
        const float sign = side % 2 ? -1 : 1;
        const vec3 axis = {side / 2 == 0 ? sign : 0, side / 2 == 1 ? sign : 0, side / 2 == 2 ? sign : 0};
        face_plan face;
        plan_face(fitter, source, single ? source->direction : axis, reach, &face);
        if (!is_worth_a_section(fitter, &face.group)) {
            continue;
        }
        // The rasterizer needs the view's centre near its pixels.
        const float finest = (float)(TSR_MAX_IMAGE_SIDE - LARGEST_SECTION) / reach;
        const float scale =
            affordable_scale(fitter, &face.group, fineness * min_float(median_scale(&face), finest));
        face.eye.near = 0x1p-16F * power_of_two_above(face.group.extent.low.z);
        fitted.sections[fitted.count++] =
            frame_section(fitter, source, face.eye, face.group.extent, everywhere, scale);
    }
    return fitted;
}

shadow_sections shadow_fit(const shadow_fitter *fitter, const light *source, float fineness) {
    if (source->shadows != SHADOWS_MAP || !light_shines(source)) {
        return (shadow_sections){0};
    }
    return source->type == LIGHT_DIRECTIONAL ? fit_cascades(fitter, source, fineness)
                                             : fit_local(fitter, source, fineness);
}
