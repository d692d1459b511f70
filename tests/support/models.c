#include "support/models.h"

#include "base/file.h"
#include "image/codec.h"

#include <string.h>

static const model *load(fixture *test, const char *path) {
    return model_load(test->context, &test->memory, path,
                      (model_options){.crease_angle = DEFAULT_CREASE_ANGLE, .scene = -1}, &test->error);
}

const model *fixture_model(fixture *test, const char *path) {
    const model *loaded = load(test, path);
    assert_ok(loaded, test->error);
    return loaded;
}

const char *fixture_model_error(fixture *test, const char *path) {
    if (load(test, path)) {
        fail_at(__FILE__, __LINE__, "%s was accepted", path);
    }
    assert_contains(test->error.message, path_file_name(path));
    return test->error.message;
}

const char *fixture_write_png(fixture *test, const char *name, const uint32_t texels[4]) {
    uint8_t bytes[16];
    for (size_t i = 0; i < sizeof bytes; i++) {
        bytes[i] = (uint8_t)(texels[i / 4] >> (24 - i % 4 * 8));
    }
    const tsr_image image = {.width = 2, .height = 2, .channels = 4, .type = TSR_UINT8, .pixels = bytes};
    byte_array file = {0};
    assert_ok(image_encode(&image, ".png", &file, &test->error), test->error);
    const char *path = fixture_write_bytes(test, name, file.items, file.count);
    ARRAY_FREE(file);
    return path;
}

mesh_vertex vertex_at(const mesh *shape, vec3 position) {
    for (uint32_t i = 0; i < shape->vertex_count; i++) {
        if (vec3_length(vec3_subtract(shape->positions[i], position)) < 1e-5F) {
            return mesh_get_vertex(shape, i);
        }
    }
    fail_at(__FILE__, __LINE__, "no vertex is at [%g, %g, %g]", (double)position.x, (double)position.y,
            (double)position.z);
}

static vec3 area_of(const mesh *shape, size_t triangle) {
    const uint32_t *corners = shape->indices + 3 * triangle;
    const vec3 first = shape->positions[corners[0]];
    return vec3_scale(vec3_cross(vec3_subtract(shape->positions[corners[1]], first),
                                 vec3_subtract(shape->positions[corners[2]], first)),
                      0.5F);
}

vec3 front_area(const mesh *shape) {
    vec3 sum = {0};
    for (size_t i = 0; i < mesh_triangle_count(shape); i++) {
        sum = vec3_add(sum, area_of(shape, i));
    }
    return sum;
}

float total_area(const mesh *shape) {
    float sum = 0;
    for (size_t i = 0; i < mesh_triangle_count(shape); i++) {
        sum += vec3_length(area_of(shape, i));
    }
    return sum;
}

vec3 map_at(const material_map *map, vec2 uv) {
    if (!map->texture) {
        fail_at(__FILE__, __LINE__, "the material lacks this map");
    }
    const uv_transform to = map->transform;
    return texture_lookup(map->texture,
                          (vec2){uv.x * to.u_axis.x + uv.y * to.v_axis.x + to.offset.x,
                                 uv.x * to.u_axis.y + uv.y * to.v_axis.y + to.offset.y},
                          0);
}

char *double_quoted(fixture *test, const char *text) {
    char *json = arena_format(&test->memory, &test->error, "%s", text);
    assert_ok(json, test->error);
    for (char *at = json; (at = strchr(at, '\''));) {
        *at = '"';
    }
    return json;
}
