// Baking into a PLY file's vertices.
#include "base/reserved.h"
#include "image/srgb.h"
#include "render/bake/baker.h"

#include <string.h>

#define CORNER_INSET (1.0F / 128) // on the vertex itself, a point would be within whatever it touches

enum { VERTICES_PER_TASK = 256, FACE_BYTES = 1 + 3 * sizeof(uint32_t) };

// As in the file, but for the padding at its end.
typedef struct ply_vertex {
    vec3 position, normal;
    vec2 uv;
    float open;
    uint8_t grey[3];
} ply_vertex;

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are copied into the file as they are");

enum { VERTEX_BYTES = offsetof(ply_vertex, grey) + 3 };

// Where a vertex is sampled: on the largest of its triangles.
typedef struct vertex_source {
    uint32_t instance;
    uint32_t corner; // 3 * triangle + 0, 1 or 2
    float area;
} vertex_source;

typedef struct vertex_job {
    const baker *bake;
    size_t vertex_count, face_count;
    vertex_source *sources;
    char *vertices, *faces; // within the file
} vertex_job;

// Without normals, each face needs corners of its own to stay flat.
static size_t vertices_of(const mesh *shape) {
    return shape->normals ? shape->vertex_count : 3 * (size_t)shape->primitive_count;
}

static void add_faces(const vertex_job *job, size_t place, size_t first_vertex, char *faces) {
    const instance *placed = baker_instance(job->bake, place);
    const mesh *shape = placed->mesh;
    const bool mirrored = affine_determinant(placed->world_from_object) < 0;
    for (size_t vertex = 0; vertex < vertices_of(shape); vertex++) {
        job->sources[first_vertex + vertex].instance = job->bake->chosen[place];
    }
    for (uint32_t triangle = 0; triangle < shape->primitive_count; triangle++, faces += FACE_BYTES) {
        const uint32_t *indices = shape->indices + 3 * (size_t)triangle;
        const float area = vec3_length(triangle_area_vector(shape, &placed->world_from_object, triangle));
        uint32_t numbers[3];
        for (uint32_t i = 0; i < 3; i++) {
            const size_t number = first_vertex + (shape->normals ? indices[i] : 3 * triangle + i);
            numbers[mirrored ? 2 - i : i] = (uint32_t)number;
            if (area >= job->sources[number].area) {
                job->sources[number] = (vertex_source){job->bake->chosen[place], 3 * triangle + i, area};
            }
        }
        faces[0] = 3;
        memcpy(faces + 1, numbers, sizeof numbers);
    }
}

static ply_vertex bake_vertex(const baker *bake, int worker, vertex_source source) {
    const instance *placed = &bake->world->instances[source.instance];
    const mesh *shape = placed->mesh;
    const uint32_t index = shape->indices[source.corner];
    surface_hit site = {source.instance, source.corner / 3, {CORNER_INSET, CORNER_INSET}, false};
    if (source.corner % 3 != 0) {
        site.weight[source.corner % 3 - 1] = 1 - 2 * CORNER_INSET;
    }
    const float open = baker_open(bake, worker, site, 0);
    const uint8_t grey = (uint8_t)(srgb_from_linear(open) * 255 + 0.5F);
    return (ply_vertex){
        .position =
            world_in_file(bake->world, affine_point(placed->world_from_object, shape->positions[index])),
        .normal = shape->normals ? vec3_normalize(affine_direction(
                                       affine_for_normals(placed->world_from_object), shape->normals[index]))
                                 : hit_point(bake->world, site).face_normal,
        .uv = shape->uvs[0] ? (vec2){shape->uvs[0][index].x, 1 - shape->uvs[0][index].y} : (vec2){0, 0},
        .open = open,
        .grey = {grey, grey, grey},
    };
}

static bool bake_vertices(void *argument, size_t task, int worker, tsr_error *error) {
    (void)error;
    const vertex_job *job = argument;
    for (size_t i = task * VERTICES_PER_TASK; i < (task + 1) * VERTICES_PER_TASK && i < job->vertex_count;
         i++) {
        const ply_vertex vertex = bake_vertex(job->bake, worker, job->sources[i]);
        memcpy(job->vertices + i * VERTEX_BYTES, &vertex, VERTEX_BYTES);
    }
    return true;
}

static bool write_ply(baker *bake, const char *path, tsr_error *error) {
    vertex_job job = {.bake = bake};
    for (size_t place = 0; place < bake->chosen_count; place++) {
        job.vertex_count += vertices_of(baker_instance(bake, place)->mesh);
        job.face_count += baker_instance(bake, place)->mesh->primitive_count;
    }
    if (job.vertex_count > TSR_MAX_BAKE_VERTICES) {
        return FAIL(error, "%s: there are %zu vertices to bake, and the limit is %d", bake->world->path,
                    job.vertex_count, TSR_MAX_BAKE_VERTICES);
    }
    const char *header =
        arena_format(&bake->memory, error,
                     "ply\nformat binary_little_endian 1.0\nelement vertex %zu\n"
                     "property float x\nproperty float y\nproperty float z\n"
                     "property float nx\nproperty float ny\nproperty float nz\n"
                     "property float s\nproperty float t\nproperty float ao\n"
                     "property uchar red\nproperty uchar green\nproperty uchar blue\n"
                     "element face %zu\nproperty list uchar uint vertex_indices\nend_header\n",
                     job.vertex_count, job.face_count);
    const size_t header_size = header ? strlen(header) : 0;
    const size_t size = header_size + job.vertex_count * VERTEX_BYTES + job.face_count * FACE_BYTES;
    char *file = header ? ARENA_NEW(&bake->memory, char, size, error) : NULL;
    job.sources = file ? ARENA_NEW(&bake->memory, vertex_source, job.vertex_count, error) : NULL;
    if (!job.sources) {
        return false;
    }
    memcpy(file, header, header_size + 1);
    job.vertices = file + header_size;
    job.faces = job.vertices + job.vertex_count * VERTEX_BYTES;
    for (size_t place = 0, vertices = 0, faces = 0; place < bake->chosen_count; place++) {
        add_faces(&job, place, vertices, job.faces + faces * FACE_BYTES);
        vertices += vertices_of(baker_instance(bake, place)->mesh);
        faces += baker_instance(bake, place)->mesh->primitive_count;
    }
    return baker_run(bake, job.vertex_count / VERTICES_PER_TASK + 1, bake_vertices, &job, error) &&
           tsr_write_file(path, file, size, error);
}

bool tsr_bake_vertices(tsr_context *context, const tsr_scene *scene, const tsr_bake_options *options,
                       const char *path, tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    const tsr_bake_options defaults = tsr_default_bake_options();
    options = options ? options : &defaults;
    if (!RESERVED_CHECK(tsr_bake_options, options, error)) {
        return false;
    }
    baker bake;
    const bool done = baker_choose(&bake, context, scene, options, error) && write_ply(&bake, path, error);
    baker_free(&bake);
    return done;
}
