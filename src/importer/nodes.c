#include "importer/nodes.h"

#include "base/elementary.h"
#include "importer/report.h"

#include <assimp/cimport.h>
#include <string.h>

// An FBX file says which of its axes point right, up and to the front. Newer assimps turn the root
// themselves.
static struct aiMatrix4x4 root_transform(const imported_scene *scene) {
    static const char *const KEYS[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    struct aiMatrix4x4 transform = scene->mRootNode->mTransformation;
    if (!aiMatrix4IsIdentity(&transform)) {
        return transform;
    }
    float rows[4][4] = {[3][3] = 1};
    unsigned axes_seen = 0;
    for (int row = 0; row < 3; row++) {
        const unsigned axis =
            (unsigned)floor_to_int((float)metadata_or(scene->mMetaData, KEYS[row][0], row)) % 3;
        rows[row][axis] = metadata_or(scene->mMetaData, KEYS[row][1], 1) < 0 ? -1 : 1;
        axes_seen |= 1U << axis;
    }
    if (axes_seen == 7) {
        memcpy(&transform, rows, sizeof rows);
    }
    return transform;
}

// Blender hides each object by itself, whatever its FBX files say.
static bool is_hidden(const glb *file, const struct aiNode *node, bool parent_is_hidden) {
    if (!file->traits.is_fbx) {
        return parent_is_hidden || json_object_get(file->traits.hidden_nodes, node->mName.data);
    }
    const struct aiMetadata *data = node->mMetaData;
    return metadata_or(data, "Visibility", 1) == 0 || metadata_or(data, "Show", 1) == 0 ||
           (parent_is_hidden && !file->traits.is_from_blender &&
            metadata_or(data, "Visibility Inheritance", 1) != 0);
}

static json_t *add_mesh_holders(glb *file, const struct aiNode *node, bool hidden) {
    json_t *holders = json_array();
    for (unsigned i = 0; !hidden && i < node->mNumMeshes; i++) {
        json_array_append_new(
            holders,
            json_integer(glb_add(file, "nodes", json_pack("{sI}", "mesh", (json_int_t)node->mMeshes[i]))));
    }
    if (node->mNumMeshes > 0) {
        json_object_set_new_nocheck(file->mesh_holders, node->mName.data, json_copy(holders));
    }
    return holders;
}

// A hidden node stays, without its meshes, as it may be a joint.
static json_int_t add_node(glb *file, const struct aiNode *node, struct aiMatrix4x4 transform,
                           bool parent_is_hidden) {
    const bool hidden = is_hidden(file, node, parent_is_hidden);
    float columns[16];
    glb_matrix(&transform, columns);
    json_t *entry =
        json_pack("{so*so}", "name", json_string(node->mName.data), "matrix", glb_numbers(columns, 16));
    const json_int_t index = glb_add(file, "nodes", entry);
    if (!json_object_get(file->node_places, node->mName.data)) {
        json_object_set_new_nocheck(file->node_places, node->mName.data, json_integer(index));
    }
    json_t *children = add_mesh_holders(file, node, hidden);
    for (unsigned i = 0; i < node->mNumChildren; i++) {
        const struct aiNode *child = node->mChildren[i];
        json_array_append_new(children, json_integer(add_node(file, child, child->mTransformation, hidden)));
    }
    json_object_set_new(entry, "children", children);
    return index;
}

void glb_add_nodes(glb *file) {
    const json_int_t root = add_node(file, file->scene->mRootNode, root_transform(file->scene), false);
    bool shows_a_mesh = false;
    for (json_int_t i = 0; glb_entry(file, "nodes", i); i++) {
        shows_a_mesh |= json_object_get(glb_entry(file, "nodes", i), "mesh") != NULL;
    }
    if (!shows_a_mesh && json_object_size(file->mesh_holders) > 0) {
        importer_fail("all its meshes are hidden");
    }
    glb_add(file, "scenes", json_pack("{s[I]}", "nodes", root));
}
