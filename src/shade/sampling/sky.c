#include "shade/sampling/sky.h"

#include "shade/environment_filter.h"

enum { MAX_COLUMNS = 1024, MAX_ROWS = 512, ROWS_PER_TASK = 16 };

typedef struct grid_job {
    const panorama *sky;
    int columns, rows;
    float *cells; // a row's start at its second value
} grid_job;

// The mean over a pixel of the bilinear look-up, which spreads a sun into its neighbours.
static float filtered_luminance(const panorama *sky, int x, int y) {
    static const float weights[3] = {0.125F, 0.75F, 0.125F};
    float sum = 0;
    for (int down = 0; down < 3; down++) {
        const vec3 *row =
            sky->pixels + (size_t)clamp_int(y + down - 1, 0, sky->height - 1) * (size_t)sky->width;
        sum += weights[down] * (weights[0] * luminance_of(row[x > 0 ? x - 1 : sky->width - 1]) +
                                weights[1] * luminance_of(row[x]) +
                                weights[2] * luminance_of(row[x + 1 < sky->width ? x + 1 : 0]));
    }
    return sum;
}

static float *row_of(const grid_job *job, int row) {
    return job->cells + (size_t)row * ((size_t)job->columns + 1);
}

// Each cell takes the mean of the pixels that it touches.
static void measure_rows(void *argument, size_t first, size_t end) {
    const grid_job *job = argument;
    const panorama *sky = job->sky;
    for (int row = (int)first; row < (int)end; row++) {
        for (int column = 0; column < job->columns; column++) {
            float sum = 0;
            float count = 0;
            for (int y = row * sky->height / job->rows; y * job->rows < (row + 1) * sky->height; y++) {
                for (int x = column * sky->width / job->columns; x * job->columns < (column + 1) * sky->width;
                     x++) {
                    sum += filtered_luminance(sky, x, y);
                    count++;
                }
            }
            row_of(job, row)[column + 1] = sum / count;
        }
    }
}

// Turns the weights after `values[0]` into their cumulative distribution, and returns their sum.
static double accumulate(float *values, int count, float floor) {
    double total = 0;
    for (int i = 1; i <= count; i++) {
        total += (double)max_float(values[i] - floor, 0);
    }
    double sum = 0;
    for (int i = 1; i <= count; i++) {
        sum += (double)max_float(values[i] - floor, 0);
        values[i] = total > 0 ? (float)(sum / total) : 1;
    }
    return total;
}

static sky_distribution *distribute(pool *workers, arena *memory, const panorama *sky, tsr_error *error) {
    const panorama grid = {min_int(sky->width, MAX_COLUMNS), min_int(sky->height, MAX_ROWS), NULL};
    grid_job job = {sky, grid.width, grid.height,
                    ARENA_NEW(memory, float, ((size_t)grid.width + 1) * (size_t)grid.height, error)};
    float *by_row = job.cells ? ARENA_NEW(memory, float, (size_t)job.rows + 1, error) : NULL;
    if (!by_row) {
        return NULL;
    }
    pool_run_ranges(workers, (size_t)job.rows, ROWS_PER_TASK, measure_rows, &job);
    double power = 0;
    for (int row = 0; row < job.rows; row++) {
        const double solid_angle = describe_row(&grid, row).solid_angle;
        for (int column = 1; column <= job.columns; column++) {
            power += (double)row_of(&job, row)[column] * solid_angle;
        }
    }
    for (int row = 0; row < job.rows; row++) {
        by_row[row + 1] = (float)accumulate(row_of(&job, row), job.columns, (float)(power / (4 * PI))) *
                          describe_row(&grid, row).solid_angle;
    }
    const bool stands_out = accumulate(by_row, job.rows, 0) > power / 100;
    const sky_distribution made = {stands_out ? job.columns : 0, stands_out ? job.rows : 0, by_row,
                                   job.cells};
    return arena_copy(memory, &made, 1, sizeof made, error);
}

bool sky_light_prepare(tsr_context *context, const world *posed, sky_light *sky, tsr_error *error) {
    const environment_light *environment = &posed->environment;
    *sky = (sky_light){.ambient = vec3_scale(posed->ambient.color, posed->ambient.intensity),
                       .intensity = environment->intensity,
                       .from_world = affine_rotation((vec3){0, -environment->rotation, 0}),
                       .to_world = affine_rotation((vec3){0, environment->rotation, 0})};
    if (!environment->map || environment->intensity == 0) {
        return true;
    }
    sky->panorama = &environment->map->background;
    const cache_key key = {"sky distribution", environment->map_fingerprint};
    cache_entry *entry = cache_open(&context->cache, posed->memory, key, error);
    if (entry && !entry->value) {
        entry->value = distribute(context->workers, &entry->memory, sky->panorama, error);
    }
    if (entry && entry->value) {
        sky->distribution = *(const sky_distribution *)entry->value;
    }
    return entry && entry->value;
}
