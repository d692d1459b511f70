#include "render/splats.h"

#include "mesh/grouping.h"

#include <string.h>

enum { SPLATS_A_TASK = 4096, HALF_KEY_BITS = 16 };

// In pixels. Anything wider looks the same, and its coordinates could overflow.
#define MAX_WIDTH 1e12F

// Pixels in all the billboards' rectangles together: some minutes of blending.
#define MAX_COVER 1e11

typedef struct projecting {
    const view *eye;
    const billboard_cloud *cloud;
    splat *splats;
} projecting;

static pixel_rectangle area_around(const view *eye, vec2 center, float reach) {
    return (pixel_rectangle){max_int(floor_to_int(center.x - reach), 0),
                             max_int(floor_to_int(center.y - reach), 0),
                             min_int(floor_to_int(center.x + reach), eye->width - 1),
                             min_int(floor_to_int(center.y + reach), eye->height - 1)};
}

static void project_range(void *job, size_t first, size_t end) {
    const projecting *work = job;
    const view *eye = work->eye;
    const affine view_from_cloud = view_from_object(eye, affine_translation(work->cloud->origin));
    for (size_t i = first; i < end; i++) {
        const billboard *board = &work->cloud->items[i];
        const vec3 seen = affine_point(view_from_cloud, board->place);
        const float shrink = view_is_perspective(eye) ? 1 / seen.z : 1;
        const float true_width = min_float(board->width * eye->scale * shrink, MAX_WIDTH);
        const float width = max_float(true_width, 1);
        const float cosine = board->turn == 0 ? 1 : (float)cos_degrees(board->turn);
        const float sine = board->turn == 0 ? 0 : (float)sin_degrees(board->turn);
        splat *made = &work->splats[i];
        *made = (splat){.center = {eye->center.x + seen.x * shrink, eye->center.y + seen.y * shrink},
                        .u_slope = {cosine / width, -sine / width},
                        .width = width,
                        .nearness = view_is_perspective(eye) ? shrink : -seen.z,
                        .color = board->color,
                        .opacity = board->opacity * (true_width / width) * (true_width / width),
                        .cloud = work->cloud};
        // Its edges fade over a pixel, half of it outside; and pixels are judged at their centres.
        const float reach = (width + 1) / 2 * (fabsf(cosine) + fabsf(sine)) - 0.5F;
        made->area = seen.z >= eye->near && made->opacity > 0 ? area_around(eye, made->center, reach)
                                                              : rectangle_empty();
    }
}

// Rises with the value.
static uint32_t ordered_bits(float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 31 ? ~bits : bits | 1U << 31;
}

// Two stable passes of a radix sort, so that of two at one depth the later is in front. `order` starts with
// the numbers of the splats to sort.
static bool sort_far_to_near(const tsr_context *context, arena *scratch, const splat *splats, uint32_t *order,
                             uint32_t count, tsr_error *error) {
    uint32_t *keys = ARENA_NEW(scratch, uint32_t, count, error);
    for (int shift = 0; keys && shift <= HALF_KEY_BITS; shift += HALF_KEY_BITS) {
        for (uint32_t i = 0; i < count; i++) {
            keys[i] = (uint16_t)(ordered_bits(splats[order[i]].nearness) >> shift);
        }
        grouping sorted;
        const keyed_items items = {.keys = keys, .count = count, .key_count = 1U << HALF_KEY_BITS};
        if (!grouping_create(context, scratch, items, &sorted, error)) {
            return false;
        }
        for (uint32_t i = 0; i < count; i++) {
            keys[i] = order[sorted.members[i]];
        }
        memcpy(order, keys, count * sizeof *order);
    }
    return keys != NULL;
}

static bool list_by_rows(arena *memory, const view *eye, const splat *splats, const uint32_t *order,
                         uint32_t count, splat_rows *rows, tsr_error *error) {
    const int row_count = tiles_across(eye->height);
    splat *items = ARENA_NEW(memory, splat, count, error);
    size_t *starts = ARENA_NEW(memory, size_t, (size_t)row_count + 1, error);
    if (!items || !starts) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        items[i] = splats[order[i]];
        for (int row = items[i].area.top / TILE_SIDE; row <= items[i].area.bottom / TILE_SIDE; row++) {
            starts[row]++;
        }
    }
    for (int row = 1; row <= row_count; row++) {
        starts[row] += starts[row - 1];
    }
    uint32_t *members = ARENA_NEW(memory, uint32_t, starts[row_count], error);
    for (uint32_t i = count; members && i-- > 0;) {
        for (int row = items[i].area.top / TILE_SIDE; row <= items[i].area.bottom / TILE_SIDE; row++) {
            members[--starts[row]] = i;
        }
    }
    *rows = (splat_rows){items, members, starts};
    return members != NULL;
}

// Lists the splats that show.
static bool find_visible(const splat *splats, size_t total, uint32_t *order, uint32_t *count,
                         tsr_error *error) {
    double cover = 0;
    for (uint32_t i = 0; i < total; i++) {
        const pixel_rectangle area = splats[i].area;
        if (!rectangle_is_empty(area)) {
            order[(*count)++] = i;
            cover += (double)(area.right - area.left + 1) * (area.bottom - area.top + 1);
        }
    }
    return cover <= MAX_COVER ||
           FAIL(
               error,
               "billboards cover %.3g pixels in all, more than the limit of %.3g; make them smaller or fewer",
               cover, MAX_COVER);
}

bool splats_prepare(const tsr_context *context, arena *memory, const world *posed, const view *eye,
                    splat_rows *rows, tsr_error *error) {
    const billboard_cloud *end = END_OF(posed->clouds, posed->cloud_count);
    size_t total = 0;
    for (const billboard_cloud *cloud = posed->clouds; cloud < end; cloud++) {
        total += cloud->count;
    }
    arena scratch = {0};
    splat *splats = ARENA_NEW(&scratch, splat, total, error);
    uint32_t *order = ARENA_NEW(&scratch, uint32_t, total, error);
    bool done = splats && order;
    if (done) {
        projecting work = {eye, posed->clouds, splats};
        for (; work.cloud < end; work.splats += work.cloud++->count) {
            pool_run_ranges(context->workers, work.cloud->count, SPLATS_A_TASK, project_range, &work);
        }
        uint32_t visible = 0;
        done = find_visible(splats, total, order, &visible, error) &&
               sort_far_to_near(context, &scratch, splats, order, visible, error) &&
               list_by_rows(memory, eye, splats, order, visible, rows, error);
    }
    arena_free(&scratch);
    return done || FAIL_WITHIN(error, "%s: ", posed->path);
}
