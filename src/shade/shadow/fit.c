#include "shade/shadow/fit.h"

#include "shade/shadow/polytope.h"

enum {
    LARGEST_SECTION = 4096, // texels a side
    SMALLEST_PICTURE = 512, // smaller pictures get the maps of one this tall
};
static const float TEXELS_A_PIXEL = 1.06F; // halfway through a cascade, by ratio of depths
static const float CASCADE_RATIO = 2; // of its far depth to its near one, while there are enough cascades
static const float CASCADE_OVERLAP = 0.1F;
static const float WIDEST_SINGLE_SPOT = 65; // degrees from the axis; a wider one gets a cube

static box world_bounds(const drawable *object) {
    return affine_box(object->world_from_object, object->mesh->bounds);
}

static bool is_plane_or_box(const mesh *shape) {
    const vec3 size = box_size(shape->bounds);
    if (size.x == 0 || size.y == 0 || size.z == 0) {
        return true;
    }
    // Twelve triangles that each lie in a side of the bounds.
    for (uint32_t triangle = 0; triangle < 12 && shape->primitive_count == 12; triangle++) {
        box side = box_empty();
        for (uint32_t corner = 0; corner < 3; corner++) {
            side = box_include(side, shape->positions[shape->indices[triangle * 3 + corner]]);
        }
        const vec3 span = box_size(side);
        const int flat_axes = (span.x == 0) + (span.y == 0) + (span.z == 0);
        if (flat_axes != 1 || (span.x == size.x) + (span.y == size.y) + (span.z == size.z) != 2) {
            return false;
        }
    }
    return shape->primitive_count == 12;
}

static bool is_inside(const drawable *object, vec3 point) {
    const vec3 local = affine_point(affine_inverse(object->world_from_object), point);
    const box bounds = object->mesh->bounds;
    return vec3_largest(vec3_max(vec3_subtract(bounds.low, local), vec3_subtract(local, bounds.high))) < 0;
}

shadow_fitter shadow_fitter_of(const view *camera_view, box moving, const drawable *drawables, size_t count) {
    shadow_fitter fitter = {camera_view, drawables, count, NULL, box_empty(), box_empty(), moving};
    float largest = 0;
    for (const drawable *object = drawables; object != END_OF(drawables, count); object++) {
        const float size = vec3_length(box_size(world_bounds(object)));
        if (!object->is_sprite && size > largest && is_plane_or_box(object->mesh) &&
            object->material->alpha == ALPHA_OPAQUE && affine_determinant(object->world_from_object) != 0 &&
            !is_inside(object, camera_view->eye)) {
            fitter.floor = object;
            largest = size;
        }
    }
    for (const drawable *object = drawables; object != END_OF(drawables, count); object++) {
        if (!object->is_sprite) {
            const box bounds = instance_moves(object->source) ? moving : world_bounds(object);
            fitter.all = box_union(fitter.all, bounds);
            fitter.others = object == fitter.floor ? fitter.others : box_union(fitter.others, bounds);
        }
    }
    return fitter;
}

// How much finer than the picture the maps are.
static float small_picture_boost(const shadow_fitter *fitter) {
    return max_float(1, (float)SMALLEST_PICTURE / (float)fitter->camera_view->height);
}

// Gives a unit-scale view pixels that cover `extent`, at `scale` or as near as the largest section allows.
static shadow_section frame_section(view eye, box extent, float scale) {
    const vec3 size = box_size(extent);
    if (!view_is_perspective(&eye)) {
        eye.eye = view_unproject(&eye, (vec2){extent.low.x, extent.low.y}, 0);
        extent = (box){{0, 0, extent.low.z}, {size.x, size.y, extent.high.z}};
    }
    eye.scale = min_float(scale, (LARGEST_SECTION - 2 * SECTION_MARGIN - 2) / max_float(size.x, size.y));
    eye.center = (vec2){SECTION_MARGIN - floorf(extent.low.x * eye.scale),
                        SECTION_MARGIN - floorf(extent.low.y * eye.scale)};
    eye.width = floor_to_int(eye.center.x + extent.high.x * eye.scale) + 1 + SECTION_MARGIN;
    eye.height = floor_to_int(eye.center.y + extent.high.y * eye.scale) + 1 + SECTION_MARGIN;
    return (shadow_section){
        .view = eye, .face = -1, .fade_in = {-FLT_MAX, -FLT_MAX}, .fade_out = {FLT_MAX, FLT_MAX}};
}

static box widened(box extent, float by) {
    return (box){vec3_subtract(extent.low, (vec3){by, by, 0}), vec3_add(extent.high, (vec3){by, by, 0})};
}

static box flat_overlap(box a, box b) {
    const box both = {vec3_max(a.low, b.low), vec3_min(a.high, b.high)};
    return both.low.x < both.high.x && both.low.y < both.high.y ? both : box_empty();
}

// The visible surfaces from camera depth `near` to `far` that lie in the sun's `shade`, as `eye` sees them.
static box shaded_receivers(const shadow_fitter *fitter, const polytope *shade, float near, float far,
                            const view *eye) {
    const view *lens = fitter->camera_view;
    polytope seen = *shade;
    polytope_cut_to_view(&seen, lens, (vec2){0, 0}, (vec2){(float)lens->width, (float)lens->height}, near);
    if (far < FLT_MAX) {
        polytope_cut(&seen, vec3_add_scaled(lens->eye, lens->forward, far), vec3_scale(lens->forward, -1));
    }
    box extent = box_empty();
    polytope region = seen;
    polytope_cut_to_box(&region, fitter->others, affine_identity());
    polytope_extend(&region, eye, &extent);
    if (fitter->floor) {
        polytope_cut_to_box(&seen, fitter->floor->mesh->bounds, fitter->floor->world_from_object);
        polytope_extend(&seen, eye, &extent);
    }
    return extent;
}

static box others_seen_by(const shadow_fitter *fitter, const view *eye) {
    box extent = box_empty();
    for (const drawable *object = fitter->drawables; object != END_OF(fitter->drawables, fitter->count);
         object++) {
        if (object != fitter->floor && !object->is_sprite) {
            const bool moves = instance_moves(object->source);
            const affine place = view_from_object(eye, moves ? affine_identity() : object->world_from_object);
            extent = box_union(extent, affine_box(place, moves ? fitter->moving : object->mesh->bounds));
        }
    }
    return extent;
}

static polytope shade_behind(const view *sun, box casters) {
    polytope shade = {0};
    polytope_cut_to_view(&shade, sun, (vec2){casters.low.x, casters.low.y},
                         (vec2){casters.high.x, casters.high.y}, casters.low.z);
    return shade;
}

// Of some turns about the light's direction, the one whose rectangle wastes least around what the camera
// sees.
static view tightest_sun(const shadow_fitter *fitter, vec3 direction) {
    enum { TURNS = 12 };
    const view *lens = fitter->camera_view;
    const view upright =
        view_along(PROJECTION_ORTHOGRAPHIC, box_center(fitter->others), direction, lens->forward);
    view best = upright;
    float least = FLT_MAX;
    for (int turn = 0; turn < TURNS; turn++) {
        const double angle = 90.0 * turn / TURNS;
        const vec3 up = vec3_add_scaled(vec3_scale(upright.down, -(float)cos_degrees(angle)), upright.right,
                                        (float)sin_degrees(angle));
        const view sun = view_along(PROJECTION_ORTHOGRAPHIC, upright.eye, direction, up);
        polytope seen = {0};
        polytope_cut_to_view(&seen, lens, (vec2){0, 0}, (vec2){(float)lens->width, (float)lens->height},
                             lens->near);
        polytope_cut_to_box(&seen, fitter->others, affine_identity());
        box extent = box_empty();
        polytope_extend(&seen, &sun, &extent);
        const float area = box_is_empty(extent) ? FLT_MAX : box_size(extent).x * box_size(extent).y;
        if (area < 0.9F * least) {
            best = sun;
            least = area;
        }
    }
    best.near = -FLT_MAX;
    return best;
}

static shadow_sections fit_cascades(const shadow_fitter *fitter, const light *source, float fineness) {
    const view *lens = fitter->camera_view;
    const view sun = tightest_sun(fitter, source->direction);
    const box casters = others_seen_by(fitter, &sun);
    const polytope umbra = shade_behind(&sun, casters);
    const float longest_shadow =
        max_float(shaded_receivers(fitter, &umbra, lens->near, FLT_MAX, &sun).high.z, casters.high.z) -
        casters.low.z;
    const float penumbra = longest_shadow * (float)tan_degrees((double)source->size / 2);
    const polytope shade = shade_behind(&sun, widened(casters, penumbra));

    shadow_sections fitted = {0};
    const box seen = shaded_receivers(fitter, &shade, lens->near, FLT_MAX, lens);
    if (box_is_empty(seen)) {
        return fitted;
    }
    // A camera among the objects may have some right before it, but few pixels are ever that near.
    const double depth_ratio =
        view_is_perspective(lens) ? seen.high.z / max_float(seen.low.z, seen.high.z / 100) : 1;
    const int count =
        clamp_int((int)ceil(portable_log2(depth_ratio) / portable_log2(CASCADE_RATIO)), 1, MAX_CASCADES);
    const float far_over_middle =
        min_float((float)portable_pow(depth_ratio, 0.5 / count), sqrtf(CASCADE_RATIO));
    const float density = TEXELS_A_PIXEL * far_over_middle * fineness * small_picture_boost(fitter);
    depth_range fade_in = {-FLT_MAX, -FLT_MAX};
    for (int i = 0; i < count; i++) {
        const float far = seen.high.z * (float)portable_pow(depth_ratio, (double)(i + 1 - count) / count);
        const depth_range fade_out =
            i < count - 1 ? (depth_range){far * (1 - CASCADE_OVERLAP), far} : (depth_range){FLT_MAX, FLT_MAX};
        const box receivers =
            shaded_receivers(fitter, &shade, max_float(fade_in.start, lens->near), fade_out.end, &sun);
        const box extent =
            box_is_empty(receivers) ? receivers : flat_overlap(widened(receivers, penumbra), casters);
        if (!box_is_empty(extent)) {
            shadow_section *section = &fitted.sections[fitted.count++];
            *section = frame_section(sun, extent, density / view_pixel_size(lens, far));
            section->caster_z = casters.low.z;
            section->fade_in = fade_in;
            section->fade_out = fade_out;
        }
        fade_in = fade_out;
    }
    return fitted;
}

// The texels that a point or spot light gets in all. One with a range gets no more than its size on the
// screen calls for.
static float texel_allowance(const shadow_fitter *fitter, const light *source, int faces) {
    const view *lens = fitter->camera_view;
    const float boost = small_picture_boost(fitter);
    const float side = 2 * (float)lens->height * boost;
    float allowance = side * side * (faces > 1 ? 2.0F : 1.0F);
    if (light_has_range(source)) {
        const float depth = vec3_dot(vec3_subtract(source->position, lens->eye), lens->forward);
        const float across = boost * source->range / view_pixel_size(lens, max_float(depth, source->range));
        allowance = min_float(allowance, 6 * across * across);
    }
    return allowance;
}

static view local_view(const shadow_fitter *fitter, const light *source, int face) {
    const float sign = face % 2 ? -1 : 1;
    const vec3 axis = {face / 2 == 0 ? sign : 0, face / 2 == 1 ? sign : 0, face / 2 == 2 ? sign : 0};
    const vec3 forward = face < 0 ? source->direction : axis;
    view eye = view_along(PROJECTION_PERSPECTIVE, source->position, forward, vec3_perpendicular(forward));
    eye.near = 1e-5F * vec3_length(box_size(box_include(fitter->others, source->position)));
    return eye;
}

static shadow_sections fit_local(const shadow_fitter *fitter, const light *source, float fineness) {
    const bool single = source->type == LIGHT_SPOT && source->outer_angle <= WIDEST_SINGLE_SPOT;
    const int faces = single ? 1 : CUBE_FACES;
    const float reach =
        (single ? (float)tan_degrees(source->outer_angle) : 1) + (source->size > 0 ? SOFT_OVERLAP : 0);
    const box receivers =
        fitter->floor && is_inside(fitter->floor, source->position) ? fitter->all : fitter->others;

    box extents[CUBE_FACES];
    float area = 0;
    for (int face = 0; face < faces; face++) {
        const view eye = local_view(fitter, source, single ? -1 : face);
        polytope region = {0};
        polytope_cut_to_view(&region, &eye, (vec2){-reach, -reach}, (vec2){reach, reach}, eye.near);
        polytope_cut_to_box(&region, receivers, affine_identity());
        if (light_has_range(source)) {
            polytope_cut(&region, vec3_add_scaled(eye.eye, eye.forward, source->range),
                         vec3_scale(eye.forward, -1));
        }
        extents[face] = box_empty();
        polytope_extend(&region, &eye, &extents[face]);
        extents[face] = flat_overlap(extents[face], (box){{-reach, -reach, 0}, {reach, reach, FLT_MAX}});
        area += box_is_empty(extents[face]) ? 0 : box_size(extents[face]).x * box_size(extents[face]).y;
    }
    // One scale for all faces, so that their seams do not show; the view's centre must stay near its pixels.
    const float finest = (float)(TSR_MAX_IMAGE_SIDE - 2 * SECTION_MARGIN) / reach;
    const float scale = fineness * min_float(sqrtf(texel_allowance(fitter, source, faces) / area), finest);
    shadow_sections fitted = {0};
    for (int face = 0; face < faces; face++) {
        if (!box_is_empty(extents[face])) {
            shadow_section *section = &fitted.sections[fitted.count++];
            *section = frame_section(local_view(fitter, source, single ? -1 : face), extents[face], scale);
            section->caster_z = extents[face].low.z;
            section->face = single ? -1 : face;
        }
    }
    return fitted;
}

shadow_sections shadow_fit(const shadow_fitter *fitter, const light *source, float fineness) {
    const view *lens = fitter->camera_view;
    const vec2 corner = {(float)lens->width, (float)lens->height};
    if (source->shadows != SHADOWS_MAP || !light_shines(source) || box_is_empty(fitter->others) ||
        (light_has_range(source) &&
         !view_sees_sphere(lens, (vec2){0, 0}, corner, source->position, source->range))) {
        return (shadow_sections){0};
    }
    return source->type == LIGHT_DIRECTIONAL ? fit_cascades(fitter, source, fineness)
                                             : fit_local(fitter, source, fineness);
}
