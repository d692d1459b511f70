#include "raster/ties.h"

#include "mesh/placed_triangle.h"

#define REACH_PIXELS 0.5F // enough for snapping, on planes that are seen at more than about half a degree
#define PARALLEL_COSINE 0.99999
#define ROUNDING 0x1p-22F         // of a coordinate, after a few operations
#define WRITTEN_ROUNDING 0x1p-20F // of a triangle's size: text files keep six decimals

void ties_start(tie_judge *judge, raster_tile *tile, const raster_bins *bins, tile_list *list,
                tsr_error *error) {
    judge->tile = tile;
    judge->bins = bins;
    judge->list = list;
    judge->error = error;
    judge->failed = false;
    for (int i = 0; judge->remembers && i < REMEMBERED_PLANES; i++) {
        judge->planes[i].key = 0;
    }
    judge->remembers = false;
    const float reach = REACH_PIXELS / tile->view->scale;
    tile->tie_factor = view_is_perspective(tile->view) ? 1 - clamp_float(reach, 0x1p-20F, 0.1F) : 1;
    tile->tie_offset = view_is_perspective(tile->view) ? 0 : reach;
}

void ties_note(tie_judge *judge, int sample, int pixel, int32_t triangle, float nearness) {
    if (triangle == NO_TRIANGLE || judge->failed) {
        return;
    }
    const tie_contender loser = {sample, pixel, triangle, nearness, judge->first[sample][pixel]};
    judge->failed = !ARRAY_PUSH(judge->contenders, loser, judge->error);
    judge->first[sample][pixel] = judge->failed ? loser.next : (uint32_t)judge->contenders.count;
}

static exact_plane find_plane(const tie_judge *judge, int32_t id) {
    const tile_entry *entry = &judge->list->entries.items[id / PATCH_TRIANGLES];
    const raster_draw *draw = &judge->bins->draws[entry->draw];
    if (draw->sprites) {
        return (exact_plane){.key = id + 1}; // parallel to nothing
    }
    const affine *transform = draw->world_from_object;
    const placed_triangle placed = triangle_placed(
        draw->mesh, transform, entry->patch_in_mesh * PATCH_TRIANGLES + (uint32_t)(id % PATCH_TRIANGLES));
    const double area = dvec3_length(placed.across);
    const dvec3 normal = dvec3_scale(placed.across, area > 0 ? (draw->mirrored ? -1 : 1) / area : 0);
    const vec3 rounded = dvec3_rounded(normal);
    const vec3 *corners = placed.corners;
    const vec3 sizes = placing_magnitudes(
        transform, vec3_max(vec3_abs(corners[0]), vec3_max(vec3_abs(corners[1]), vec3_abs(corners[2]))));
    return (exact_plane){
        .key = id + 1,
        .normal = normal,
        .offset = dvec3_dot(normal, dvec3_subtract(placed.first, dvec3_from(judge->tile->view->eye))),
        .error = ROUNDING * vec3_dot(vec3_abs(rounded), sizes),
        .size = max_float((float)dvec3_length(placed.edges[0]), (float)dvec3_length(placed.edges[1])),
        .yields = draw->yields};
}

// Valid until the next call.
static inline const exact_plane *plane_of(tie_judge *judge, int32_t id) {
    exact_plane *plane = &judge->planes[(uint32_t)id * 0x9e3779b1U >> 24];
    if (plane->key != id + 1) {
        *plane = find_plane(judge, id);
        judge->remembers = true;
    }
    return plane;
}

static bool share_direction(dvec3 a, dvec3 b) {
    return fabs(dvec3_dot(a, b)) > PARALLEL_COSINE;
}

// From the eye: start + depth * direction.
typedef struct sight_line {
    dvec3 start, direction;
} sight_line;

static sight_line line_through(const raster_tile *tile, int sample, int pixel) {
    const view *eye = tile->view;
    const float x = (float)(tile->x + TILE_X(pixel)) + 0.5F + (float)tile->samples->x[sample] / SAMPLE_GRID;
    const float y = (float)(tile->y + TILE_Y(pixel)) + 0.5F + (float)tile->samples->y[sample] / SAMPLE_GRID;
    const dvec3 aside =
        dvec3_from(vec3_add_scaled(vec3_scale(eye->right, (x - eye->center.x) / (eye->scale * eye->stretch)),
                                   eye->down, (y - eye->center.y) / eye->scale));
    const dvec3 forward = dvec3_from(eye->forward);
    return view_is_perspective(eye) ? (sight_line){.direction = dvec3_add(forward, aside)}
                                    : (sight_line){aside, forward};
}

// A triangle where a line of sight meets its plane.
typedef struct meeting {
    exact_plane plane;
    double cosine, depth; // the first is negative from the front
} meeting;

static meeting meet(tie_judge *judge, const sight_line *line, int32_t id) {
    meeting met = {.plane = *plane_of(judge, id)};
    met.cosine = dvec3_dot(met.plane.normal, line->direction);
    met.depth = (met.plane.offset - dvec3_dot(met.plane.normal, line->start)) / met.cosine;
    return met;
}

static bool are_parallel(const meeting *a, const meeting *b) {
    return share_direction(a->plane.normal, b->plane.normal) && a->cosine != 0 && b->cosine != 0;
}

static bool are_coplanar(const meeting *a, const meeting *b) {
    const float error =
        a->plane.error + b->plane.error + WRITTEN_ROUNDING * min_float(a->plane.size, b->plane.size);
    return fabs((a->depth - b->depth) * a->cosine) <= (double)error;
}

static bool outranks(const meeting *a, const meeting *b) {
    if (a->plane.yields != b->plane.yields) {
        return b->plane.yields;
    }
    return (a->cosine < 0) != (b->cosine < 0) ? a->cosine < 0 : a->plane.key > b->plane.key;
}

bool ties_prefer(tie_judge *judge, int sample, int pixel, int32_t a, int32_t b, bool otherwise) {
    const sight_line line = line_through(judge->tile, sample, pixel);
    const meeting first = meet(judge, &line, a);
    const meeting second = meet(judge, &line, b);
    if (!are_parallel(&first, &second)) {
        return otherwise;
    }
    return are_coplanar(&first, &second) ? outranks(&first, &second) : first.depth < second.depth;
}

// Most contenders only cross the depth test's winner, or meet it at an edge.
static bool has_parallel_contender(tie_judge *judge, int sample, int pixel, float least) {
    const tie_contender *contenders = judge->contenders.items;
    const int32_t drawn = judge->tile->triangle[sample][pixel];
    for (uint32_t i = judge->first[sample][pixel]; i != 0; i = contenders[i - 1].next) {
        if (least <= contenders[i - 1].nearness) {
            const dvec3 normal = plane_of(judge, drawn)->normal;
            if (share_direction(normal, plane_of(judge, contenders[i - 1].triangle)->normal)) {
                return true;
            }
        }
    }
    return false;
}

// Of the contenders that are parallel to the depth test's winner, finds the nearest, and then the one of
// highest rank in its plane. The sample keeps its nearness, which is the same to within snapping.
static int32_t rightful_triangle(tie_judge *judge, int sample, int pixel) {
    const raster_tile *tile = judge->tile;
    const tie_contender *contenders = judge->contenders.items;
    const float least = tile->nearness[sample][pixel] * tile->tie_factor - tile->tie_offset;
    if (!has_parallel_contender(judge, sample, pixel, least)) {
        return tile->triangle[sample][pixel];
    }
    const sight_line line = line_through(tile, sample, pixel);
    const meeting drawn = meet(judge, &line, tile->triangle[sample][pixel]);
    meeting nearest = drawn;
    bool is_contested = false;
    for (uint32_t i = judge->first[sample][pixel]; i != 0; i = contenders[i - 1].next) {
        const meeting other = meet(judge, &line, contenders[i - 1].triangle);
        if (least <= contenders[i - 1].nearness && are_parallel(&drawn, &other)) {
            is_contested = true;
            if (other.depth < nearest.depth || (other.depth == nearest.depth && outranks(&other, &nearest))) {
                nearest = other;
            }
        }
    }
    meeting best = are_coplanar(&nearest, &drawn) && outranks(&drawn, &nearest) ? drawn : nearest;
    for (uint32_t i = judge->first[sample][pixel]; is_contested && i != 0; i = contenders[i - 1].next) {
        const meeting other = meet(judge, &line, contenders[i - 1].triangle);
        if (least <= contenders[i - 1].nearness && are_parallel(&drawn, &other) &&
            are_coplanar(&nearest, &other) && outranks(&other, &best)) {
            best = other;
        }
    }
    return best.plane.key - 1;
}

bool ties_settle(tie_judge *judge, bool *changed) {
    *changed = false;
    for (size_t i = 0; i < judge->contenders.count; i++) {
        const int sample = judge->contenders.items[i].sample;
        const int pixel = judge->contenders.items[i].pixel;
        // A sample that stays empty had only contenders from just past the far plane.
        if (judge->first[sample][pixel] != 0 && judge->tile->triangle[sample][pixel] != NO_TRIANGLE) {
            const int32_t rightful = rightful_triangle(judge, sample, pixel);
            *changed |= rightful != judge->tile->triangle[sample][pixel];
            judge->tile->triangle[sample][pixel] = rightful;
        }
        judge->first[sample][pixel] = 0;
    }
    judge->contenders.count = 0;
    return !judge->failed;
}
