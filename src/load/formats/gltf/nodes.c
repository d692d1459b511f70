// glTF's node hierarchy, the choice of a scene, and the placing of meshes in it.
#include "load/formats/gltf/pointer_path.h"
#include "load/formats/gltf/reader.h"

static gltf_object node_at(const gltf_reader *reader, size_t index) {
    return gltf_item(&reader->document.root, "nodes", index);
}

static void read_transform(const gltf_object *given, gltf_node *node) {
    float m[16] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};
    float rotation[] = {0, 0, 0, 1};
    gltf_numbers(given, "matrix", m, COUNT_OF(m));
    gltf_numbers(given, "rotation", rotation, COUNT_OF(rotation));
    node->translation = gltf_vec3(given, "translation", vec3_splat(0));
    node->rotation = (vec4){rotation[0], rotation[1], rotation[2], rotation[3]};
    node->scale = gltf_vec3(given, "scale", vec3_splat(1));
    node->parent_from_node = gltf_has(given, "matrix")
                                 ? gltf_affine(m)
                                 : affine_from_parts(node->translation, node->rotation, node->scale);
    if (fabsf(m[3]) + fabsf(m[7]) + fabsf(m[11]) + fabsf(m[15] - 1) > 1e-3F) {
        gltf_error(given, "the last row of 'matrix', which is listed by columns, should be 0, 0, 0, 1");
    }
}

static bool read_node(gltf_reader *reader, size_t index) {
    const gltf_object given = node_at(reader, index);
    gltf_node *node = &reader->nodes[index];
    node->mesh = gltf_index(&given, "mesh", "meshes");
    read_transform(&given, node);
    const gltf_object visibility = gltf_extension(&given, "KHR_node_visibility");
    node->visible = !gltf_has(&visibility, "visible") || gltf_flag(&visibility, "visible");
    for (size_t i = 0; i < gltf_count(&given, "children"); i++) {
        const size_t child = gltf_index_at(&given, "children", i, "nodes");
        if (child == GLTF_NONE) {
            return false;
        }
        if (reader->nodes[child].parent != GLTF_NONE) {
            return GLTF_FAIL(&given,
                             "its child nodes[%zu] already has a parent, nodes[%zu]; nodes must form a tree, "
                             "with no cycle",
                             child, reader->nodes[child].parent);
        }
        reader->nodes[child].parent = index;
    }
    return gltf_ok(&given);
}

// A node that no root leads to has a cycle above it, and enough steps upward end on that cycle.
static bool report_cycle(const gltf_reader *reader, size_t ordered) {
    for (size_t i = 0; i < ordered; i++) {
        reader->nodes[reader->node_order[i]].parent = GLTF_NONE;
    }
    size_t index = 0;
    while (reader->nodes[index].parent == GLTF_NONE) {
        index++;
    }
    for (size_t step = 0; step < reader->node_count; step++) {
        index = reader->nodes[index].parent;
    }
    const gltf_object given = node_at(reader, index);
    return GLTF_FAIL(&given, "is its own ancestor: the nodes form a cycle");
}

// Breadth first, so that a deep hierarchy needs no stack.
static bool order_nodes(const gltf_reader *reader) {
    size_t ordered = 0;
    for (size_t i = 0; i < reader->node_count; i++) {
        if (reader->nodes[i].parent == GLTF_NONE) {
            reader->node_order[ordered++] = i;
        }
    }
    for (size_t visited = 0; visited < ordered; visited++) {
        const gltf_object given = node_at(reader, reader->node_order[visited]);
        for (size_t i = 0; i < gltf_count(&given, "children"); i++) {
            reader->node_order[ordered++] = gltf_index_at(&given, "children", i, "nodes");
        }
    }
    return ordered == reader->node_count || report_cycle(reader, ordered);
}

// A file without scenes shows all of its nodes.
static bool mark_scene_roots(const gltf_reader *reader) {
    const gltf_object *root = &reader->document.root;
    const int wanted = reader->draft->options.scene;
    const size_t scene_count = gltf_count(root, "scenes");
    if (wanted >= 0 && (size_t)wanted >= scene_count) {
        return GLTF_FAIL(root, "has no scene %d: it has %zu, counted from 0", wanted, scene_count);
    }
    const size_t usual = gltf_has(root, "scene") ? gltf_index(root, "scene", "scenes") : 0;
    const gltf_object scene = gltf_item(root, "scenes", wanted >= 0 ? (size_t)wanted : usual);
    for (size_t i = 0; i < gltf_count(&scene, "nodes"); i++) {
        const size_t index = gltf_index_at(&scene, "nodes", i, "nodes");
        if (index != GLTF_NONE) {
            reader->nodes[index].in_scene = true;
        }
    }
    for (size_t i = 0; scene_count == 0 && i < reader->node_count; i++) {
        reader->nodes[i].in_scene = true;
    }
    return gltf_ok(root);
}

static bool mark_toggling_nodes(const gltf_reader *reader) {
    const gltf_object *root = &reader->document.root;
    for (size_t clip = 0; clip < gltf_count(root, "animations"); clip++) {
        const gltf_object animation = gltf_item(root, "animations", clip);
        for (size_t i = 0; i < gltf_count(&animation, "channels"); i++) {
            const gltf_object channel = gltf_item(&animation, "channels", i);
            const gltf_object target = gltf_member(&channel, "target");
            const gltf_object link = gltf_extension(&target, GLTF_POINTER);
            size_t index = 0;
            const char *path = gltf_pointer_index(gltf_text(&link, "pointer"), "/nodes/", &index);
            if (path && index < reader->node_count && strcmp(path, GLTF_VISIBLE_PATH) == 0) {
                reader->nodes[index].toggles = true;
            }
        }
    }
    return gltf_ok(root);
}

static bool check_finite(const gltf_reader *reader, size_t index, affine transform) {
    if (vec3_is_finite(transform.x) && vec3_is_finite(transform.y) && vec3_is_finite(transform.z) &&
        vec3_is_finite(transform.origin)) {
        return true;
    }
    const gltf_object given = node_at(reader, index);
    return GLTF_FAIL(&given, "its transform, with those above it, is not finite");
}

static bool inherit(const gltf_reader *reader, size_t index) {
    gltf_node *node = &reader->nodes[index];
    node->model_from_node = node->parent_from_node;
    node->hidden = !node->visible && !node->toggles;
    if (node->parent != GLTF_NONE) {
        const gltf_node *parent = &reader->nodes[node->parent];
        node->model_from_node = affine_compose(parent->model_from_node, node->parent_from_node);
        node->in_scene |= parent->in_scene;
        node->hidden |= parent->hidden;
    }
    return check_finite(reader, index, node->model_from_node);
}

bool gltf_read_nodes(gltf_reader *reader) {
    model_draft *draft = reader->draft;
    const size_t count = reader->node_count = gltf_count(&reader->document.root, "nodes");
    reader->nodes = ARENA_NEW(&draft->scratch, gltf_node, count, draft->error);
    reader->node_order = ARENA_NEW(&draft->scratch, size_t, count, draft->error);
    bool done = reader->nodes && reader->node_order;
    for (size_t i = 0; done && i < count; i++) {
        reader->nodes[i] = (gltf_node){.parent = GLTF_NONE, .light = GLTF_NONE, .camera = GLTF_NONE};
    }
    for (size_t i = 0; done && i < count; i++) {
        done = read_node(reader, i);
    }
    done = done && order_nodes(reader) && mark_scene_roots(reader) && mark_toggling_nodes(reader);
    for (size_t i = 0; done && i < count; i++) {
        done = inherit(reader, reader->node_order[i]);
    }
    return done && gltf_recenter(reader);
}

static bool place_mesh(const gltf_reader *reader, size_t index, affine model_from_mesh) {
    const gltf_mesh *shown = &reader->meshes[reader->nodes[index].mesh];
    const size_t first = reader->draft->parts.count;
    bool done = check_finite(reader, index, model_from_mesh);
    for (size_t i = 0; done && i < shown->primitive_count; i++) {
        const gltf_primitive *primitive = &shown->primitives[i];
        done = !primitive->geometry->shape ||
               draft_add_part(reader->draft, primitive->geometry->shape, primitive->surface, model_from_mesh);
    }
    const gltf_object given = gltf_item(&reader->document.root, "nodes", index);
    const char *name = gltf_keep_name(&given);
    for (size_t i = first; name && i < reader->draft->parts.count; i++) {
        reader->draft->parts.items[i].name = name;
    }
    return done && gltf_ok(&given);
}

// EXT_mesh_gpu_instancing. A node without it has one instance, at the identity.
static bool place_instances(const gltf_reader *reader, size_t index) {
    static const char *const KEYS[] = {"TRANSLATION", "ROTATION", "SCALE"};
    const gltf_object given = node_at(reader, index);
    const gltf_object extension = gltf_extension(&given, "EXT_mesh_gpu_instancing");
    const gltf_object attributes = gltf_member(&extension, "attributes");
    gltf_accessor accessors[COUNT_OF(KEYS)];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
        if (!gltf_accessor_open(&attributes, KEYS[i], i == 1 ? GLTF_VEC4 : GLTF_VEC3, &accessors[i])) {
            return false;
        }
        if (count > 0 && accessors[i].count > 0 && accessors[i].count != count) {
            return GLTF_FAIL(&attributes, "'%s' has %zu instances, but the others %zu", KEYS[i],
                             accessors[i].count, count);
        }
        count = count > 0 ? count : accessors[i].count;
    }
    const affine model_from_node = reader->nodes[index].model_from_node;
    bool done = count > 0 || place_mesh(reader, index, model_from_node);
    for (size_t instance = 0; done && instance < count; instance++) {
        float parts[COUNT_OF(KEYS)][4] = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
        for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
            if (accessors[i].count > 0 &&
                !gltf_accessor_floats(&accessors[i], instance, 1, parts[i], 4, reader->draft->error)) {
                return FAIL_WITHIN(reader->draft->error, "%s: ", reader->draft->path);
            }
        }
        const affine node_from_mesh =
            affine_from_parts((vec3){parts[0][0], parts[0][1], parts[0][2]},
                              (vec4){parts[1][0], parts[1][1], parts[1][2], parts[1][3]},
                              (vec3){parts[2][0], parts[2][1], parts[2][2]});
        done = place_mesh(reader, index, affine_compose(model_from_node, node_from_mesh));
    }
    return done;
}

bool gltf_place_meshes(gltf_reader *reader) {
    for (size_t i = 0; i < reader->node_count; i++) {
        gltf_node *node = &reader->nodes[i];
        node->first_part = reader->draft->parts.count;
        if (node->in_scene && !node->hidden && node->mesh != GLTF_NONE && !place_instances(reader, i)) {
            return false;
        }
        node->part_count = reader->draft->parts.count - node->first_part;
    }
    return true;
}
