// Nodes whose translations put a model far from the origin. They are read again as doubles, and the model's
// own origin is taken out of whichever of them hold it.
#include "base/bulk.h"
#include "load/formats/gltf/reader.h"

typedef struct exact_node {
    dvec3 translation;
    dvec3 origin; // what its children's translations are now measured from
    bool is_moved;
} exact_node;

static dvec3 exact_translation(const gltf_reader *reader, size_t index) {
    const gltf_object given = gltf_item(&reader->document.root, "nodes", index);
    const bool has_matrix = gltf_has(&given, "matrix");
    const json_t *list = json_object_get(given.json, has_matrix ? "matrix" : "translation");
    const size_t first = has_matrix ? 12 : 0;
    return (dvec3){json_real_value(json_array_get(list, first)),
                   json_real_value(json_array_get(list, first + 1)),
                   json_real_value(json_array_get(list, first + 2))};
}

static dvec3 find_origin(const gltf_reader *reader) {
    box places = box_empty();
    for (size_t i = 0; i < reader->node_count; i++) {
        const gltf_node *node = &reader->nodes[i];
        places = node->in_scene && node->mesh != GLTF_NONE ? box_include(places, node->model_from_node.origin)
                                                           : places;
    }
    const bool is_far =
        !box_is_empty(places) && is_far_from_origin(box_center(places), vec3_length(box_size(places)));
    return dvec3_from(is_far ? box_center(places) : vec3_splat(0));
}

// A node that only groups others, and is itself far from the model, hands the origin down to them.
static void move_node(const gltf_reader *reader, size_t index, dvec3 parent_origin, exact_node *exact) {
    const gltf_node *node = &reader->nodes[index];
    const gltf_object given = gltf_item(&reader->document.root, "nodes", index);
    exact->translation = dvec3_subtract(exact_translation(reader, index), parent_origin);
    exact->is_moved = !dvec3_is_zero(parent_origin);
    if (exact->is_moved && node->mesh == GLTF_NONE && !gltf_has(&given, "camera") &&
        !gltf_has(&given, "extensions") && is_far_from_origin(dvec3_rounded(exact->translation), 0)) {
        const affine inverse = affine_inverse(node->parent_from_node);
        exact->origin = affine_ddirection(&inverse, dvec3_scale(exact->translation, -1));
        exact->translation =
            dvec3_add(exact->translation, affine_ddirection(&node->parent_from_node, exact->origin));
    }
}

// Keys are floats, and would put such a node back where it was. A skin's matrices count on its joints'
// places.
static bool moves_animated_node(const gltf_reader *reader, const exact_node *exact) {
    const gltf_object *root = &reader->document.root;
    bool found = false;
    for (size_t clip = 0; clip < gltf_count(root, "animations"); clip++) {
        const gltf_object animation = gltf_item(root, "animations", clip);
        for (size_t i = 0; i < gltf_count(&animation, "channels"); i++) {
            const gltf_object channel = gltf_item(&animation, "channels", i);
            const gltf_object target = gltf_member(&channel, "target");
            const size_t index = gltf_index(&target, "node", "nodes");
            found |= index == GLTF_NONE || exact[index].is_moved;
        }
    }
    for (size_t skin = 0; skin < gltf_count(root, "skins"); skin++) {
        const gltf_object given = gltf_item(root, "skins", skin);
        for (size_t i = 0; i < gltf_count(&given, "joints"); i++) {
            const size_t index = gltf_index_at(&given, "joints", i, "nodes");
            found |= index == GLTF_NONE || !dvec3_is_zero(exact[index].origin);
        }
    }
    return found;
}

bool gltf_recenter(gltf_reader *reader) {
    const dvec3 origin = find_origin(reader);
    if (dvec3_is_zero(origin)) {
        return true;
    }
    exact_node *exact =
        ARENA_NEW(&reader->draft->scratch, exact_node, reader->node_count, reader->draft->error);
    for (size_t i = 0; exact && i < reader->node_count; i++) {
        const size_t index = reader->node_order[i];
        const size_t parent = reader->nodes[index].parent;
        move_node(reader, index, parent == GLTF_NONE ? origin : exact[parent].origin, &exact[index]);
    }
    if (!exact || moves_animated_node(reader, exact)) {
        return exact != NULL;
    }
    for (size_t i = 0; i < reader->node_count; i++) {
        gltf_node *node = &reader->nodes[reader->node_order[i]];
        node->translation = node->parent_from_node.origin =
            dvec3_rounded(exact[reader->node_order[i]].translation);
        node->model_from_node =
            node->parent == GLTF_NONE
                ? node->parent_from_node
                : affine_compose(reader->nodes[node->parent].model_from_node, node->parent_from_node);
    }
    reader->draft->space.origin = origin;
    return true;
}
