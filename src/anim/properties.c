#include "anim/properties.h"

bool properties_pose_parts(arena *memory, const actor *player, posed_actor *posed, tsr_error *error) {
    const model_rig *rig = player->rig;
    material *materials = ARENA_NEW(memory, material, rig->material_count, error);
    bool *hidden = ARENA_NEW(memory, bool, rig->bones.node_count, error);
    if (!materials || !hidden) {
        return false;
    }
    for (uint32_t i = 0; i < rig->material_count; i++) {
        materials[i] = *rig->materials[i].loaded;
        drivers_apply(rig->materials[i].drivers, posed->properties, &materials[i]);
    }
    for (uint32_t i = 0; i < rig->bones.node_count; i++) {
        const uint32_t parent = rig->bones.nodes[i].parent;
        const uint32_t visibility = rig->node_drivers[i].visibility;
        hidden[i] =
            (parent != NO_NODE && hidden[parent]) || (visibility && posed->properties[visibility - 1] <= 0);
    }
    for (size_t i = 0; i < player->part_count; i++) {
        const rig_part *part = &rig->parts[i];
        posed->parts[i].material = part->material ? &materials[part->material - 1] : NULL;
        posed->parts[i].hidden = hidden[part->node];
    }
    posed->hidden = hidden;
    return true;
}

light properties_pose_light(const actor *player, const posed_actor *posed, uint32_t node, light source) {
    if (player->rig->property_count > 0) {
        drivers_apply(player->rig->node_drivers[node].light, posed->properties, &source);
        source.inner_angle = min_float(source.inner_angle, source.outer_angle);
        source.intensity = posed->hidden[node] ? 0 : source.intensity;
    }
    return source;
}

camera properties_pose_camera(const actor *player, const posed_actor *posed, uint32_t node, camera view) {
    const driver *drivers = player->rig->property_count > 0 ? player->rig->node_drivers[node].camera : NULL;
    if (drivers) {
        drivers_apply(drivers, posed->properties, &view);
        view.height /= max_float(vec3_length(posed->model_from_node[node].y),
                                 FLT_MIN); // the node's scale is not the camera's
    }
    return view;
}
