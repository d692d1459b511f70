#include "render/detail.h"

#include "mesh/displace.h"
#include "mesh/simplify.h"

static const float DISPLACEMENT_ERROR_PIXELS = 0.75F;

void detail_choose_level(const view *eye, drawable *object) {
    const instance *source = object->source;
    if (!source->levels) {
        return;
    }
    const affine *place = &source->world_from_object;
    const float stretch =
        max_float(vec3_length(place->x), max_float(vec3_length(place->y), vec3_length(place->z)));
    const float nearest = max_float(affine_box(view_from_object(eye, *place), source->mesh->bounds).low.z, 0);
    object->mesh =
        detail_chain_choose(source->levels, source->level_error * view_pixel_size(eye, nearest) / stretch);
}

// The side of a picture with square pixels, and the principal point in its middle, that holds the view's.
static int covering(float center, int side, float stretch) {
    return -floor_to_int(-2 * max_float(center, (float)side - center) / stretch);
}

bool detail_refine(const tsr_context *context, arena *memory, const view *eye, drawable *object,
                   tsr_error *error) {
    const displace_view lens = {.position = eye->eye,
                                .forward = eye->forward,
                                .up = vec3_scale(eye->down, -1),
                                .orthographic = !view_is_perspective(eye),
                                .pixel_size = view_pixel_size(eye, 1),
                                .width = covering(eye->center.x, eye->width, eye->stretch),
                                .height = covering(eye->center.y, eye->height, 1),
                                .tolerance = DISPLACEMENT_ERROR_PIXELS};
    const displaced_mesh *refined =
        mesh_displace_for_view(context, memory, object->source->displaced, &lens, error);
    if (!refined) {
        return false;
    }
    object->mesh = &refined->shape;
    object->parents = refined->parents;
    return true;
}
