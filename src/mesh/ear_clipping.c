// Ear clipping (Meisters 1975), with two measures against quadratic time: a corner is looked at again only
// when a neighbour goes, and the corners that could lie in an ear are kept in a tree of boxes.
#include "mesh/ear_clipping.h"

#include "base/arena.h"

#include <stdlib.h>

enum { LEAF_BLOCKERS = 8, MAX_EXACT_PASSES = 4 };

// An outline that crosses itself runs out of true ears, and then the standard falls.
typedef enum standard { EMPTY_EARS, CONVEX_CORNERS, ANY_CORNERS } standard;

typedef struct corner_state {
    uint32_t previous, next;
    bool clipped, queued;
    bool deferred; // a neighbour went while it waited; going round again keeps the triangles from fanning
} corner_state;

typedef struct rectangle {
    vec2 low, high;
} rectangle;

typedef struct clipper {
    const vec2 *outline;
    uint32_t count, remaining;
    corner_state *corners;
    uint32_t *queue; // a ring of `count`
    uint32_t queue_start, queue_length;
    uint64_t *blockers; // corners that are not convex, in the low halves, sorted by Morton code
    uint32_t blocker_count;
    rectangle *tree; // node n has children 2n and 2n + 1, each with half of its blockers
    uint32_t *triangles;
} clipper;

static rectangle rectangle_include(rectangle bounds, vec2 point) {
    return (rectangle){{min_float(bounds.low.x, point.x), min_float(bounds.low.y, point.y)},
                       {max_float(bounds.high.x, point.x), max_float(bounds.high.y, point.y)}};
}

static double turn_at(const clipper *work, uint32_t corner) {
    const corner_state *state = &work->corners[corner];
    return turn_of(work->outline[state->previous], work->outline[corner], work->outline[state->next]);
}

static uint64_t morton_code(rectangle bounds, vec2 point) {
    const float size = max_float(bounds.high.x - bounds.low.x, bounds.high.y - bounds.low.y);
    const uint64_t x = (uint64_t)(clamp_float((point.x - bounds.low.x) / size, 0, 1) * 65535);
    const uint64_t y = (uint64_t)(clamp_float((point.y - bounds.low.y) / size, 0, 1) * 65535);
    uint64_t code = 0;
    for (int bit = 0; bit < 16; bit++) {
        code |= (x >> bit & 1) << 2 * bit | (y >> bit & 1) << (2 * bit + 1);
    }
    return code;
}

static int compare_blockers(const void *first, const void *second) {
    const uint64_t a = *(const uint64_t *)first;
    const uint64_t b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

static rectangle build_node(const clipper *work, size_t node, uint32_t first, uint32_t end) {
    rectangle bounds = {{FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX}};
    if (end - first > LEAF_BLOCKERS) {
        const uint32_t middle = first + (end - first) / 2;
        const rectangle right = build_node(work, 2 * node + 1, middle, end);
        bounds = rectangle_include(rectangle_include(build_node(work, 2 * node, first, middle), right.low),
                                   right.high);
    } else {
        for (uint32_t i = first; i < end; i++) {
            bounds = rectangle_include(bounds, work->outline[(uint32_t)work->blockers[i]]);
        }
    }
    return work->tree[node] = bounds;
}

static void build_tree(clipper *work) {
    rectangle bounds = {work->outline[0], work->outline[0]};
    for (uint32_t corner = 0; corner < work->count; corner++) {
        bounds = rectangle_include(bounds, work->outline[corner]);
    }
    work->blocker_count = 0;
    for (uint32_t corner = 0; corner < work->count; corner++) {
        if (!work->corners[corner].clipped && turn_at(work, corner) <= 0) {
            work->blockers[work->blocker_count++] = morton_code(bounds, work->outline[corner]) << 32 | corner;
        }
    }
    qsort(work->blockers, work->blocker_count, sizeof *work->blockers, compare_blockers);
    build_node(work, 1, 0, work->blocker_count);
}

// The ear's own corners do not count: the two sides of a keyhole's bridge share their ends.
static bool ear_touches(const vec2 ear[3], rectangle bounds) {
    const rectangle around =
        rectangle_include(rectangle_include((rectangle){ear[0], ear[0]}, ear[1]), ear[2]);
    if (around.low.x > bounds.high.x || around.low.y > bounds.high.y || around.high.x < bounds.low.x ||
        around.high.y < bounds.low.y) {
        return false;
    }
    for (int side = 0; side < 3; side++) {
        const vec2 from = ear[side];
        const vec2 to = ear[(side + 1) % 3];
        const vec2 innermost = {to.y > from.y ? bounds.low.x : bounds.high.x,
                                to.x > from.x ? bounds.high.y : bounds.low.y};
        if (turn_of(from, to, innermost) < 0 ||
            (vec2_equal(from, bounds.low) && vec2_equal(from, bounds.high))) {
            return false;
        }
    }
    return true;
}

static bool is_blocked(const clipper *work, const vec2 ear[3], size_t node, uint32_t first, uint32_t end) {
    if (!ear_touches(ear, work->tree[node])) {
        return false;
    }
    if (end - first > LEAF_BLOCKERS) {
        const uint32_t middle = first + (end - first) / 2;
        return is_blocked(work, ear, 2 * node, first, middle) ||
               is_blocked(work, ear, 2 * node + 1, middle, end);
    }
    for (uint32_t i = first; i < end; i++) {
        const uint32_t corner = (uint32_t)work->blockers[i];
        const vec2 point = work->outline[corner];
        if (!work->corners[corner].clipped && ear_touches(ear, (rectangle){point, point})) {
            return true;
        }
    }
    return false;
}

// A repeated point, or the tip of a spike with no width.
static bool is_void(const clipper *work, uint32_t corner) {
    const vec2 a = work->outline[work->corners[corner].previous];
    const vec2 b = work->outline[corner];
    const vec2 c = work->outline[work->corners[corner].next];
    const double along =
        (double)(a.x - b.x) * (double)(c.x - b.x) + (double)(a.y - b.y) * (double)(c.y - b.y);
    return turn_of(a, b, c) == 0 && along >= 0;
}

static bool is_ear(const clipper *work, uint32_t corner, standard wanted) {
    if (turn_at(work, corner) <= 0) {
        return wanted == ANY_CORNERS;
    }
    const corner_state *state = &work->corners[corner];
    const vec2 ear[3] = {work->outline[state->previous], work->outline[corner], work->outline[state->next]};
    return wanted != EMPTY_EARS || !is_blocked(work, ear, 1, 0, work->blocker_count);
}

static void enqueue(clipper *work, uint32_t corner) {
    corner_state *state = &work->corners[corner];
    state->deferred = state->queued;
    if (!state->queued) {
        work->queue[((size_t)work->queue_start + work->queue_length++) % work->count] = corner;
        state->queued = true;
    }
}

// Void corners go at once, as they would hide their neighbours' true angles.
static void clip(clipper *work, uint32_t corner) {
    for (bool more = true; more && work->remaining > 2;) {
        corner_state *state = &work->corners[corner];
        *work->triangles++ = state->previous;
        *work->triangles++ = corner;
        *work->triangles++ = state->next;
        state->clipped = true;
        work->remaining--;
        work->corners[state->previous].next = state->next;
        work->corners[state->next].previous = state->previous;
        enqueue(work, state->previous);
        enqueue(work, state->next);
        corner = is_void(work, state->previous) ? state->previous : state->next;
        more = is_void(work, corner);
    }
}

static void run_pass(clipper *work, standard wanted) {
    for (uint32_t corner = 0; corner < work->count; corner++) {
        if (!work->corners[corner].clipped && is_void(work, corner)) {
            clip(work, corner);
        }
        enqueue(work, corner);
    }
    build_tree(work);
    while (work->queue_length > 0 && work->remaining > 2) {
        const uint32_t corner = work->queue[work->queue_start];
        work->queue_start = (work->queue_start + 1) % work->count;
        work->queue_length--;
        corner_state *state = &work->corners[corner];
        state->queued = false;
        if (state->clipped) {
            continue;
        }
        if (state->deferred) {
            enqueue(work, corner);
        } else if (is_ear(work, corner, wanted)) {
            clip(work, corner);
        }
    }
}

bool clip_ears(const vec2 *outline, uint32_t count, uint32_t *triangles, tsr_error *error) {
    arena scratch = {0};
    clipper work = {
        .outline = outline,
        .count = count,
        .remaining = count,
        .corners = ARENA_NEW(&scratch, corner_state, count, error),
        .queue = ARENA_NEW(&scratch, uint32_t, count, error),
        .blockers = ARENA_NEW(&scratch, uint64_t, count, error),
        .tree = ARENA_NEW(&scratch, rectangle, 4 * (size_t)(count / LEAF_BLOCKERS + 1), error),
    };
    work.triangles = triangles;
    const bool ok = work.corners && work.queue && work.blockers && work.tree;
    for (uint32_t corner = 0; ok && corner < count; corner++) {
        work.corners[corner].previous = (corner ? corner : count) - 1;
        work.corners[corner].next = (corner + 1) % count;
    }
    for (int pass = 0; ok && work.remaining > 2; pass++) {
        run_pass(&work, pass < MAX_EXACT_PASSES    ? EMPTY_EARS
                        : pass == MAX_EXACT_PASSES ? CONVEX_CORNERS
                                                   : ANY_CORNERS);
    }
    arena_free(&scratch);
    return ok;
}
