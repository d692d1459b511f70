#include "load/formats/gltf/deformers.h"

#include "load/formats/gltf/draco.h"

#include <stdio.h>

enum { SET_SIZE = 4, MAX_SETS = 16 };

const rig_skin *gltf_read_skin(rig_reader *reader, const gltf_object *given) {
    const size_t count = gltf_count(given, "joints");
    gltf_accessor matrices;
    if (!gltf_accessor_open(given, "inverseBindMatrices", GLTF_MAT4, &matrices)) {
        return NULL;
    }
    if (matrices.count > 0 && matrices.count < count) {
        gltf_error(given, "has %zu joints, but only %zu 'inverseBindMatrices'", count, matrices.count);
        return NULL;
    }
    const float *values = matrices.count > 0 ? gltf_rig_floats(reader, &matrices) : NULL;
    rig_skin *skin = gltf_rig_allocate(reader, 1, sizeof *skin);
    uint32_t *nodes = gltf_rig_allocate(reader, count, sizeof *nodes);
    affine *binds = gltf_rig_allocate(reader, count, sizeof *binds);
    if (!skin || !nodes || !binds || (matrices.count > 0 && !values)) {
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        const size_t joint = gltf_index_at(given, "joints", i, "nodes");
        if (joint == GLTF_NONE) {
            return NULL;
        }
        nodes[i] = reader->places[joint].node;
        reader->nodes[nodes[i]].is_joint = true;
        binds[i] = values ? gltf_affine(values + 16 * i) : affine_identity();
    }
    *skin = (rig_skin){(uint32_t)count, nodes, binds};
    return skin;
}

static bool check_per_vertex(const gltf_geometry *geometry, const gltf_object *owner, const char *key,
                             const gltf_accessor *accessor) {
    const size_t vertices = geometry->attributes[GLTF_POSITION].count;
    return accessor->count == 0 || accessor->count == vertices ||
           GLTF_FAIL(owner, "'%s' has %zu elements, but the primitive has %zu vertices", key, accessor->count,
                     vertices);
}

static bool read_target(rig_reader *reader, const gltf_geometry *geometry, const gltf_object *given,
                        morph_target *target) {
    const void *offsets[GLTF_ATTRIBUTE_COUNT] = {NULL};
    for (gltf_attribute i = 0; i < GLTF_ATTRIBUTE_COUNT; i++) {
        const gltf_attribute_kind kind = gltf_attribute_kind_of(i);
        gltf_accessor accessor;
        if (!gltf_accessor_open(given, kind.key, i == GLTF_TANGENT ? GLTF_VEC3 : kind.shapes, &accessor) ||
            !check_per_vertex(geometry, given, kind.key, &accessor)) {
            return false;
        }
        const float *values = accessor.count > 0 ? gltf_rig_floats(reader, &accessor) : NULL;
        if (accessor.count > 0 && !values) {
            return false;
        }
        offsets[i] = values ? values + (size_t)geometry->first_vertex * (size_t)accessor.components : NULL;
        target->color_components = i == GLTF_COLOR ? accessor.components : target->color_components;
    }
    *target = (morph_target){offsets[GLTF_POSITION], offsets[GLTF_NORMAL],
                             offsets[GLTF_TANGENT],  {offsets[GLTF_UV], offsets[GLTF_UV + 1]},
                             offsets[GLTF_COLOR],    target->color_components};
    return true;
}

static bool read_targets(rig_reader *reader, const gltf_geometry *geometry, mesh_deformer *deformer) {
    deformer->target_count = (uint32_t)gltf_count(&geometry->source, "targets");
    morph_target *targets = gltf_rig_allocate(reader, deformer->target_count, sizeof *targets);
    deformer->targets = targets;
    bool done = targets != NULL;
    for (uint32_t i = 0; done && i < deformer->target_count; i++) {
        const gltf_object given = gltf_item(&geometry->source, "targets", i);
        done = read_target(reader, geometry, &given, &targets[i]);
    }
    return done;
}

typedef struct influence_sets {
    uint32_t count;
    gltf_accessor joints[MAX_SETS + 1], weights[MAX_SETS + 1];
} influence_sets;

static bool open_sets(const gltf_geometry *geometry, influence_sets *sets) {
    const gltf_object attributes = gltf_member(&geometry->source, "attributes");
    for (sets->count = 0; sets->count <= MAX_SETS; sets->count++) {
        char joints[24];
        char weights[24];
        snprintf(joints, sizeof joints, "JOINTS_%u", sets->count);
        snprintf(weights, sizeof weights, "WEIGHTS_%u", sets->count);
        if (!gltf_has(&attributes, joints)) {
            return true;
        }
        if (!gltf_require(&attributes, weights) ||
            !gltf_open_attribute(geometry, joints, GLTF_VEC4 | GLTF_UNSIGNED, &sets->joints[sets->count]) ||
            !gltf_open_attribute(geometry, weights, GLTF_VEC4, &sets->weights[sets->count]) ||
            !check_per_vertex(geometry, &attributes, joints, &sets->joints[sets->count]) ||
            !check_per_vertex(geometry, &attributes, weights, &sets->weights[sets->count])) {
            return false;
        }
    }
    return GLTF_FAIL(&attributes, "has more weights for each vertex than the limit of %d",
                     MAX_SETS * SET_SIZE);
}

// Lists a vertex's joints, heaviest first. One without weights follows the skin's first joint.
static bool read_vertex(const influence_sets *sets, size_t vertex, joint_influence *list, tsr_error *error) {
    uint32_t count = 0;
    double total = 0;
    for (uint32_t set = 0; set < sets->count; set++) {
        uint32_t joints[SET_SIZE];
        float weights[SET_SIZE];
        gltf_accessor_integers(&sets->joints[set], vertex, 1, joints);
        if (!gltf_accessor_floats(&sets->weights[set], vertex, 1, weights, SET_SIZE, error)) {
            return false;
        }
        for (int i = 0; i < SET_SIZE; i++) {
            if (weights[i] > 0) {
                uint32_t place = count++;
                for (; place > 0 && list[place - 1].weight < weights[i]; place--) {
                    list[place] = list[place - 1];
                }
                list[place] = (joint_influence){joints[i], weights[i]};
                total += (double)weights[i];
            }
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        list[i].weight = (float)((double)list[i].weight / total);
    }
    list[0].weight = count > 0 ? list[0].weight : 1;
    return true;
}

static bool read_influences(rig_reader *reader, const gltf_geometry *geometry, mesh_deformer *deformer) {
    const model_draft *draft = reader->file->draft;
    influence_sets sets;
    if (!open_sets(geometry, &sets)) {
        return false;
    }
    const uint32_t width = deformer->influence_count = sets.count * SET_SIZE;
    joint_influence *all = gltf_rig_allocate(reader, (size_t)geometry->vertex_count * width, sizeof *all);
    deformer->influences = all;
    for (size_t vertex = 0; all && width > 0 && vertex < geometry->vertex_count; vertex++) {
        joint_influence *list = &all[vertex * width];
        if (!read_vertex(&sets, geometry->first_vertex + vertex, list, draft->error)) {
            return FAIL_WITHIN(draft->error, "%s: ", draft->path);
        }
        for (uint32_t i = 0; i < width; i++) {
            const uint32_t needed = list[i].joint + (list[i].joint < UINT32_MAX);
            deformer->joints_used = needed > deformer->joints_used ? needed : deformer->joints_used;
        }
    }
    return all != NULL;
}

const mesh_deformer *gltf_read_deformer(rig_reader *reader, const gltf_geometry *geometry) {
    mesh_deformer *deformer = gltf_rig_allocate(reader, 1, sizeof *deformer);
    if (!deformer) {
        return NULL;
    }
    deformer->shape = geometry->shape;
    deformer->has_made_normals = geometry->shape->normals && geometry->options.normals != NORMALS_AUTO;
    const bool keeps_tangents = geometry->attributes[GLTF_TANGENT].count > 0 &&
                                geometry->attributes[GLTF_NORMAL].count > 0 &&
                                geometry->options.normals == NORMALS_AUTO;
    deformer->tangent_uv_set = geometry->options.tangent_uv_set;
    deformer->has_made_tangents =
        geometry->shape->tangents && geometry->shape->uvs[deformer->tangent_uv_set] && !keeps_tangents;
    return read_influences(reader, geometry, deformer) && read_targets(reader, geometry, deformer) ? deformer
                                                                                                   : NULL;
}
