// glTF's nodes as a skeleton, and the ties from the model's parts, lights and cameras to it.
#include "load/formats/gltf/clips.h"
#include "load/formats/gltf/deformers.h"

// False if the matrix shears, which glTF forbids.
static bool take_apart(affine matrix, node_pose *pose) {
    const float handedness = affine_determinant(matrix) < 0 ? -1 : 1;
    *pose = (node_pose){matrix.origin,
                        quaternion_from_affine(matrix),
                        {vec3_length(matrix.x), vec3_length(matrix.y), handedness * vec3_length(matrix.z)}};
    const affine again = affine_from_pose(*pose);
    return vec3_length(vec3_subtract(again.y, matrix.y)) + vec3_length(vec3_subtract(again.z, matrix.z)) <=
           1e-3F * vec3_length(pose->scale);
}

static bool read_node(rig_reader *reader, uint32_t place) {
    const gltf_object *root = &reader->file->document.root;
    const size_t index = reader->file->node_order[place];
    const gltf_node *node = &reader->file->nodes[index];
    const gltf_object given = gltf_item(root, "nodes", index);
    const vec4 turn = node->rotation;
    skeleton_node *bone = &reader->nodes[place];
    reader->places[index].node = place;
    *bone = (skeleton_node){.name = gltf_rig_name(&given, index),
                            .parent = node->parent == GLTF_NONE ? NO_NODE : reader->places[node->parent].node,
                            .rest = {node->translation,
                                     quaternion_normalize((quaternion){turn.x, turn.y, turn.z, turn.w}),
                                     node->scale}};
    if (!bone->name) {
        return false;
    }
    const bool can_move = gltf_has(root, "animations") || gltf_has(root, "skins");
    return !gltf_has(&given, "matrix") || take_apart(node->parent_from_node, &bone->rest) || !can_move ||
           draft_warn(reader->file->draft, WARNING_UNSUPPORTED,
                      "the 'matrix' of %s shears, which is lost when the model is posed", given.place);
}

static uint32_t count_targets(const gltf_reader *file, const gltf_node *node) {
    size_t most = 0;
    for (size_t i = 0; node->part_count > 0 && i < file->meshes[node->mesh].primitive_count; i++) {
        const size_t count = gltf_count(&file->meshes[node->mesh].primitives[i].geometry->source, "targets");
        most = count > most ? count : most;
    }
    return (uint32_t)most;
}

// The names are not in the specification's schema, but it recommends this place for them.
static bool describe_weights(const rig_reader *reader, size_t index, float *weights, const char **names) {
    const model_draft *draft = reader->file->draft;
    const rig_place place = reader->places[index];
    const gltf_object node = gltf_item(&reader->file->document.root, "nodes", index);
    const gltf_object shown = gltf_follow(&node, "mesh", "meshes");
    const json_t *listed = json_object_get(json_object_get(shown.json, "extras"), "targetNames");
    gltf_numbers(gltf_has(&node, "weights") ? &node : &shown, "weights", weights, place.weight_count);
    for (uint32_t i = 0; i < place.weight_count; i++) {
        const char *name = json_string_value(json_array_get(listed, i));
        names[i] = name && name[0] ? arena_format(draft->memory, draft->error, "%s", name)
                                   : arena_format(draft->memory, draft->error, "%u", i);
        if (!names[i]) {
            return false;
        }
    }
    return gltf_ok(&node);
}

static bool read_weights(rig_reader *reader) {
    model_rig *rig = reader->rig;
    for (size_t i = 0; i < reader->file->node_count; i++) {
        reader->places[i].first_weight = rig->weight_count;
        reader->places[i].weight_count = count_targets(reader->file, &reader->file->nodes[i]);
        rig->weight_count += reader->places[i].weight_count;
        if (rig->weight_count > MODEL_MAX_PARTS) {
            return GLTF_FAIL(&reader->file->document.root, "has more morph weights than the limit of %d",
                             MODEL_MAX_PARTS);
        }
    }
    float *weights = gltf_rig_allocate(reader, rig->weight_count, sizeof *weights);
    const char **names = gltf_rig_allocate(reader, rig->weight_count, sizeof(const char *));
    rig->rest_weights = weights;
    rig->weight_names = names;
    bool done = weights && names;
    for (size_t i = 0; done && i < reader->file->node_count; i++) {
        const rig_place place = reader->places[i];
        done = place.weight_count == 0 ||
               describe_weights(reader, i, weights + place.first_weight, names + place.first_weight);
    }
    return done;
}

static bool tie_part(rig_reader *reader, const gltf_object *holder, gltf_geometry *geometry, rig_part *part) {
    if (!geometry->shape->sources) {
        part->skin = NULL;
        return true;
    }
    geometry->deformer = geometry->deformer ? geometry->deformer : gltf_read_deformer(reader, geometry);
    if (!geometry->deformer) {
        return false;
    }
    part->skin = geometry->deformer->influence_count > 0 ? part->skin : NULL;
    part->deformer = part->skin || geometry->deformer->target_count > 0 ? geometry->deformer : NULL;
    return !part->skin || geometry->deformer->joints_used <= part->skin->joint_count ||
           GLTF_FAIL(holder, "its skin has %u joints, but %s uses joint %u", part->skin->joint_count,
                     geometry->source.place, geometry->deformer->joints_used - 1);
}

static bool tie_parts(rig_reader *reader, size_t index, const rig_skin **skins, rig_part *parts) {
    const gltf_reader *file = reader->file;
    const gltf_node *node = &file->nodes[index];
    const gltf_object given = gltf_item(&file->document.root, "nodes", index);
    const size_t skin = gltf_index(&given, "skin", "skins");
    if (skin != GLTF_NONE && !skins[skin]) {
        const gltf_object described = gltf_follow(&given, "skin", "skins");
        skins[skin] = gltf_read_skin(reader, &described);
    }
    const bool instanced = gltf_extension(&given, "EXT_mesh_gpu_instancing").json != NULL;
    const gltf_mesh *shown = &file->meshes[node->mesh];
    bool done = gltf_ok(&given) && (skin == GLTF_NONE || skins[skin]);
    for (size_t part = node->first_part, turn = 0; done && part < node->first_part + node->part_count;
         turn++) {
        gltf_geometry *geometry = shown->primitives[turn % shown->primitive_count].geometry;
        if (geometry->shape) {
            const affine model_from_mesh = file->draft->parts.items[part].model_from_mesh;
            parts[part] =
                (rig_part){.node = reader->places[index].node,
                           .node_from_mesh = instanced ? affine_compose(affine_inverse(node->model_from_node),
                                                                        model_from_mesh)
                                                       : affine_identity(),
                           .skin = skin == GLTF_NONE ? NULL : skins[skin],
                           .first_weight = reader->places[index].first_weight};
            done = tie_part(reader, &given, geometry, &parts[part++]);
        }
    }
    return done;
}

static bool tie_contents(rig_reader *reader) {
    const gltf_reader *file = reader->file;
    model_draft *draft = file->draft;
    array_maker maker = {draft->memory, draft->error, false};
    const rig_skin **skins =
        MAKE_ARRAY(&maker, const rig_skin *, gltf_count(&file->document.root, "skins") + 1);
    rig_part *parts = MAKE_ARRAY(&maker, rig_part, draft->parts.count);
    uint32_t *lights = MAKE_ARRAY(&maker, uint32_t, draft->lights.count);
    uint32_t *cameras = MAKE_ARRAY(&maker, uint32_t, draft->cameras.count);
    bool done = !maker.failed;
    for (size_t i = 0; done && i < file->node_count; i++) {
        const gltf_node *node = &file->nodes[i];
        if (node->light != GLTF_NONE) {
            lights[node->light] = reader->places[i].node;
        }
        if (node->camera != GLTF_NONE) {
            cameras[node->camera] = reader->places[i].node;
        }
        done = node->part_count == 0 || tie_parts(reader, i, skins, parts);
    }
    reader->rig->parts = reader->parts = parts;
    reader->rig->light_nodes = lights;
    reader->rig->camera_nodes = cameras;
    return done;
}

bool gltf_read_rig(gltf_reader *file) {
    model_draft *draft = file->draft;
    const size_t accessor_count = gltf_count(&file->document.root, "accessors");
    rig_reader reader = {.file = file,
                         .rig = ARENA_NEW(draft->memory, model_rig, 1, draft->error),
                         .nodes = ARENA_NEW(draft->memory, skeleton_node, file->node_count, draft->error),
                         .places = ARENA_NEW(&draft->scratch, rig_place, file->node_count, draft->error),
                         .accessors = ARENA_NEW(&draft->scratch, const float *, accessor_count, draft->error),
                         .ordered = ARENA_NEW(&draft->scratch, bool, accessor_count, draft->error)};
    if (!reader.rig || !reader.nodes || !reader.places || !reader.accessors || !reader.ordered) {
        return false;
    }
    draft->rig = reader.rig;
    reader.rig->bones = (skeleton){reader.nodes, (uint32_t)file->node_count};
    for (uint32_t place = 0; place < file->node_count; place++) {
        if (!read_node(&reader, place)) {
            return false;
        }
    }
    return read_weights(&reader) && tie_contents(&reader) && gltf_read_clips(&reader);
}
