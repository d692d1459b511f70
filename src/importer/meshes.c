#include "importer/meshes.h"

#include "importer/report.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { GL_POINTS = 0, GL_LINES = 1, GL_TRIANGLES = 4, UV_SETS = 2, SET_SIZE = 4 };

typedef struct aiMesh imported_mesh;

static void set_index(json_t *object, const char *key, json_int_t index) {
    json_object_set_new(object, key, json_integer(index));
}

// The vectors, less those of `base` if there is one. assimp marks a missing normal as NaN, and we as zero.
static json_int_t add_vectors(glb *file, const struct aiVector3D *vectors, const struct aiVector3D *base,
                              size_t count, bool are_normals) {
    struct aiVector3D *values = importer_allocate(count, sizeof *values);
    for (size_t i = 0; i < count; i++) {
        const struct aiVector3D from = base ? base[i] : values[i];
        const struct aiVector3D value = {vectors[i].x - from.x, vectors[i].y - from.y, vectors[i].z - from.z};
        values[i] = !are_normals || isfinite(value.x + value.y + value.z) ? value : values[i];
    }
    const json_int_t accessor = glb_add_floats(file, "VEC3", 3, &values->x, count);
    free(values);
    return accessor;
}

// assimp's v points up the image.
static json_int_t add_uvs(glb *file, const struct aiVector3D *uvs, size_t count) {
    float *values = importer_allocate(count, sizeof(float[2]));
    for (size_t i = 0; i < count; i++) {
        values[2 * i] = uvs[i].x;
        values[2 * i + 1] = 1 - uvs[i].y;
    }
    const json_int_t accessor = glb_add_floats(file, "VEC2", 2, values, count);
    free(values);
    return accessor;
}

static json_int_t add_indices(glb *file, const imported_mesh *source, unsigned corners) {
    uint32_t *indices = importer_allocate((size_t)source->mNumFaces * corners, sizeof *indices);
    size_t count = 0;
    for (unsigned face = 0; face < source->mNumFaces; face++) {
        for (unsigned i = 0; source->mFaces[face].mNumIndices == corners && i < corners; i++) {
            indices[count++] = source->mFaces[face].mIndices[i];
        }
    }
    const json_int_t accessor = glb_add_integers(file, "SCALAR", 1, indices, count);
    free(indices);
    return accessor;
}

static json_t *describe_attributes(glb *file, const imported_mesh *source) {
    const size_t count = source->mNumVertices;
    json_t *attributes =
        json_pack("{sI}", "POSITION", add_vectors(file, source->mVertices, NULL, count, false));
    if (source->mNormals) {
        set_index(attributes, "NORMAL", add_vectors(file, source->mNormals, NULL, count, true));
    }
    if (source->mColors[0]) {
        set_index(attributes, "COLOR_0", glb_add_floats(file, "VEC4", 4, &source->mColors[0]->r, count));
    }
    for (int set = 0; set < UV_SETS && source->mTextureCoords[set]; set++) {
        set_index(attributes, set == 0 ? "TEXCOORD_0" : "TEXCOORD_1",
                  add_uvs(file, source->mTextureCoords[set], count));
    }
    return attributes;
}

static json_t *describe_targets(glb *file, const imported_mesh *source) {
    json_t *targets = source->mNumAnimMeshes > 0 ? json_array() : NULL;
    for (unsigned i = 0; i < source->mNumAnimMeshes; i++) {
        const struct aiAnimMesh *shape = source->mAnimMeshes[i];
        const bool fits = shape->mNumVertices == source->mNumVertices;
        if (i > 0 && shape->mName.length > 0 &&
            strcmp(shape->mName.data, source->mAnimMeshes[i - 1]->mName.data) == 0) {
            importer_warn(
                "the blend shape '%s' has in-between shapes, which assimp does not animate correctly",
                shape->mName.data);
        }
        json_t *target = json_object();
        if (fits && shape->mVertices) {
            set_index(target, "POSITION",
                      add_vectors(file, shape->mVertices, source->mVertices, source->mNumVertices, false));
        }
        if (fits && shape->mNormals && source->mNormals) {
            set_index(target, "NORMAL",
                      add_vectors(file, shape->mNormals, source->mNormals, source->mNumVertices, true));
        }
        json_array_append_new(targets, target);
    }
    return targets;
}

// Adds each vertex's influences from number SET_SIZE * set on, and says whether any has more.
static bool add_influence_set(glb *file, const imported_mesh *source, unsigned set, json_t *attributes) {
    const size_t count = source->mNumVertices;
    unsigned *seen = importer_allocate(count, sizeof *seen);
    uint32_t *joints = importer_allocate(count, sizeof(uint32_t[SET_SIZE]));
    float *weights = importer_allocate(count, sizeof(float[SET_SIZE]));
    bool more = false;
    for (unsigned bone = 0; bone < source->mNumBones; bone++) {
        for (unsigned i = 0; i < source->mBones[bone]->mNumWeights; i++) {
            const struct aiVertexWeight given = source->mBones[bone]->mWeights[i];
            const unsigned place = seen[given.mVertexId]++;
            more |= place / SET_SIZE > set;
            if (place / SET_SIZE == set) {
                joints[SET_SIZE * (size_t)given.mVertexId + place % SET_SIZE] = bone;
                weights[SET_SIZE * (size_t)given.mVertexId + place % SET_SIZE] = given.mWeight;
            }
        }
    }
    char key[32];
    snprintf(key, sizeof key, "JOINTS_%u", set);
    set_index(attributes, key, glb_add_integers(file, "VEC4", SET_SIZE, joints, count));
    snprintf(key, sizeof key, "WEIGHTS_%u", set);
    set_index(attributes, key, glb_add_floats(file, "VEC4", SET_SIZE, weights, count));
    free(seen);
    free(joints);
    free(weights);
    return more;
}

static json_int_t add_skin(glb *file, const imported_mesh *source) {
    json_t *joints = json_array();
    float *matrices = importer_allocate(source->mNumBones, sizeof(float[16]));
    for (size_t i = 0; i < source->mNumBones; i++) {
        const struct aiBone *bone = source->mBones[i];
        if (json_array_append(joints, json_object_get(file->node_places, bone->mName.data)) != 0) {
            importer_fail("the bone '%s' is not among its nodes", bone->mName.data);
        }
        glb_matrix(&bone->mOffsetMatrix, matrices + 16 * i);
    }
    const json_int_t accessor = glb_add_floats(file, "MAT4", 16, matrices, source->mNumBones);
    free(matrices);
    return glb_add(file, "skins", json_pack("{sosI}", "joints", joints, "inverseBindMatrices", accessor));
}

static json_t *describe_mesh(glb *file, const imported_mesh *source) {
    const unsigned corners = source->mFaces[0].mNumIndices;
    json_t *attributes = describe_attributes(file, source);
    bool more = source->mNumBones > 0;
    for (unsigned set = 0; more; set++) {
        more = add_influence_set(file, source, set, attributes);
    }
    const json_int_t indices = add_indices(file, source, corners);
    return json_pack("{s[{sosIsisIso*}]}", "primitives", "attributes", attributes, "indices", indices, "mode",
                     corners == 1   ? GL_POINTS
                     : corners == 2 ? GL_LINES
                                    : GL_TRIANGLES,
                     "material", (json_int_t)source->mMaterialIndex, "targets",
                     describe_targets(file, source));
}

void glb_add_meshes(glb *file) {
    const imported_scene *scene = file->scene;
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        glb_add(file, "meshes", describe_mesh(file, scene->mMeshes[i]));
    }
    json_t *nodes = json_object_get(file->root, "nodes");
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        json_t *node = json_array_get(nodes, i);
        const json_t *shown = json_object_get(node, "mesh");
        if (shown && scene->mMeshes[json_integer_value(shown)]->mNumBones > 0) {
            set_index(node, "skin", add_skin(file, scene->mMeshes[json_integer_value(shown)]));
        }
    }
}
