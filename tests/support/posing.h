// Scenes at some time, and small rigged glTF files written in a test.
#ifndef SUPPORT_POSING_H
#define SUPPORT_POSING_H

#include "support/models.h"
#include "support/rendering.h"
#include "support/scenes.h"
#include "world/world.h"

// These load `yaml`, and the second poses it. The fixture owns the results.
const tsr_scene *fixture_keep_scene(fixture *test, const char *yaml);
const world *fixture_pose(fixture *test, const char *yaml, double time);

// Where the first instance's vertex with this number in its glTF file is, in world space.
vec3 posed_vertex(const world *posed, uint32_t source);

// Starts as {.test = test}.
typedef struct gltf_writer {
    fixture *test;
    float words[32768];
    size_t used;
    int accessor_count;
    const char *accessors;
} gltf_writer;

// These add an accessor of `count` numbers and return its index. `width` is 1, 3, 4 or 16.
int gltf_put_floats(gltf_writer *file, int width, const float *values, size_t count);
int gltf_put_shorts(gltf_writer *file, int width, const uint16_t *values, size_t count);
#define PUT_FLOATS(file, width, ...)                                                                         \
    gltf_put_floats(file, width, (const float[]){__VA_ARGS__},                                               \
                    sizeof((const float[]){__VA_ARGS__}) / sizeof(float))

// Writes model.gltf. `body` is its other top-level members, with ' for ".
void gltf_finish(const gltf_writer *file, const char *body);

#endif
