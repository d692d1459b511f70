#include "load/formats/choose_reader.h"

#include <string.h>

typedef struct signature {
    const char *bytes;
    size_t size;
    model_reader *read;
} signature;

#define BYTES(text) text, sizeof(text) - 1

// A binary STL file may begin with any words, so these are more than a word.
static const signature SIGNATURES[] = {
    {BYTES("glTF\2\0\0\0"), gltf_read}, {BYTES("glTF\1\0\0\0"), gltf_read}, {BYTES("ply\n"), ply_read},
    {BYTES("ply\r"), ply_read},         {BYTES("OFF\n"), off_read},         {BYTES("OFF\r"), off_read},
    {BYTES("COFF\n"), off_read},        {BYTES("COFF\r"), off_read},
};

// These count only if the name says nothing.
static const signature HINTS[] = {
    {BYTES("solid "), stl_read}, {BYTES("PK\3\4"), threemf_read}, {BYTES("{"), gltf_read}};

static const struct {
    const char *extension;
    model_reader *read;
} EXTENSIONS[] = {{".obj", obj_read}, {".ply", ply_read},   {".stl", stl_read},  {".3mf", threemf_read},
                  {".off", off_read}, {".gltf", gltf_read}, {".glb", gltf_read}, {".vrm", gltf_read}};

static model_reader *match(file_contents head, const signature *list, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (head.size >= list[i].size && memcmp(head.bytes, list[i].bytes, list[i].size) == 0) {
            return list[i].read;
        }
    }
    return NULL;
}

model_reader *choose_reader(const char *path, file_contents head) {
    model_reader *read = match(head, SIGNATURES, COUNT_OF(SIGNATURES));
    for (size_t i = 0; !read && i < COUNT_OF(EXTENSIONS); i++) {
        read = path_has_extension(path, EXTENSIONS[i].extension) ? EXTENSIONS[i].read : NULL;
    }
    if (!read && (!strchr(path_file_name(path), '.') || path_has_extension(path, ".bin"))) {
        read = match(head, HINTS, COUNT_OF(HINTS));
    }
    return read ? read : imported_read;
}
