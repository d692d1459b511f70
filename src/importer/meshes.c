#include "importer/meshes.h"

#include "importer/materials.h"
#include "importer/report.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { GL_POINTS = 0, GL_LINES = 1, GL_TRIANGLES = 4, UV_SETS = 2, SET_SIZE = 4 };

typedef struct aiMesh imported_mesh;

// assimp marks a missing normal as NaN, and we as zero.
#define NO_VECTOR ((struct aiVector3D){0, 0, 0})

static void set_index(json_t *object, const char *key, json_int_t index) {
    json_object_set_new(object, key, json_integer(index));
}

static bool is_finite(struct aiVector3D vector) {
    return isfinite(vector.x) && isfinite(vector.y) && isfinite(vector.z);
}

// The vectors, less those of `base` if there is one. Those that are not finite become `substitute`.
static json_int_t add_vectors(glb *file, const struct aiVector3D *vectors, const struct aiVector3D *base,
                              size_t count, struct aiVector3D substitute) {
    struct aiVector3D *values = importer_allocate(count, sizeof *values);
    for (size_t i = 0; i < count; i++) {
        const struct aiVector3D from = base ? base[i] : values[i];
        const struct aiVector3D value = {vectors[i].x - from.x, vectors[i].y - from.y, vectors[i].z - from.z};
        values[i] = is_finite(value) ? value : substitute;
    }
    const json_int_t accessor = glb_add_floats(file, "VEC3", 3, &values->x, count);
    free(values);
    return accessor;
}

// assimp's v points up the image.
static json_int_t add_uvs(glb *file, const struct aiVector3D *uvs, size_t count) {
    float *values = importer_allocate(count, sizeof(float[2]));
    for (size_t i = 0; i < count; i++) {
        values[2 * i] = is_finite(uvs[i]) ? uvs[i].x : 0;
        values[2 * i + 1] = is_finite(uvs[i]) ? 1 - uvs[i].y : 0;
    }
    const json_int_t accessor = glb_add_floats(file, "VEC2", 2, values, count);
    free(values);
    return accessor;
}

static float share_of(float value, float full) {
    return (value < 0 && full > 1 ? value + 256 : value) / full;
}

// They are sRGB. Some of assimp's readers leave them as bytes, and that of .blend files as signed ones.
static json_int_t add_colors(glb *file, const struct aiColor4D *colors, size_t count) {
    float full = 1;
    for (size_t i = 0; i < count; i++) {
        const bool has_bytes = colors[i].r > 2 || colors[i].g > 2 || colors[i].b > 2 || colors[i].a <= -1;
        full = has_bytes ? 255 : full;
    }
    struct aiColor4D *values = importer_allocate(count, sizeof *values);
    for (size_t i = 0; i < count; i++) {
        values[i] = (struct aiColor4D){
            glb_linear(share_of(colors[i].r, full)), glb_linear(share_of(colors[i].g, full)),
            glb_linear(share_of(colors[i].b, full)), isfinite(colors[i].a) ? share_of(colors[i].a, full) : 1};
    }
    const json_int_t accessor = glb_add_floats(file, "VEC4", 4, &values->r, count);
    free(values);
    return accessor;
}

// Vertices that are left out are put here, where they widen no bounds.
static struct aiVector3D any_position(const imported_mesh *source) {
    for (unsigned i = 0; i < source->mNumVertices; i++) {
        if (is_finite(source->mVertices[i])) {
            return source->mVertices[i];
        }
    }
    return NO_VECTOR;
}

static bool is_drawn(const imported_mesh *source, const struct aiFace *face) {
    bool finite = true;
    for (unsigned i = 0; i < face->mNumIndices; i++) {
        finite &= is_finite(source->mVertices[face->mIndices[i]]);
    }
    return finite;
}

static json_int_t add_indices(glb *file, const imported_mesh *source, unsigned corners) {
    uint32_t *indices = importer_allocate((size_t)source->mNumFaces * corners, sizeof *indices);
    size_t count = 0;
    for (const struct aiFace *face = source->mFaces; face < source->mFaces + source->mNumFaces; face++) {
        if (face->mNumIndices == corners && is_drawn(source, face)) {
            memcpy(indices + count, face->mIndices, corners * sizeof *indices);
            count += corners;
        }
    }
    const json_int_t accessor = glb_add_integers(file, "SCALAR", 1, indices, count);
    free(indices);
    return accessor;
}

static json_t *describe_attributes(glb *file, const imported_mesh *source) {
    const size_t count = source->mNumVertices;
    json_t *attributes = json_pack("{sI}", "POSITION",
                                   add_vectors(file, source->mVertices, NULL, count, any_position(source)));
    if (source->mNormals) {
        set_index(attributes, "NORMAL", add_vectors(file, source->mNormals, NULL, count, NO_VECTOR));
    }
    if (source->mColors[0]) {
        set_index(attributes, "COLOR_0", add_colors(file, source->mColors[0], count));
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
                WARNING_UNSUPPORTED,
                "the blend shape '%s' has in-between shapes, which assimp does not animate correctly",
                shape->mName.data);
        }
        json_t *target = json_object();
        if (fits && shape->mVertices) {
            set_index(
                target, "POSITION",
                add_vectors(file, shape->mVertices, source->mVertices, source->mNumVertices, NO_VECTOR));
        }
        if (fits && shape->mNormals && source->mNormals) {
            set_index(target, "NORMAL",
                      add_vectors(file, shape->mNormals, source->mNormals, source->mNumVertices, NO_VECTOR));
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
                     "material", glb_material_of(file, source), "targets", describe_targets(file, source));
}

// The normals of points and lines are assimp's own NaNs.
static void warn_of_non_finite(const imported_scene *scene) {
    size_t faces = 0;
    size_t normals = 0;
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        const imported_mesh *source = scene->mMeshes[i];
        for (unsigned face = 0; face < source->mNumFaces; face++) {
            faces += !is_drawn(source, &source->mFaces[face]);
        }
        for (unsigned j = 0;
             source->mNormals && source->mFaces[0].mNumIndices == 3 && j < source->mNumVertices; j++) {
            normals += !is_finite(source->mNormals[j]);
        }
    }
    if (faces > 0) {
        importer_warn(WARNING_NON_FINITE,
                      "faces, lines and points on vertices that are not finite are left out (%zu of them)",
                      faces);
    }
    if (normals > 0) {
        importer_warn(WARNING_NON_FINITE, "normals that are not finite are rebuilt (%zu of them)", normals);
    }
}

void glb_add_meshes(glb *file) {
    const imported_scene *scene = file->scene;
    warn_of_non_finite(scene);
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
