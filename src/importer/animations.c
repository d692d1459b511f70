#include "importer/animations.h"

#include "importer/report.h"

#include <assimp/cimport.h>
#include <string.h>

enum { USUAL_TICKS_PER_SECOND = 25 };

typedef struct clip {
    glb *file;
    double ticks_per_second;
    json_t *samplers, *channels;
} clip;

typedef struct curve {
    size_t width, count;
    float *times, *values;
} curve;

static curve curve_create(size_t width, size_t capacity) {
    return (curve){width, 0, importer_allocate(capacity, sizeof(float)),
                   importer_allocate(capacity * width, sizeof(float))};
}

// glTF's times start at 0 or later and rise, so a key that does not follow the last one replaces it.
static void curve_add_key(const clip *owner, curve *keys, double ticks, const float *value) {
    const float time = ticks > 0 ? (float)(ticks / owner->ticks_per_second) : 0;
    if (keys->count == 0 || time > keys->times[keys->count - 1]) {
        keys->times[keys->count++] = time;
    }
    memcpy(keys->values + (keys->count - 1) * keys->width, value, keys->width * sizeof *value);
}

// Takes the curve. Weights are SCALAR, however many a key has.
static void add_channel(const clip *owner, json_t *node, const char *path, const char *type, int width,
                        curve keys) {
    if (keys.count > 0 && keys.width > 0) {
        const json_int_t input = glb_add_floats(owner->file, "SCALAR", 1, keys.times, keys.count);
        const json_int_t output =
            glb_add_floats(owner->file, type, width, keys.values, keys.count * keys.width / (size_t)width);
        json_array_append_new(owner->channels, json_pack("{sIs{sOss}}", "sampler",
                                                         (json_int_t)json_array_size(owner->samplers),
                                                         "target", "node", node, "path", path));
        json_array_append_new(owner->samplers, json_pack("{sIsI}", "input", input, "output", output));
    }
    free(keys.times);
    free(keys.values);
}

static curve vector_curve(const clip *owner, const struct aiVectorKey *given, size_t count) {
    curve keys = curve_create(3, count);
    for (size_t i = 0; i < count; i++) {
        curve_add_key(owner, &keys, given[i].mTime,
                      (const float[]){given[i].mValue.x, given[i].mValue.y, given[i].mValue.z});
    }
    return keys;
}

static curve rotation_curve(const clip *owner, const struct aiQuatKey *given, size_t count) {
    curve keys = curve_create(4, count);
    for (size_t i = 0; i < count; i++) {
        const struct aiQuaternion turn = given[i].mValue;
        curve_add_key(owner, &keys, given[i].mTime, (const float[]){turn.x, turn.y, turn.z, turn.w});
    }
    return keys;
}

// glTF animates only nodes that are given in parts.
static void split_matrix(json_t *node) {
    const json_t *columns = json_object_get(node, "matrix");
    if (!columns) {
        return;
    }
    float rows[16];
    for (size_t i = 0; i < 16; i++) {
        rows[i] = (float)json_real_value(json_array_get(columns, i % 4 * 4 + i / 4));
    }
    struct aiMatrix4x4 matrix;
    struct aiVector3D scale;
    struct aiQuaternion turn;
    struct aiVector3D offset;
    aiDecomposeMatrix(memcpy(&matrix, rows, sizeof rows), &scale, &turn, &offset);
    json_object_del(node, "matrix");
    json_object_update_new(node,
                           json_pack("{sososo}", "translation", GLB_NUMBERS(offset.x, offset.y, offset.z),
                                     "rotation", GLB_NUMBERS(turn.x, turn.y, turn.z, turn.w), "scale",
                                     GLB_NUMBERS(scale.x, scale.y, scale.z)));
}

static void add_motion(const clip *owner, const struct aiNodeAnim *given) {
    json_t *node = json_object_get(owner->file->node_places, given->mNodeName.data);
    if (node) {
        split_matrix(glb_entry(owner->file, "nodes", json_integer_value(node)));
        add_channel(owner, node, "translation", "VEC3", 3,
                    vector_curve(owner, given->mPositionKeys, given->mNumPositionKeys));
        add_channel(owner, node, "rotation", "VEC4", 4,
                    rotation_curve(owner, given->mRotationKeys, given->mNumRotationKeys));
        add_channel(owner, node, "scale", "VEC3", 3,
                    vector_curve(owner, given->mScalingKeys, given->mNumScalingKeys));
    }
}

// A key lists only some targets; the rest keep their weights.
static curve weight_curve(const clip *owner, const struct aiMeshMorphAnim *given, size_t targets) {
    curve keys = curve_create(targets, given->mNumKeys);
    float *weights = importer_allocate(targets, sizeof *weights);
    for (const struct aiMeshMorphKey *key = given->mKeys; key < given->mKeys + given->mNumKeys; key++) {
        for (unsigned i = 0; i < key->mNumValuesAndWeights; i++) {
            if (key->mValues[i] < targets) {
                weights[key->mValues[i]] = (float)key->mWeights[i];
            }
        }
        curve_add_key(owner, &keys, key->mTime, weights);
    }
    free(weights);
    return keys;
}

// The channel has its node's name, which for FBX ends in "*" and a number.
static void add_morphing(const clip *owner, const struct aiMeshMorphAnim *given) {
    const glb *file = owner->file;
    const json_t *holders =
        json_object_getn(file->mesh_holders, given->mName.data, strcspn(given->mName.data, "*"));
    if (!holders) {
        importer_warn(WARNING_UNSUPPORTED, "drawn without the morph animation of '%s'", given->mName.data);
    }
    for (size_t i = 0; i < json_array_size(holders); i++) {
        json_t *node = json_array_get(holders, i);
        const json_t *shown = json_object_get(glb_entry(file, "nodes", json_integer_value(node)), "mesh");
        const size_t targets = file->scene->mMeshes[json_integer_value(shown)]->mNumAnimMeshes;
        add_channel(owner, node, "weights", "SCALAR", 1, weight_curve(owner, given, targets));
    }
}

void glb_add_animations(glb *file) {
    for (unsigned index = 0; index < file->scene->mNumAnimations; index++) {
        const struct aiAnimation *given = file->scene->mAnimations[index];
        const clip made = {file, given->mTicksPerSecond > 0 ? given->mTicksPerSecond : USUAL_TICKS_PER_SECOND,
                           json_array(), json_array()};
        for (unsigned i = 0; i < given->mNumChannels; i++) {
            add_motion(&made, given->mChannels[i]);
        }
        for (unsigned i = 0; i < given->mNumMorphMeshChannels; i++) {
            add_morphing(&made, given->mMorphMeshChannels[i]);
        }
        if (json_array_size(made.channels) > 0) {
            glb_add(file, "animations",
                    json_pack("{so*soso}", "name", json_string(given->mName.data), "samplers", made.samplers,
                              "channels", made.channels));
        }
    }
}
