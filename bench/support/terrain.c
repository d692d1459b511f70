#include "support/terrain.h"

#include "base/vector.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { WAVES = 7, HEADER_BYTES = 512, FACE_BYTES = 1 + 3 * sizeof(int32_t) };

static vec3 terrain_point(double u, double v) {
    const double x = 16 * (u - 0.5);
    const double z = 9 * (v - 0.5);
    double height = 0;
    for (int wave = 0; wave < WAVES; wave++) {
        const double frequency = 1.3 * pow(1.7, wave);
        height += 0.22 / frequency * sin(frequency * (x * cos(2.4 * wave) + z * sin(2.4 * wave)) + wave);
    }
    return (vec3){(float)x, (float)height, (float)z};
}

static char *put_face(char *end, int32_t a, int32_t b, int32_t c) {
    *end = 3;
    memcpy(end + 1, (const int32_t[]){a, b, c}, FACE_BYTES - 1);
    return end + FACE_BYTES;
}

static void write_terrain(const char *path, int triangles) {
    const int rows = (int)lround(sqrt(triangles / 2.0 * 9 / 16));
    const int columns = (triangles / 2 + rows - 1) / rows;
    const int vertices = (rows + 1) * (columns + 1);
    const int faces = 2 * rows * columns;

    tsr_error error;
    arena memory = {0};
    char *bytes = ARENA_NEW(
        &memory, char, HEADER_BYTES + (size_t)vertices * sizeof(vec3) + (size_t)faces * FACE_BYTES, &error);
    bench_require(bytes, &error);
    char *end = bytes + snprintf(bytes, HEADER_BYTES,
                                 "ply\nformat binary_little_endian 1.0\nelement vertex %d\nproperty float x\n"
                                 "property float y\nproperty float z\nelement face %d\n"
                                 "property list uchar int vertex_indices\nend_header\n",
                                 vertices, faces);
    for (int row = 0; row <= rows; row++) {
        for (int column = 0; column <= columns; column++, end += sizeof(vec3)) {
            const vec3 point = terrain_point((double)column / columns, (double)row / rows);
            memcpy(end, &point, sizeof point);
        }
    }
    for (int cell = 0; cell < rows * columns; cell++) {
        const int32_t corner = cell + cell / columns;
        end = put_face(end, corner, corner + columns + 1, corner + 1);
        end = put_face(end, corner + 1, corner + columns + 1, corner + columns + 2);
    }
    bench_require(tsr_write_file(path, bytes, (size_t)(end - bytes), &error), &error);
    arena_free(&memory);
}

bench_text terrain_file(const char *folder, int triangles) {
    const bench_text path = bench_format("%s/terrain-%d.ply", folder, triangles);
    if (access(path.text, R_OK) != 0) {
        write_terrain(path.text, triangles);
    }
    return path;
}
