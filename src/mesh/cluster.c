// Sort-tile-recursive packing (Leutenegger, Lopez and Edgington 1997): sort the triangles along their longest
// axis, cut them into a few slabs of whole patches or clusters, and repeat in each. Only the cuts matter, so
// the sort is one counting pass that keeps apart just the slabs and the bins under the cuts. It is stable, so
// dividing it among threads cannot change the result.
#include "mesh/cluster.h"

#include <string.h>

enum {
    MAX_SLABS = 8,
    MAX_BINS = 256,
    MAX_PILES = 2 * MAX_SLABS,
    MAX_CHUNKS = 128,
    CHUNK_ITEMS = 8 * PATCH_TRIANGLES,
    TASK_ITEMS = 32 * PATCH_TRIANGLES, // a span up to this size is finished by one thread
};

// 2^32 over the golden ratio: its multiples spread evenly, and fall in step with no grid.
#define GOLDEN_STEP 0x9e3779b9U

typedef struct item {
    union {
        float center[3];
        uint32_t indices[3]; // once the item is in its place
    };
    uint32_t triangle;
} item;

// A run of items in one of the two buffers; sorting moves it to the same place in the other.
typedef struct span {
    uint32_t first, count;
    int buffer;
} span;

typedef struct chunk {
    uint32_t bins[MAX_BINS];
    uint32_t cursors[MAX_PILES];
} chunk;

typedef struct clustering {
    pool *workers;
    mesh *shape;
    item *buffers[2];
    uint8_t *item_bins;
    chunk *chunks; // MAX_CHUNKS, for the one span that all threads share
    span *tasks;
    size_t task_count;
} clustering;

typedef struct sorting {
    const item *from;
    item *to;
    uint8_t *item_bins;
    uint32_t count;
    chunk *chunks;
    uint32_t chunk_count;
    int axis;
    uint32_t bin_count;
    float low, bins_per_unit;
    float aspect;            // the longest side over the next longest
    uint8_t piles[MAX_BINS]; // by bin
    uint32_t pile_ends[MAX_PILES];
} sorting;

static uint32_t chunk_start(const sorting *sort, size_t index) {
    return (uint32_t)((uint64_t)sort->count * index / sort->chunk_count);
}

// From a sample, which is enough to choose an axis by: items beyond it fall into the end bins.
static box rough_bounds(const item *items, uint32_t count) {
    box bounds = box_empty();
    const uint32_t samples = (uint32_t)clamp_int((int)count / 16, 32, 1024);
    for (uint32_t i = 0; i < samples; i++) {
        const float *center = items[(uint64_t)(i * GOLDEN_STEP) * count >> 32].center;
        bounds = box_include(bounds, (vec3){center[0], center[1], center[2]});
    }
    return bounds;
}

static void count_chunk(void *job, size_t index, int worker) {
    (void)worker;
    const sorting *sort = job;
    const float low = sort->low;
    const float bins_per_unit = sort->bins_per_unit;
    const float last_bin = (float)(sort->bin_count - 1);
    uint8_t *item_bins = sort->item_bins;
    uint32_t *bins = sort->chunks[index].bins;
    memset(bins, 0, sort->bin_count * sizeof *bins);
    const item *from = sort->from;
    const int axis = sort->axis;
    for (size_t i = chunk_start(sort, index), end = chunk_start(sort, index + 1); i < end; i++) {
        const int bin = (int)clamp_float((from[i].center[axis] - low) * bins_per_unit, 0, last_bin);
        item_bins[i] = (uint8_t)bin;
        bins[bin]++;
    }
}

static void scatter_chunk(void *job, size_t index, int worker) {
    (void)worker;
    const sorting *sort = job;
    const item *from = sort->from;
    const uint8_t *item_bins = sort->item_bins;
    item *to = sort->to;
    uint32_t cursors[MAX_PILES];
    memcpy(cursors, sort->chunks[index].cursors, sizeof cursors);
    for (size_t i = chunk_start(sort, index), end = chunk_start(sort, index + 1); i < end; i++) {
        to[cursors[sort->piles[item_bins[i]]]++] = from[i];
    }
}

static void run_chunks(const clustering *work, sorting *sort, pool_task *task) {
    if (sort->chunk_count == 1) {
        task(sort, 0, 0);
    } else {
        pool_run(work->workers, sort->chunk_count, task, sort);
    }
}

// Bins between two cuts make one pile, and a bin under a cut makes its own. The cuts end with the span's
// count.
static void choose_piles(sorting *sort, const uint32_t *cuts, int cut_count) {
    const uint32_t *last = cuts + cut_count - 1;
    int pile = 0;
    bool closed = false;
    for (uint32_t bin = 0, end = 0; bin < sort->bin_count; bin++) {
        const uint32_t start = end;
        for (uint32_t index = 0; index < sort->chunk_count; index++) {
            end += sort->chunks[index].bins[bin];
        }
        if (end > start) {
            pile += closed || (*cuts < end && start > 0);
            closed = *cuts <= end;
            while (cuts < last && *cuts <= end) {
                cuts++;
            }
        }
        sort->piles[bin] = (uint8_t)pile;
    }
}

static void place_piles(sorting *sort) {
    for (uint32_t index = 0; index < sort->chunk_count; index++) {
        chunk *own = &sort->chunks[index];
        memset(own->cursors, 0, sizeof own->cursors);
        for (uint32_t bin = 0; bin < sort->bin_count; bin++) {
            own->cursors[sort->piles[bin]] += own->bins[bin];
        }
    }
    for (uint32_t pile = 0, total = 0; pile < MAX_PILES; pile++) {
        for (uint32_t index = 0; index < sort->chunk_count; index++) {
            const uint32_t count = sort->chunks[index].cursors[pile];
            sort->chunks[index].cursors[pile] = total;
            total += count;
        }
        sort->pile_ends[pile] = total;
    }
}

// Chooses the axis. A span that one thread finishes keeps its counts in `own`.
static void begin_sort(const clustering *work, span run, chunk *own, sorting *sort) {
    const bool shared = run.count > TASK_ITEMS;
    *sort = (sorting){
        .from = work->buffers[run.buffer] + run.first,
        .to = work->buffers[!run.buffer] + run.first,
        .item_bins = work->item_bins + run.first,
        .count = run.count,
        .chunks = shared ? work->chunks : own,
        .chunk_count = shared ? (uint32_t)min_int((int)run.count / CHUNK_ITEMS, MAX_CHUNKS) : 1,
        .bin_count = (uint32_t)clamp_int((int)run.count / 8, 32, MAX_BINS),
    };
    const box bounds = rough_bounds(sort->from, run.count);
    const vec3 size = box_size(bounds);
    const float longest = vec3_largest(size);
    sort->axis = size.x == longest ? 0 : size.y == longest ? 1 : 2;
    sort->low = vec3_component(bounds.low, sort->axis);
    sort->bins_per_unit = (float)sort->bin_count / longest;
    sort->aspect = longest / max_float(vec3_component(size, (sort->axis + 1) % 3),
                                       vec3_component(size, (sort->axis + 2) % 3));
}

// Moves the span to the other buffer.
static void finish_sort(const clustering *work, sorting *sort, const uint32_t *cuts, int cut_count) {
    run_chunks(work, sort, count_chunk);
    choose_piles(sort, cuts, cut_count);
    place_piles(sort);
    run_chunks(work, sort, scatter_chunk);
}

// A detailed object in a wide scene falls into one bin, which a cut would divide at random. This sorts the
// bin under the cut until it holds at most `crowd` items.
static void sharpen_cut(const clustering *work, span sorted, const uint32_t *pile_ends, uint32_t cut,
                        uint32_t crowd) {
    uint32_t start = 0;
    for (; *pile_ends <= cut; pile_ends++) {
        start = *pile_ends;
    }
    const span bin = {sorted.first + start, *pile_ends - start, sorted.buffer};
    if (start == cut || bin.count <= crowd || bin.count == sorted.count) {
        return;
    }
    chunk own;
    sorting sort;
    begin_sort(work, bin, &own, &sort);
    finish_sort(work, &sort, (const uint32_t[]){cut - start, bin.count}, 2);
    memcpy(work->buffers[bin.buffer] + bin.first, sort.to, bin.count * sizeof(item));
    sharpen_cut(work, bin, sort.pile_ends, cut - start, crowd);
}

// Cuts a span into as many slabs as will give square pieces in the end, and returns their number.
static int cut_into_slabs(const clustering *work, span run, span slabs[MAX_SLABS]) {
    chunk own;
    sorting sort;
    begin_sort(work, run, &own, &sort);
    const uint32_t unit = run.count > PATCH_TRIANGLES ? PATCH_TRIANGLES : CLUSTER_TRIANGLES;
    const int pieces = (int)((run.count + unit - 1) / unit);
    const int slab_count =
        clamp_int(floor_to_int(sqrtf((float)pieces * sort.aspect) + 0.5F), 2, min_int(pieces, MAX_SLABS));
    uint32_t cuts[MAX_SLABS];
    for (int slab = 0; slab < MAX_SLABS; slab++) {
        cuts[slab] = slab + 1 < slab_count ? (uint32_t)(pieces * (slab + 1) / slab_count) * unit : run.count;
    }
    finish_sort(work, &sort, cuts, slab_count);
    run.buffer = !run.buffer;
    for (uint32_t slab = 0, start = 0; start < run.count; start = cuts[slab++]) {
        if (cuts[slab] < run.count) {
            sharpen_cut(work, run, sort.pile_ends, cuts[slab],
                        (cuts[slab] - start) / 8 + CLUSTER_TRIANGLES / 2);
        }
        slabs[slab] = (span){run.first + start, cuts[slab] - start, run.buffer};
    }
    return slab_count;
}

static void finish_span(const clustering *work, span run) {
    if (run.count > CLUSTER_TRIANGLES) {
        span slabs[MAX_SLABS];
        for (int slab = 0, count = cut_into_slabs(work, run, slabs); slab < count; slab++) {
            finish_span(work, slabs[slab]);
        }
        return;
    }
    for (uint32_t i = run.first; i < run.first + run.count; i++) {
        const size_t triangle = work->buffers[run.buffer][i].triangle;
        memcpy(work->buffers[0][i].indices, &work->shape->indices[3 * triangle], sizeof(uint32_t[3]));
    }
}

static void finish_task(void *job, size_t index, int worker) {
    (void)worker;
    const clustering *work = job;
    finish_span(work, work->tasks[index]);
}

static void cut_into_tasks(clustering *work, span run) {
    if (run.count <= TASK_ITEMS) {
        work->tasks[work->task_count++] = run;
        return;
    }
    span slabs[MAX_SLABS];
    for (int slab = 0, count = cut_into_slabs(work, run, slabs); slab < count; slab++) {
        cut_into_tasks(work, slabs[slab]);
    }
}

// The centre of the bounds keeps the halves of a quad together; it is halved so that no difference overflows.
static void make_items(void *job, size_t first, size_t end) {
    const clustering *work = job;
    const vec3 *positions = work->shape->positions;
    for (size_t triangle = first; triangle < end; triangle++) {
        const uint32_t *corners = &work->shape->indices[3 * triangle];
        const vec3 a = positions[corners[0]];
        const box bounds =
            box_include(box_include((box){a, a}, positions[corners[1]]), positions[corners[2]]);
        const vec3 center = vec3_add_scaled(vec3_scale(bounds.low, 0.25F), bounds.high, 0.25F);
        work->buffers[0][triangle] =
            (item){.center = {center.x, center.y, center.z}, .triangle = (uint32_t)triangle};
    }
}

static void store_indices(void *job, size_t first, size_t end) {
    const clustering *work = job;
    for (size_t i = first; i < end; i++) {
        memcpy(&work->shape->indices[3 * i], work->buffers[0][i].indices, sizeof(uint32_t[3]));
    }
}

bool mesh_order_triangles(const tsr_context *context, mesh *shape, tsr_error *error) {
    const uint32_t count = mesh_triangle_count(shape);
    if (count <= CLUSTER_TRIANGLES) {
        return true;
    }
    arena scratch = {0};
    clustering work = {
        .workers = context->workers,
        .shape = shape,
        .buffers = {ARENA_NEW(&scratch, item, count, error), ARENA_NEW(&scratch, item, count, error)},
        .item_bins = ARENA_NEW(&scratch, uint8_t, count, error),
        .chunks = ARENA_NEW(&scratch, chunk, count > TASK_ITEMS ? MAX_CHUNKS : 0, error),
        .tasks = ARENA_NEW(&scratch, span, mesh_patch_count(shape), error),
    };
    const bool ok = work.buffers[0] && work.buffers[1] && work.item_bins && work.chunks && work.tasks;
    if (ok) {
        pool_run_ranges(work.workers, count, CHUNK_ITEMS, make_items, &work);
        cut_into_tasks(&work, (span){.count = count});
        pool_run(work.workers, work.task_count, finish_task, &work);
        pool_run_ranges(work.workers, count, CHUNK_ITEMS, store_indices, &work);
    }
    arena_free(&scratch);
    return ok;
}

bool mesh_cluster(const tsr_context *context, arena *memory, mesh *shape, tsr_error *error) {
    return mesh_order_triangles(context, shape, error) && mesh_bound(context, memory, shape, error);
}
