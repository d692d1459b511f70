// Numbers are written in this machine's byte order, which is little-endian.
#include "importer/glb.h"

#include "base/elementary.h"
#include "importer/report.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { GL_UNSIGNED_INT = 5125, GL_FLOAT = 5126 };

glb glb_begin(const imported_scene *scene, source_traits traits) {
    return (glb){.scene = scene,
                 .traits = traits,
                 .root = json_pack("{s{ss}}", "asset", "version", "2.0"),
                 .node_places = json_object(),
                 .mesh_holders = json_object(),
                 .image_places = json_object(),
                 .white_twins = importer_allocate(scene->mNumMaterials, sizeof(json_int_t))};
}

json_int_t glb_add(glb *file, const char *collection, json_t *entry) {
    if (!json_object_get(file->root, collection)) {
        json_object_set_new(file->root, collection, json_array());
    }
    json_t *list = json_object_get(file->root, collection);
    json_array_append_new(list, entry);
    return (json_int_t)json_array_size(list) - 1;
}

json_t *glb_entry(const glb *file, const char *collection, json_int_t index) {
    return json_array_get(json_object_get(file->root, collection), (size_t)index);
}

json_int_t glb_add_view(glb *file, const void *bytes, size_t size) {
    const size_t offset = file->binary.count;
    tsr_error error;
    if (!ARRAY_RESERVE(file->binary, offset + size + 1, &error)) {
        importer_fail(OUT_OF_MEMORY);
    }
    memcpy(file->binary.items + offset, bytes, size);
    file->binary.count += size;
    return glb_add(
        file, "bufferViews",
        json_pack("{sisIsI}", "buffer", 0, "byteOffset", (json_int_t)offset, "byteLength", (json_int_t)size));
}

static json_int_t add_accessor(glb *file, const char *type, int component, json_int_t view, size_t count) {
    return glb_add(file, "accessors",
                   json_pack("{sssisIsI}", "type", type, "componentType", component, "bufferView", view,
                             "count", (json_int_t)count));
}

static void check_finite(const float *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(values[i])) {
            importer_fail("it has a number that is not finite");
        }
    }
}

json_int_t glb_add_floats(glb *file, const char *type, int width, const float *values, size_t count) {
    check_finite(values, count * (size_t)width);
    return add_accessor(file, type, GL_FLOAT,
                        glb_add_view(file, values, count * (size_t)width * sizeof *values), count);
}

json_int_t glb_add_integers(glb *file, const char *type, int width, const uint32_t *values, size_t count) {
    return add_accessor(file, type, GL_UNSIGNED_INT,
                        glb_add_view(file, values, count * (size_t)width * sizeof *values), count);
}

json_t *glb_numbers(const float *values, size_t count) {
    check_finite(values, count);
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(list, json_real((double)values[i]));
    }
    return list;
}

float glb_linear(float encoded) {
    const double value = (double)clamp_float(encoded, 0, 1);
    return (float)(value <= 0.04045 ? value / 12.92 : portable_pow((value + 0.055) / 1.055, 2.4));
}

void glb_matrix(const struct aiMatrix4x4 *matrix, float columns[16]) {
    const struct aiMatrix4x4 m = *matrix;
    const float transposed[] = {m.a1, m.b1, m.c1, 0, m.a2, m.b2, m.c2, 0,
                                m.a3, m.b3, m.c3, 0, m.a4, m.b4, m.c4, 1};
    memcpy(columns, transposed, sizeof transposed);
}

static void write_chunk(const char *kind, const char *bytes, size_t size) {
    fwrite(&(uint32_t){(uint32_t)size}, sizeof(uint32_t), 1, stdout);
    fwrite(kind, 4, 1, stdout);
    fwrite(bytes, 1, size, stdout);
}

// Our reader takes numbers at any alignment, so nothing is padded.
void glb_write(glb *file) {
    glb_add(file, "buffers", json_pack("{sI}", "byteLength", (json_int_t)file->binary.count));
    const char *json = json_dumps(file->root, JSON_COMPACT);
    const size_t size = sizeof(uint32_t[3 + 2 + 2]) + strlen(json) + file->binary.count;
    if (size > UINT32_MAX) {
        importer_fail("its meshes and images pass the limit of 4 GiB");
    }
    fputs("glTF", stdout);
    fwrite((const uint32_t[]){2, (uint32_t)size}, sizeof(uint32_t), 2, stdout);
    write_chunk("JSON", json, strlen(json));
    write_chunk("BIN", file->binary.items ? file->binary.items : "", file->binary.count);
}
