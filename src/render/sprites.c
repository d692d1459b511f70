#include "render/sprites.h"

#include "mesh/cloud.h"
#include "mesh/cluster.h"

typedef struct sprite_job {
    const drawable *object;
    const view *eye;
    float pixels_wide;
    mesh *quads;
} sprite_job;

// The way to the edge from a sprite's middle, at this place.
static float half_width(const sprite_job *job, vec3 place) {
    const float depth = vec3_dot(vec3_subtract(place, job->eye->eye), job->eye->forward);
    return 0.5F * job->pixels_wide * view_pixel_size(job->eye, depth);
}

// Across a line on the screen: the normal of the plane in which the camera sees it, laid into the screen.
static vec3 across_line(const view *eye, vec3 from, vec3 to) {
    const vec3 sight = view_is_perspective(eye) ? vec3_subtract(from, eye->eye) : eye->forward;
    const vec3 normal = vec3_cross(vec3_subtract(to, from), sight);
    return vec3_normalize_or(vec3_add_scaled(normal, eye->forward, -vec3_dot(normal, eye->forward)),
                             eye->down);
}

static void copy_attributes(const sprite_job *job, uint32_t from, size_t to) {
    const mesh *shape = job->object->mesh;
    mesh *quads = job->quads;
    if (shape->normals) {
        quads->normals[to] = vec3_normalize_or(
            affine_direction(job->object->world_from_normal, shape->normals[from]), job->eye->down);
    }
    if (shape->colors) {
        quads->colors[to] = shape->colors[from];
    }
    for (int set = 0; set < MESH_UV_SETS; set++) {
        if (shape->uvs[set]) {
            quads->uvs[set][to] = shape->uvs[set][from];
        }
    }
}

static void expand_range(void *user, size_t first, size_t end) {
    static const uint32_t two_triangles[6] = {0, 1, 2, 2, 1, 3};
    const sprite_job *job = user;
    const mesh *shape = job->object->mesh;
    const bool lines = shape->topology == MESH_LINES;
    for (size_t i = first; i < end; i++) {
        const uint32_t ends[2] = {shape->indices[lines ? 2 * i : i], shape->indices[lines ? 2 * i + 1 : i]};
        const vec3 places[2] = {affine_point(job->object->world_from_object, shape->positions[ends[0]]),
                                affine_point(job->object->world_from_object, shape->positions[ends[1]])};
        const vec3 across = lines ? across_line(job->eye, places[0], places[1]) : job->eye->down;
        const vec3 along = lines ? vec3_splat(0) : job->eye->right;
        for (size_t corner = 0; corner < 4; corner++) {
            const vec3 outward =
                vec3_add(vec3_scale(along, corner / 2 ? 1 : -1), vec3_scale(across, corner % 2 ? 1 : -1));
            job->quads->positions[4 * i + corner] =
                vec3_add_scaled(places[corner / 2], outward, half_width(job, places[corner / 2]));
            copy_attributes(job, ends[corner / 2], 4 * i + corner);
        }
        for (size_t corner = 0; corner < 6; corner++) {
            job->quads->indices[6 * i + corner] = (uint32_t)(4 * i) + two_triangles[corner];
        }
    }
}

// A stream for the quads if the source has one. Clears `enough` when memory runs out.
static void *stream_like(arena *memory, const void *source, size_t count, size_t size, bool *enough,
                         tsr_error *error) {
    void *stream = source ? arena_allocate(memory, count, size, error) : NULL;
    *enough = *enough && (stream || !source);
    return stream;
}

static mesh *make_quads(const tsr_context *context, arena *memory, const view *eye, float pixels_wide,
                        const drawable *object, tsr_error *error) {
    const mesh *shape = object->mesh;
    if (shape->primitive_count > MESH_MAX_TRIANGLES / 4) {
        error_set(error, "%u points or lines in one mesh is past the limit of %d", shape->primitive_count,
                  MESH_MAX_TRIANGLES / 4);
        return NULL;
    }
    mesh *quads = ARENA_NEW(memory, mesh, 1, error);
    if (!quads) {
        return NULL;
    }
    const size_t count = quads->vertex_count = 4 * shape->primitive_count;
    quads->primitive_count = 2 * shape->primitive_count;
    bool enough = true;
    quads->indices =
        stream_like(memory, shape->indices, quads->primitive_count, 3 * sizeof(uint32_t), &enough, error);
    quads->positions = stream_like(memory, shape->positions, count, sizeof(vec3), &enough, error);
    quads->normals = stream_like(memory, shape->normals, count, sizeof(vec3), &enough, error);
    quads->colors = stream_like(memory, shape->colors, count, sizeof(vec4), &enough, error);
    for (int set = 0; set < MESH_UV_SETS; set++) {
        quads->uvs[set] = stream_like(memory, shape->uvs[set], count, sizeof(vec2), &enough, error);
    }
    if (!enough) {
        return NULL;
    }
    pool_run_ranges(context->workers, shape->primitive_count, 4096, expand_range,
                    &(sprite_job){object, eye, pixels_wide, quads});

    return mesh_cluster(context, memory, quads, error) ? quads : NULL;
}

// From the bounds of points to those of their squares in the world, with a margin for rounding.
static box widened(const point_sprites *sprites, box points) {
    const view *eye = sprites->eye;
    const box bounds = affine_box(sprites->world_from_cloud, points);
    const float depth = fabsf(vec3_dot(vec3_subtract(box_center(bounds), eye->eye), eye->forward)) +
                        0.5F * vec3_dot(box_size(bounds), vec3_abs(eye->forward));
    const float rounding =
        4 * FLT_EPSILON * vec3_largest(vec3_max(vec3_abs(bounds.low), vec3_abs(bounds.high)));
    const vec3 reach =
        vec3_add_scaled(vec3_splat(rounding), vec3_add(vec3_abs(eye->right), vec3_abs(eye->down)),
                        0.51F * sprites->pixels_wide * view_pixel_size(eye, depth));
    return (box){vec3_subtract(bounds.low, reach), vec3_add(bounds.high, reach)};
}

static mesh *stand_for_cloud(arena *memory, const point_sprites *sprites, const mesh *cloud,
                             tsr_error *error) {
    mesh *squares = arena_copy(memory, cloud, 1, sizeof *cloud, error);
    mesh_patch *patches = ARENA_NEW(memory, mesh_patch, cloud_patch_count(cloud), error);
    if (!squares || !patches) {
        return NULL;
    }
    for (uint32_t index = 0; index < cloud_patch_count(cloud); index++) {
        const mesh_patch *points = &cloud->patches[index];
        for (int slot = 0; slot < PATCH_CLUSTERS; slot++) {
            const box bounds = {{points->low[0][slot], points->low[1][slot], points->low[2][slot]},
                                {points->high[0][slot], points->high[1][slot], points->high[2][slot]}};
            mesh_patch_set_cluster(&patches[index], slot, widened(sprites, bounds));
        }
        patches[index].bounds = widened(sprites, points->bounds);
    }
    squares->topology = MESH_TRIANGLES;
    squares->primitive_count *= 2;
    squares->patches = patches;
    squares->bounds = widened(sprites, cloud->bounds);
    return squares;
}

bool sprites_expand(const tsr_context *context, arena *memory, const view *eye, float pixels_wide,
                    drawable *object, tsr_error *error) {
    const mesh *shape = object->mesh;
    const point_sprites in_view = {object->world_from_object, object->world_from_normal, eye, pixels_wide};
    const point_sprites *sprites =
        shape->patches ? arena_copy(memory, &in_view, 1, sizeof in_view, error) : NULL;
    const mesh *quads = !shape->patches ? make_quads(context, memory, eye, pixels_wide, object, error)
                        : sprites       ? stand_for_cloud(memory, sprites, shape, error)
                                        : NULL;
    material *parameters = quads ? arena_copy(memory, object->material, 1, sizeof *parameters, error) : NULL;
    if (!parameters) {
        return false;
    }
    parameters->double_sided = true;
    parameters->transmission = 0; // a line or a point has no inside
    parameters->unlit = parameters->unlit || !shape->normals;
    *object = (drawable){.source = object->source,
                         .mesh = quads,
                         .material = parameters,
                         .lobes = material_lobes(parameters),
                         .world_from_object = affine_identity(),
                         .per_mesh_size = per_size_of(quads),
                         .world_from_normal = affine_identity(),
                         .sprites = sprites,
                         .is_sprite = true};
    return true;
}
