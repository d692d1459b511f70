// Dual quaternion skinning follows Kavan, Collins, Žára and O'Sullivan (2008), with their two phases for
// joints that scale: stretch is blended linearly, and only the rigid rest as dual quaternions.
#include "anim/deform.h"

#include "mesh/cluster.h"
#include "mesh/tangents.h"
#include "mesh/vertex.h"

enum { GRAIN = 4096 };

typedef struct skin_joint {
    affine linear; // for linear blending, the whole transform; otherwise its stretch
    quaternion real, dual;
    bool mirrors;
} skin_joint;

typedef struct active_target {
    const morph_target *offsets;
    float weight;
} active_target;

typedef struct deform_job {
    const mesh_deformer *deformer;
    skinning_method skinning;
    const skin_joint *joints;
    const active_target *targets;
    size_t target_count;
    mesh *result;
    const mesh *unskinned; // the rest mesh, or once it is morphed the result
    atomic_bool overflowed;
} deform_job;

static vec3 xyz(vec4 v) {
    return (vec3){v.x, v.y, v.z};
}

// Writes a vertex whose normal and tangent may be of any length.
static void store(deform_job *job, size_t vertex, vec3 position, vec3 normal, vec3 tangent) {
    const mesh *rest = job->deformer->shape;
    if (!vec3_is_finite(position)) {
        job->overflowed = true;
    }
    job->result->positions[vertex] = position;
    if (rest->normals) {
        job->result->normals[vertex] = vec3_normalize_or(normal, rest->normals[vertex]);
    }
    if (rest->tangents) {
        tangent = vec3_normalize_or(tangent, xyz(rest->tangents[vertex]));
        job->result->tangents[vertex] = (vec4){tangent.x, tangent.y, tangent.z, rest->tangents[vertex].w};
    }
}

static vec3 add_offset(vec3 value, const vec3 *offsets, uint32_t source, float weight) {
    return offsets ? vec3_add_scaled(value, offsets[source], weight) : value;
}

static void morph_vertices(void *user, size_t first, size_t end) {
    deform_job *job = user;
    const mesh *rest = job->deformer->shape;
    for (size_t i = first; i < end; i++) {
        const mesh_vertex vertex = mesh_get_vertex(rest, i);
        vec3 position = vertex.position;
        vec3 normal = vertex.normal;
        vec3 tangent = xyz(vertex.tangent);
        for (const active_target *target = job->targets; target != END_OF(job->targets, job->target_count);
             target++) {
            position = add_offset(position, target->offsets->positions, vertex.source, target->weight);
            normal = add_offset(normal, target->offsets->normals, vertex.source, target->weight);
            tangent = add_offset(tangent, target->offsets->tangents, vertex.source, target->weight);
        }
        store(job, i, position, normal, tangent);
    }
}

// For one set of UVs or, as set -1, the colours, which most targets leave alone. NULL if memory runs out.
static void *morph_stream(arena *memory, const deform_job *job, void *rest, int uv_set, tsr_error *error) {
    const mesh *shape = job->deformer->shape;
    const size_t width = uv_set < 0 ? 4 : 2;
    float *values = rest;
    for (size_t i = 0; i < job->target_count; i++) {
        const morph_target *target = job->targets[i].offsets;
        const float *offsets = uv_set < 0 ? target->colors : target->uvs[uv_set];
        const size_t components = uv_set < 0 ? (size_t)target->color_components : width;
        if (offsets && values == rest) {
            values = arena_copy(memory, rest, shape->vertex_count, width * sizeof *values, error);
        }
        for (size_t vertex = 0; offsets && values && vertex < shape->vertex_count; vertex++) {
            const float *offset = offsets + components * mesh_get_vertex(shape, vertex).source;
            for (size_t axis = 0; axis < components; axis++) {
                float *value = &values[width * vertex + axis];
                *value = clamp_float(*value + job->targets[i].weight * offset[axis], -FLT_MAX, FLT_MAX);
            }
        }
    }
    for (size_t i = 0; uv_set < 0 && values && values != rest && i < width * shape->vertex_count; i++) {
        values[i] = clamp_float(values[i], 0, 1);
    }
    return values;
}

static bool morph_colors_and_uvs(arena *memory, const deform_job *job, tsr_error *error) {
    mesh *shape = job->result;
    bool done = !shape->colors || (shape->colors = morph_stream(memory, job, shape->colors, -1, error));
    for (int set = 0; done && set < MESH_UV_SETS; set++) {
        done = !shape->uvs[set] || (shape->uvs[set] = morph_stream(memory, job, shape->uvs[set], set, error));
    }
    return done;
}

static void sum_face_normals(const mesh *shape, vec3 *sums) {
    for (size_t triangle = 0; triangle < mesh_triangle_count(shape); triangle++) {
        const uint32_t *corners = &shape->indices[3 * triangle];
        const vec3 first = shape->positions[corners[0]];
        const vec3 normal = vec3_cross(vec3_subtract(shape->positions[corners[1]], first),
                                       vec3_subtract(shape->positions[corners[2]], first));
        for (int corner = 0; corner < 3; corner++) {
            sums[corners[corner]] = vec3_add(sums[corners[corner]], normal);
        }
    }
}

// Turns each normal and tangent as the faces around its vertex have turned.
static bool follow_faces(deform_job *job, tsr_error *error) {
    const mesh *rest = job->deformer->shape;
    arena scratch = {0};
    vec3 *before = ARENA_NEW(&scratch, vec3, 2 * (size_t)rest->vertex_count, error);
    if (!before) {
        return false;
    }
    vec3 *after = before + rest->vertex_count;
    sum_face_normals(rest, before);
    sum_face_normals(job->result, after);
    for (size_t i = 0; i < rest->vertex_count; i++) {
        const mesh_vertex vertex = mesh_get_vertex(rest, i);
        const quaternion turn = quaternion_between(before[i], after[i]);
        store(job, i, job->result->positions[i], quaternion_rotate(turn, vertex.normal),
              quaternion_rotate(turn, xyz(vertex.tangent)));
    }
    arena_free(&scratch);
    return true;
}

// Turns each tangent as the direction of +u has turned on the faces around its vertex.
static bool follow_uvs(arena *scratch, const deform_job *job, tsr_error *error) {
    const mesh *rest = job->deformer->shape;
    vec3 *before = ARENA_NEW(scratch, vec3, 2 * (size_t)rest->vertex_count, error);
    if (!before) {
        return false;
    }
    vec3 *after = before + rest->vertex_count;
    mesh_sum_tangents(rest, job->deformer->tangent_uv_set, before);
    mesh_sum_tangents(job->result, job->deformer->tangent_uv_set, after);
    for (size_t i = 0; i < rest->vertex_count; i++) {
        const vec3 turned =
            quaternion_rotate(quaternion_between(before[i], after[i]), xyz(rest->tangents[i]));
        const vec3 normal = rest->normals ? job->result->normals[i] : vec3_splat(0);
        const vec3 tangent = vec3_normalize_or(vec3_add_scaled(turned, normal, -vec3_dot(turned, normal)),
                                               xyz(job->result->tangents[i]));
        job->result->tangents[i] = (vec4){tangent.x, tangent.y, tangent.z, rest->tangents[i].w};
    }
    return true;
}

static affine add_scaled(affine sum, const affine *term, float weight) {
    return (affine){vec3_add_scaled(sum.x, term->x, weight), vec3_add_scaled(sum.y, term->y, weight),
                    vec3_add_scaled(sum.z, term->z, weight),
                    vec3_add_scaled(sum.origin, term->origin, weight)};
}

static affine blend_rigid(const deform_job *job, const joint_influence *influences) {
    const quaternion heaviest = job->joints[influences[0].joint].real;
    quaternion real = {0};
    quaternion dual = {0};
    for (uint32_t i = 0; i < job->deformer->influence_count && influences[i].weight > 0; i++) {
        const skin_joint *joint = &job->joints[influences[i].joint];
        // q and -q are one rotation; the one nearer to the heaviest joint's goes the short way round.
        const float weight =
            influences[i].weight * (quaternion_dot(joint->real, heaviest) < 0 ? -1.0F : 1.0F);
        real = quaternion_add_scaled(real, joint->real, weight);
        dual = quaternion_add_scaled(dual, joint->dual, weight);
    }
    affine rigid = affine_from_quaternion(quaternion_normalize(real));
    rigid.origin = vec3_scale(quaternion_vector(quaternion_compose(dual, quaternion_inverse(real))),
                              2 / quaternion_dot(real, real));
    return rigid;
}

static affine blend_joints(const deform_job *job, uint32_t source) {
    const uint32_t count = job->deformer->influence_count;
    const joint_influence *influences = &job->deformer->influences[(size_t)source * count];
    affine linear = {0};
    for (uint32_t i = 0; i < count && influences[i].weight > 0; i++) {
        linear = add_scaled(linear, &job->joints[influences[i].joint].linear, influences[i].weight);
    }
    return job->skinning == SKINNING_LINEAR ? linear : affine_compose(blend_rigid(job, influences), linear);
}

// Its heaviest joint decides.
static bool is_mirrored(const deform_job *job, size_t vertex) {
    const mesh_deformer *deformer = job->deformer;
    const size_t source = mesh_get_vertex(deformer->shape, vertex).source;
    return job->joints[deformer->influences[source * deformer->influence_count].joint].mirrors;
}

// A mirror turns triangles inside out, and reverses normals that were carried by cofactors. It may cover only
// a part of a mesh, as when one limb is the other's reflection.
static bool restore_orientation(arena *memory, const deform_job *job, tsr_error *error) {
    mesh *shape = job->result;
    for (size_t i = 0; i < shape->vertex_count; i++) {
        if (shape->normals && is_mirrored(job, i)) {
            shape->normals[i] = vec3_scale(shape->normals[i], -1);
        }
        if (shape->tangents && is_mirrored(job, i)) {
            shape->tangents[i].w = -shape->tangents[i].w;
        }
    }
    if (shape->topology != MESH_TRIANGLES) {
        return true;
    }
    shape->indices = arena_copy(memory, shape->indices, shape->primitive_count, sizeof(uint32_t[3]), error);
    for (size_t triangle = 0; shape->indices && triangle < shape->primitive_count; triangle++) {
        uint32_t *corners = &shape->indices[3 * triangle];
        if (is_mirrored(job, corners[0]) + is_mirrored(job, corners[1]) + is_mirrored(job, corners[2]) >= 2) {
            const uint32_t second = corners[1];
            corners[1] = corners[2];
            corners[2] = second;
        }
    }
    return shape->indices != NULL;
}

static void skin_vertices(void *user, size_t first, size_t end) {
    deform_job *job = user;
    for (size_t i = first; i < end; i++) {
        const mesh_vertex vertex = mesh_get_vertex(job->unskinned, i);
        const affine blend = blend_joints(job, vertex.source);
        // Cofactors carry a normal as the cross product of two edges is carried.
        const affine cofactors = {.x = vec3_cross(blend.y, blend.z),
                                  .y = vec3_cross(blend.z, blend.x),
                                  .z = vec3_cross(blend.x, blend.y)};
        store(job, i, affine_point(blend, vertex.position), affine_direction(cofactors, vertex.normal),
              affine_direction(blend, xyz(vertex.tangent)));
    }
}

static skin_joint split_joint(affine transform) {
    const quaternion real = quaternion_from_affine(transform);
    const vec3 half = vec3_scale(transform.origin, 0.5F);
    transform.origin = vec3_splat(0);
    return (skin_joint){.linear = affine_compose(affine_from_quaternion(quaternion_inverse(real)), transform),
                        .real = real,
                        .dual = quaternion_compose((quaternion){half.x, half.y, half.z, 0}, real)};
}

static bool apply_skin(const tsr_context *context, arena *memory, arena *scratch, const deformation *how,
                       deform_job *job, tsr_error *error) {
    const rig_skin *skin = how->part->skin;
    skin_joint *joints = ARENA_NEW(scratch, skin_joint, job->deformer->joints_used, error);
    if (!joints) {
        return false;
    }
    bool any_mirror = false;
    for (uint32_t i = 0; i < job->deformer->joints_used; i++) {
        const affine transform =
            affine_compose(how->model_from_node[skin->nodes[i]], skin->joint_from_mesh[i]);
        joints[i] =
            how->skinning == SKINNING_LINEAR ? (skin_joint){.linear = transform} : split_joint(transform);
        joints[i].mirrors = affine_determinant(transform) < 0;
        any_mirror |= joints[i].mirrors;
    }
    job->joints = joints;
    pool_run_ranges(context->workers, job->result->vertex_count, GRAIN, skin_vertices, job);
    return !any_mirror || restore_orientation(memory, job, error);
}

static bool choose_targets(arena *scratch, const deformation *how, deform_job *job, tsr_error *error) {
    active_target *targets = ARENA_NEW(scratch, active_target, job->deformer->target_count, error);
    for (uint32_t i = 0; targets && i < job->deformer->target_count; i++) {
        const float weight = how->weights[how->part->first_weight + i];
        if (weight != 0) {
            targets[job->target_count++] = (active_target){&job->deformer->targets[i], weight};
        }
    }
    job->targets = targets;
    return targets != NULL;
}

static bool deform(const tsr_context *context, arena *memory, arena *scratch, const deformation *how,
                   mesh *result, tsr_error *error) {
    const mesh_deformer *deformer = how->part->deformer;
    deform_job job = {
        .deformer = deformer, .skinning = how->skinning, .result = result, .unskinned = deformer->shape};
    if (!choose_targets(scratch, how, &job, error)) {
        return false;
    }
    if (job.target_count == 0 && !how->part->skin) {
        return true;
    }
    const vertex_layout moving = {.normals = result->normals, .tangents = result->tangents};
    if (!mesh_allocate_vertices(memory, result, moving, error)) {
        return false;
    }
    if (job.target_count > 0) {
        pool_run_ranges(context->workers, result->vertex_count, GRAIN, morph_vertices, &job);
        job.unskinned = result;
        if (!morph_colors_and_uvs(memory, &job, error) ||
            (deformer->has_made_normals && !follow_faces(&job, error)) ||
            (deformer->has_made_tangents && !follow_uvs(scratch, &job, error))) {
            return false;
        }
    }
    if (how->part->skin && !apply_skin(context, memory, scratch, how, &job, error)) {
        return false;
    }
    return job.overflowed ? FAIL(error, "its pose sends a vertex to infinity")
                          : mesh_bound(context, memory, result, error);
}

const mesh *mesh_deform(const tsr_context *context, arena *memory, const deformation *how, tsr_error *error) {
    arena scratch = {0};
    mesh *result = arena_copy(memory, how->part->deformer->shape, 1, sizeof *result, error);
    const bool done = result && deform(context, memory, &scratch, how, result, error);
    arena_free(&scratch);
    return done ? result : NULL;
}
