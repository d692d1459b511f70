// Quadrics give a mean, which a sharp feature can exceed several times over, so the error that is reported is
// measured. Each removed point starts where it was moved to, and walks over the triangles while they get
// nearer.
#include "mesh/nearest.h"
#include "mesh/simplify/surface.h"

enum { CHUNKS = 256 };

typedef struct measurement {
    const collapsible_mesh *shape;
    size_t grain;
    float worst[CHUNKS]; // squared, in mesh sizes
} measurement;

typedef struct nearest {
    float square;
    uint32_t corner;
} nearest;

static void search_ring(const collapsible_mesh *shape, uint32_t point, uint32_t center, float enough,
                        nearest *best) {
    const surface_corner *corners = shape->corners;
    for (uint32_t corner = shape->points[center].first_corner; corner != NOWHERE && best->square > enough;
         corner = corners[corner].sibling) {
        if (corners[corner].point != NOWHERE) {
            const float square = triangle_distance_squared(
                surface_offset(shape, point, center),
                surface_offset(shape, point, corners[next_corner(corner)].point),
                surface_offset(shape, point, corners[previous_corner(corner)].point));
            *best = square < best->square ? (nearest){square, corner} : *best;
        }
    }
}

// Stops once it is within `enough`.
static float point_distance(const collapsible_mesh *shape, uint32_t point, float enough) {
    uint32_t heir = point;
    while (shape->points[heir].moved_to != NOWHERE) {
        heir = shape->points[heir].moved_to;
    }
    nearest best = {FLT_MAX, NOWHERE};
    search_ring(shape, point, heir, enough, &best);
    for (uint32_t searched = NOWHERE; best.corner != searched && best.square > enough;) {
        searched = best.corner;
        search_ring(shape, point, shape->corners[next_corner(searched)].point, enough, &best);
        search_ring(shape, point, shape->corners[previous_corner(searched)].point, enough, &best);
    }
    return best.square;
}

static void measure_chunk(void *job, size_t first, size_t end) {
    measurement *work = job;
    float worst = 0;
    for (uint32_t point = (uint32_t)first; point < end; point++) {
        if (work->shape->points[point].moved_to != NOWHERE) {
            worst = max_float(point_distance(work->shape, point, worst), worst);
        }
    }
    work->worst[first / work->grain] = worst;
}

float surface_deviation(const tsr_context *context, const collapsible_mesh *shape) {
    measurement work = {.shape = shape, .grain = shape->original->vertex_count / CHUNKS + 1024};
    pool_run_ranges(context->workers, shape->original->vertex_count, work.grain, measure_chunk, &work);
    float worst = 0;
    for (int chunk = 0; chunk < CHUNKS; chunk++) {
        worst = max_float(work.worst[chunk], worst);
    }
    return sqrtf(worst) / shape->per_size;
}
