#include "shade/shadow/survey.h"

#include "shade/shadow/cast.h"

enum { POINTS_A_SIDE = 128 }; // about, in a square picture

static view coarser_view(view eye, int step) {
    eye.scale /= (float)step;
    eye.center = (vec2){eye.center.x / (float)step, eye.center.y / (float)step};
    eye.width = (eye.width + step - 1) / step;
    eye.height = (eye.height + step - 1) / step;
    return eye;
}

bool survey_take(const tsr_context *context, arena *memory, const shadow_request *request, survey *seen,
                 tsr_error *error) {
    const view *lens = request->camera_view;
    const int step = 1 + floor_to_int(sqrtf((float)lens->width * (float)lens->height) / POINTS_A_SIDE);
    const view eye = coarser_view(*lens, step);
    const size_t count = (size_t)eye.width * (size_t)eye.height;
    float *nearness = ARENA_NEW(memory, float, count + view_tile_count(&eye), error);
    seen_point *points = nearness ? ARENA_NEW(memory, seen_point, count, error) : NULL;
    if (!points || !cast_draw(context, request, &eye, CAST_RECEIVERS, nearness, error)) {
        return false;
    }
    *seen = (survey){.points = points, .step = step};
    const float nothing = view_least_nearness(&eye);
    for (int y = 0; y < eye.height; y++) {
        for (int x = 0; x < eye.width; x++, nearness++) {
            if (*nearness > nothing) {
                const float z = view_is_perspective(&eye) ? 1 / *nearness : -*nearness;
                points[seen->count++] =
                    (seen_point){view_unproject(&eye, (vec2){(float)x + 0.5F, (float)y + 0.5F}, z),
                                 view_pixel_size(lens, z)};
            }
        }
    }
    return true;
}
