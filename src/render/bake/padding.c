#include "render/bake/padding.h"

enum { ROWS_PER_TASK = 16 };

typedef struct pass_job {
    float *from, *to;
    int width, height;
} pass_job;

static float mean_around(const float *const rows[3], int x, int width) {
    const int columns[3] = {x > 0 ? x - 1 : width - 1, x, x + 1 < width ? x + 1 : 0};
    float sum = 0;
    int count = 0;
    for (int i = 0; i < 9; i++) {
        const float value = rows[i / 3][columns[i % 3]];
        sum += value == EMPTY_TEXEL ? 0 : value;
        count += value != EMPTY_TEXEL;
    }
    return count > 0 ? sum / (float)count : EMPTY_TEXEL;
}

static void pad_rows(void *argument, size_t first, size_t end) {
    const pass_job *job = argument;
    const size_t width = (size_t)job->width;
    for (size_t y = first; y < end; y++) {
        const float *const rows[3] = {job->from + (size_t)wrap_texel((int)y - 1, job->height) * width,
                                      job->from + y * width,
                                      job->from + (size_t)wrap_texel((int)y + 1, job->height) * width};
        for (int x = 0; x < job->width; x++) {
            job->to[y * width + (size_t)x] =
                rows[1][x] == EMPTY_TEXEL ? mean_around(rows, x, job->width) : rows[1][x];
        }
    }
}

const float *pad_islands(pool *workers, arena *memory, float *texels, int width, int height, int passes,
                         tsr_error *error) {
    pass_job job = {.to = ARENA_NEW(memory, float, (size_t)width *(size_t)height, error),
                    .width = width,
                    .height = height};
    job.from = texels;
    if (!job.to) {
        return NULL;
    }
    for (int pass = 0; pass < passes; pass++) {
        pool_run_ranges(workers, (size_t)height, ROWS_PER_TASK, pad_rows, &job);
        job = (pass_job){job.to, job.from, width, height};
    }
    return job.from;
}
