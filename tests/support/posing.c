#include "support/posing.h"

#include "anim/pose.h"

#include <string.h>

static void free_scene(void *scene) {
    tsr_scene_free(scene);
}

const tsr_scene *fixture_keep_scene(fixture *test, const char *yaml) {
    tsr_scene *scene = fixture_scene(test, yaml);
    assert_ok(arena_defer(&test->memory, free_scene, scene, &test->error), test->error);
    return scene;
}

const world *fixture_pose(fixture *test, const char *yaml, double time) {
    const world *posed =
        scene_pose(test->context, &test->memory, fixture_keep_scene(test, yaml), time, &test->error);
    assert_ok(posed, test->error);
    return posed;
}

vec3 posed_vertex(const world *posed, uint32_t source) {
    const mesh *shape = posed->instances[0].mesh;
    for (uint32_t i = 0; shape->sources && i < shape->vertex_count; i++) {
        if (shape->sources[i] == source) {
            return affine_point(posed->instances[0].world_from_object, shape->positions[i]);
        }
    }
    fail_at(__FILE__, __LINE__, "no vertex comes from %u", source);
}

static int put(gltf_writer *file, int width, const void *values, size_t count, size_t size) {
    assert_true(file->used + count < COUNT_OF(file->words));
    memcpy(&file->words[file->used], values, count * size);
    const char *type = width == 1    ? "SCALAR"
                       : width == 16 ? "MAT4"
                                     : fixture_format(file->test, "VEC%d", width);
    file->accessors = fixture_format(
        file->test,
        "%s%s{'bufferView': 0, 'byteOffset': %zu, 'componentType': %d, 'type': '%s', 'count': %zu}",
        file->accessors ? file->accessors : "", file->accessors ? ", " : "", file->used * sizeof(float),
        size == sizeof(float) ? 5126 : 5123, type, count / (size_t)width);
    file->used += (count * size + 3) / sizeof(float);
    return file->accessor_count++;
}

int gltf_put_floats(gltf_writer *file, int width, const float *values, size_t count) {
    return put(file, width, values, count, sizeof *values);
}

int gltf_put_shorts(gltf_writer *file, int width, const uint16_t *values, size_t count) {
    return put(file, width, values, count, sizeof *values);
}

void gltf_finish(const gltf_writer *file, const char *body) {
    fixture *test = file->test;
    const size_t size = file->used * sizeof(float);
    const char *json =
        fixture_format(test,
                       "{'asset': {'version': '2.0'}, 'buffers': [{'uri': 'model.bin', 'byteLength': %zu}], "
                       "'bufferViews': [{'buffer': 0, 'byteLength': %zu}], 'accessors': [%s], %s}",
                       size, size, file->accessors, body);
    fixture_restart(test, 2, test->context->isa);
    fixture_write_bytes(test, "model.bin", file->words, size);
    fixture_write(test, "model.gltf", double_quoted(test, json));
}
