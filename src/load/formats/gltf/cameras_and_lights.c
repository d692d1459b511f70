// glTF's cameras, and the lights of KHR_lights_punctual. Both look along their node's -Z and ignore its
// scale.
#include "load/formats/gltf/reader.h"

static float degrees_of(float radians) {
    return (float)((double)radians * 180 / PI);
}

static vec3 forward_of(const gltf_node *node) {
    return vec3_normalize_or(vec3_scale(node->model_from_node.z, -1), (vec3){0, 0, -1});
}

// Its own name, or else its node's.
static const char *name_of(const gltf_object *thing, const gltf_object *holder) {
    return gltf_keep_name(gltf_has(thing, "name") ? thing : holder);
}

static bool place_camera(model_draft *draft, const gltf_object *holder, gltf_node *node) {
    const gltf_object given = gltf_follow(holder, "camera", "cameras");
    const bool orthographic = GLTF_CHOICE(&given, "type", "perspective", "orthographic") == 1;
    const gltf_object lens = gltf_member(&given, orthographic ? "orthographic" : "perspective");
    const vec3 forward = forward_of(node);
    const vec3 up = vec3_cross(vec3_cross(forward, node->model_from_node.y), forward);
    const camera view = {.name = name_of(&given, holder),
                         .projection = orthographic ? PROJECTION_ORTHOGRAPHIC : PROJECTION_PERSPECTIVE,
                         .position = node->model_from_node.origin,
                         .forward = forward,
                         .up = vec3_normalize_or(up, vec3_perpendicular(forward)),
                         .fov = degrees_of(clamp_float(gltf_number(&lens, "yfov", 0), 0, 4)),
                         .height = 2 * fabsf(gltf_number(&lens, "ymag", 0))};
    if (orthographic ? view.height == 0 || !isfinite(view.height) : view.fov <= 0 || view.fov >= 180) {
        return GLTF_FAIL(&lens, "needs %s",
                         orthographic ? "a 'ymag' other than 0" : "a 'yfov' between 0 and pi");
    }
    node->camera = draft->cameras.count;
    return gltf_ok(holder) && ARRAY_PUSH(draft->cameras, view, draft->error);
}

static bool place_light(model_draft *draft, const gltf_object *holder, const gltf_object *link,
                        gltf_node *node) {
    const gltf_object all = gltf_extension(&holder->document->root, "KHR_lights_punctual");
    const size_t index = gltf_size(link, "light", 0);
    if (!gltf_require(link, "light") || index >= gltf_count(&all, "lights")) {
        return GLTF_FAIL(link, "'light' points to lights[%zu], but the file has %zu", index,
                         gltf_count(&all, "lights"));
    }
    const gltf_object given = gltf_item(&all, "lights", index);
    const gltf_object spot = gltf_member(&given, "spot");
    const float outer = clamp_float(gltf_number(&spot, "outerConeAngle", PI_F / 4), 1e-4F, PI_F / 2);
    const light source = {.name = name_of(&given, holder),
                          .type = (light_type)GLTF_CHOICE(&given, "type", "directional", "point", "spot"),
                          .color = vec3_max(gltf_vec3(&given, "color", vec3_splat(1)), vec3_splat(0)),
                          .intensity = max_float(gltf_number(&given, "intensity", 1), 0),
                          .position = node->model_from_node.origin,
                          .direction = forward_of(node),
                          .range = max_float(gltf_number(&given, "range", 0), 0),
                          .inner_angle =
                              degrees_of(clamp_float(gltf_number(&spot, "innerConeAngle", 0), 0, outer)),
                          .outer_angle = degrees_of(outer),
                          .shadows = SHADOWS_MAP};
    node->light = draft->lights.count;
    return gltf_require(&given, "type") && ARRAY_PUSH(draft->lights, source, draft->error);
}

bool gltf_place_cameras_and_lights(gltf_reader *reader) {
    bool done = true;
    for (size_t i = 0; done && i < reader->node_count; i++) {
        gltf_node *node = &reader->nodes[i];
        const gltf_object holder = gltf_item(&reader->document.root, "nodes", i);
        const gltf_object link = gltf_extension(&holder, "KHR_lights_punctual");
        done = !node->in_scene ||
               ((!gltf_has(&holder, "camera") || place_camera(reader->draft, &holder, node)) &&
                (!link.json || node->hidden || place_light(reader->draft, &holder, &link, node)));
    }
    return done;
}
