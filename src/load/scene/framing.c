#include "load/scene/framing.h"

#include "load/scene/extent.h"
#include "load/scene/moving.h"

// The share of the picture's width or height that the subject fills.
#define FILL 0.88F

// The views to try, in order; the first suits all but flat things.
static const orbit views[] = {{35, 22}, {20, 52}, {65, 20}, {-35, 22}};

// From anywhere, a ball shows 0.5 of its area. From the first view, a level sheet shows 0.37.
#define LEAST_SHOWN 0.39

static const orbit view_into_room = {6, 4};

enum { SIDES = 4, SURVEYED_TRIANGLES = 1 << 16, SURVEYED_INSTANCES = 1 << 10 };

// Areas, as shares of the subject's diagonal squared.
typedef struct survey {
    box bounds;
    float diagonal;
    vec3 toward[COUNT_OF(views)];
    double total;
    double shown[COUNT_OF(views)];
    double walls[SIDES]; // against the bounds at +Z, +X, -Z and -X
} survey;

static box bounds_of(const instance *placed) {
    return affine_box(placed->world_from_object, placed->mesh->bounds);
}

static bool is_slab(box bounds) {
    const vec3 size = box_size(bounds);
    return size.y < 0.05F * min_float(size.x, size.z);
}

static bool is_floor_under(box slab, box rest) {
    const vec3 size = box_size(slab);
    const vec3 rest_size = box_size(rest);
    return is_slab(slab) && slab.high.y <= box_center(rest).y &&
           max_float(size.x, size.z) > 1.25F * max_float(rest_size.x, rest_size.z);
}

static void survey_triangle(survey *totals, const vec3 corners[3], double weight) {
    const float shrink = 1 / totals->diagonal;
    const vec3 normal = vec3_cross(vec3_scale(vec3_subtract(corners[1], corners[0]), shrink),
                                   vec3_scale(vec3_subtract(corners[2], corners[0]), shrink));
    totals->total += weight * (double)vec3_length(normal) / 2;
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        totals->shown[i] += weight * (double)fabsf(vec3_dot(normal, totals->toward[i])) / 2;
    }
    const vec3 low =
        vec3_subtract(vec3_min(corners[0], vec3_min(corners[1], corners[2])), totals->bounds.low);
    const vec3 high =
        vec3_subtract(vec3_max(corners[0], vec3_max(corners[1], corners[2])), totals->bounds.low);
    const vec3 size = box_size(totals->bounds);
    const bool against[SIDES] = {low.z > 0.95F * size.z, low.x > 0.95F * size.x, high.z < 0.05F * size.z,
                                 high.x < 0.05F * size.x};
    for (int side = 0; side < SIDES; side++) {
        totals->walls[side] += against[side] ? weight * (double)fabsf(side % 2 ? normal.x : normal.z) / 2 : 0;
    }
}

// Looks at an even sample of the triangles.
static void survey_subject(const subject *seen, survey *totals) {
    const size_t instance_step = seen->count / SURVEYED_INSTANCES + 1;
    const size_t allowance = SURVEYED_TRIANGLES / (seen->count / instance_step + 1);
    for (size_t i = 0; i < seen->count; i += instance_step) {
        const instance *placed = &seen->instances[i];
        const size_t count = mesh_triangle_count(placed->mesh);
        const size_t step = count / allowance + 1;
        for (size_t triangle = 0; triangle < count; triangle += step) {
            vec3 corners[3];
            for (int corner = 0; corner < 3; corner++) {
                corners[corner] =
                    affine_point(placed->world_from_object,
                                 placed->mesh->positions[placed->mesh->indices[3 * triangle + corner]]);
            }
            survey_triangle(totals, corners, (double)(step * instance_step));
        }
    }
}

// The one side that has no wall, or -1.
static int open_side(const survey *totals) {
    const vec3 size = vec3_scale(box_size(totals->bounds), 1 / totals->diagonal);
    int open = -1;
    int walled = 0;
    for (int side = 0; side < SIDES; side++) {
        const double whole = (double)(size.y * (side % 2 ? size.z : size.x));
        walled += totals->walls[side] > 0.7 * whole;
        open = totals->walls[side] < 0.25 * whole ? side : open;
    }
    return walled == SIDES - 1 ? open : -1;
}

static void choose_view(subject *seen, box bounds) {
    survey totals = {.bounds = bounds, .diagonal = seen->diagonal};
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        totals.toward[i] = orbit_direction(views[i]);
    }
    survey_subject(seen, &totals);

    const int side = open_side(&totals);
    seen->is_room = side >= 0;
    if (seen->is_room) {
        seen->view = (orbit){view_into_room.azimuth + 90.0F * (float)side, view_into_room.elevation};
        return;
    }
    size_t best = 0;
    for (size_t i = 1; totals.shown[0] < LEAST_SHOWN * totals.total && i < COUNT_OF(views); i++) {
        best = totals.shown[i] > totals.shown[best] ? i : best;
    }
    seen->view = views[best];
}

static void measure(subject *found) {
    found->bounds = extent_box(found->instances, found->count);
    const float diagonal = found->count > 0 ? vec3_length(box_size(found->bounds)) : 0;
    found->center = found->count > 0 ? box_center(found->bounds) : (vec3){0};
    found->diagonal = diagonal >= (float)SCENE_MIN_POSITIVE ? diagonal : 1;
}

static bool take_all_but_floors(arena *memory, const instance *all, size_t count, subject *found,
                                tsr_error *error) {
    instance *kept = ARENA_NEW(memory, instance, count, error);
    if (!kept) {
        return false;
    }
    box rest = box_empty();
    for (size_t i = 0; i < count; i++) {
        const box bounds = bounds_of(&all[i]);
        rest = is_slab(bounds) ? rest : box_union(rest, bounds);
    }
    *found = (subject){.instances = kept, .view = views[0]};
    for (size_t i = 0; i < count; i++) {
        if (box_is_empty(rest) || !is_floor_under(bounds_of(&all[i]), rest)) {
            kept[found->count++] = all[i];
        }
    }
    measure(found);
    return true;
}

bool framing_find_subject(loader *load, subject *found) {
    const instance *all;
    size_t count;
    if (!moving_sweep(load, &all, &count) ||
        !take_all_but_floors(&load->store.memory, all, count, found, load->error)) {
        return false;
    }
    load->moves.travel = all == load->instances.items ? box_empty() : extent_box(all, count);
    if (found->count > 0) {
        choose_view(found, found->bounds);
    }
    return true;
}

bool framing_subject_of_scene(arena *memory, const tsr_scene *scene, subject *found, tsr_error *error) {
    if (!box_is_empty(scene->viewpoint.travel)) {
        return framing_subject_of_box(memory, scene->viewpoint.subject, found, error);
    }
    size_t count = scene->instance_count;
    while (count > 1 && scene->instances[count - 1].material->shadow_only) { // the ground comes last
        count--;
    }
    return take_all_but_floors(memory, scene->instances, count, found, error);
}

bool framing_subject_of_box(arena *memory, box bounds, subject *found, tsr_error *error) {
    struct stand_in {
        vec3 corners[8];
        mesh shape;
        instance placed;
    } *made = ARENA_NEW(memory, struct stand_in, 1, error);
    if (!made) {
        return false;
    }
    for (int i = 0; i < 8; i++) {
        made->corners[i] = (vec3){i & 1 ? bounds.high.x : bounds.low.x, i & 2 ? bounds.high.y : bounds.low.y,
                                  i & 4 ? bounds.high.z : bounds.low.z};
    }
    made->shape =
        (mesh){.topology = MESH_POINTS, .vertex_count = 8, .positions = made->corners, .bounds = bounds};
    made->placed = (instance){.mesh = &made->shape, .world_from_object = affine_identity()};
    *found = (subject){.instances = &made->placed, .count = 1};
    measure(found);
    return true;
}

void framing_back_out_of(box bounds, camera *view) {
    if (!box_is_empty(bounds)) {
        const float ahead = vec3_dot(vec3_subtract(box_center(bounds), view->position), view->forward);
        const float shortfall = max_float(vec3_length(box_size(bounds)) - ahead, 0);
        view->position = vec3_add_scaled(view->position, view->forward, -shortfall);
    }
}

// How the subject lies between two opposite sides of the view, which lean out by `slope`.
typedef struct span {
    float middle;     // along the axis, from the origin
    float half_width; // of the view, level with the origin
} span;

static float reach(const subject *seen, vec3 origin, vec3 direction) {
    return seen->count ? extent_along(seen->instances, seen->count, origin, direction) : seen->diagonal;
}

static span measure_span(const subject *seen, const vec3 *target, vec3 axis, vec3 forward, float slope) {
    const vec3 origin = target ? *target : seen->center;
    const vec3 lean = vec3_scale(forward, -slope);
    const float ahead = reach(seen, origin, vec3_add(lean, axis));
    const float behind = reach(seen, origin, vec3_subtract(lean, axis));
    return target ? (span){0, max_float(ahead, behind)} : (span){(ahead - behind) / 2, (ahead + behind) / 2};
}

// How far the picture's middle is from the camera's axis, to the right and upward, as a slope or in scene
// units.
static vec2 lens_shift(const camera *view) {
    const calibration lens = view->lens;
    return camera_is_calibrated(view) ? (vec2){(float)((0.5 - lens.center_x) / lens.focal_x),
                                               (float)((lens.center_y - 0.5) / lens.focal_y)}
                                      : (vec2){0, 0};
}

// With a target on its axis, a shifted lens can count only on the nearer side of the picture.
static float usable_share(double center) {
    return max_float((float)(1 - fabs(2 * center - 1)), 0.1F);
}

void framing_fit(const subject *seen, float aspect, const vec3 *target, camera *view) {
    const vec3 origin = target ? *target : seen->center;
    const vec3 right = vec3_cross(view->forward, view->up);
    const bool perspective = view->projection == PROJECTION_PERSPECTIVE;
    float slope = perspective ? FILL * (float)tan_degrees((double)view->fov / 2) : 0;
    if (camera_is_calibrated(view)) {
        const vec2 usable = target
                                ? (vec2){usable_share(view->lens.center_x), usable_share(view->lens.center_y)}
                                : (vec2){1, 1};
        aspect = (float)(view->lens.focal_y / view->lens.focal_x) * usable.x / usable.y;
        slope *= usable.y;
    }
    // Without a target, shearing space along the line of sight makes the view symmetric again.
    const vec2 shift = target ? (vec2){0, 0} : lens_shift(view);
    const vec2 shear = perspective ? shift : (vec2){0, 0};
    const span across = measure_span(seen, target, vec3_add_scaled(right, view->forward, -shear.x),
                                     view->forward, slope * aspect);
    const span upward =
        measure_span(seen, target, vec3_add_scaled(view->up, view->forward, -shear.y), view->forward, slope);
    const float half_height =
        max_float(max_float(across.half_width / aspect, upward.half_width), seen->diagonal * 1e-3F);

    const float clear = reach(seen, origin, vec3_scale(view->forward, -1)) + 0.05F * seen->diagonal;
    const float distance = perspective ? max_float(half_height / slope, clear) : clear;
    const float shifted = perspective ? distance : 1;
    const vec3 aim = vec3_add_scaled(vec3_add_scaled(origin, right, across.middle - shift.x * shifted),
                                     view->up, upward.middle - shift.y * shifted);
    view->position = vec3_add_scaled(aim, view->forward, -distance);
    view->height = perspective ? 0 : 2 * half_height / FILL;
}
