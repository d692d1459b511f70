// Usage: print_triangles MODEL auto|flat
// Prints a line for each corner of each triangle, in the model's space: its position, and its normal.
#include "load/model.h"

#include <stdio.h>
#include <string.h>

static void print_triangle(const model_part *part, const uint32_t *corners) {
    const vec3 *positions = part->mesh->positions;
    const vec3 flat = vec3_cross(vec3_subtract(positions[corners[1]], positions[corners[0]]),
                                 vec3_subtract(positions[corners[2]], positions[corners[0]]));
    for (int i = 0; i < 3; i++) {
        const vec3 at = affine_point(part->model_from_mesh, positions[corners[i]]);
        const vec3 normal =
            vec3_normalize(affine_direction(affine_for_normals(part->model_from_mesh),
                                            part->mesh->normals ? part->mesh->normals[corners[i]] : flat));
        printf("%.9g %.9g %.9g %.9g %.9g %.9g\n", (double)at.x, (double)at.y, (double)at.z, (double)normal.x,
               (double)normal.y, (double)normal.z);
    }
}

int main(int count, char **arguments) {
    tsr_error error = {"usage: print_triangles MODEL auto|flat"};
    const tsr_context_options usual = tsr_default_context_options();
    tsr_context *context = count == 3 ? tsr_context_create(&usual, &error) : NULL;
    const model_options options = {.normals = context && strcmp(arguments[2], "flat") == 0 ? NORMALS_FLAT
                                                                                           : NORMALS_AUTO,
                                   .crease_angle = DEFAULT_CREASE_ANGLE,
                                   .skip_materials = true,
                                   .scene = -1};
    const model *loaded =
        context ? model_load(context, &context->memory, arguments[1], options, &error) : NULL;
    for (size_t part = 0; loaded && part < loaded->part_count; part++) {
        const mesh *shape = loaded->parts[part].mesh;
        for (size_t triangle = 0; triangle < mesh_triangle_count(shape); triangle++) {
            print_triangle(&loaded->parts[part], shape->indices + 3 * triangle);
        }
    }
    if (!loaded) {
        fprintf(stderr, "%s\n", error.message);
    }
    tsr_context_free(context);
    return loaded ? 0 : 2;
}
