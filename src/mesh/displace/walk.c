#include "mesh/displace/walk.h"

#include "base/hash.h"

enum { TRIANGLES_PER_TALLY = 4096, MAX_RECENT = 4096 };

// Tasks this large number about a thousand and cover equal parts of the height map, so one that makes this
// many triangles shows that the whole is far past the limit, without counting up to it.
enum { MOST_OF_ONE_TASK = DISPLACE_MAX_TRIANGLES / 32 };

// A vertex made lately, by the two that it lies between. One that has been forgotten is only made again.
typedef struct recent_vertex {
    uint64_t key; // never 0
    uint32_t vertex;
} recent_vertex;

typedef struct walker {
    tessellation *work;
    const displace_task *task;
    walk_result *result;
    size_t coarse_verdict, stage_verdict; // the next of each
    uint32_t base_triangle;
    uint32_t next_coarse, next_triangle;
    bool stopped, failed;
    tsr_error *error;

    // When writing.
    recent_vertex *recent;
    uint32_t recent_mask;
    mesh_vertex base_vertices[3];
    ARRAY(mesh_vertex) vertices;
} walker;

static float blend(float a, float b, float c, vec2 weights) {
    return a * (1 - weights.x - weights.y) + b * weights.x + c * weights.y;
}

static vec3 blend_direction(vec3 a, vec3 b, vec3 c, vec2 weights) {
    const vec3 sum = {blend(a.x, b.x, c.x, weights), blend(a.y, b.y, c.y, weights),
                      blend(a.z, b.z, c.z, weights)};
    const float square = vec3_dot(sum, sum);
    return square > FLT_MIN ? vec3_scale(sum, 1 / sqrtf(square)) : a;
}

static vec3 xyz(vec4 v) {
    return (vec3){v.x, v.y, v.z};
}

static mesh_vertex displaced_vertex(const walker *walk, const facet_corner *corner) {
    const mesh_vertex *a = &walk->base_vertices[0];
    const mesh_vertex *b = &walk->base_vertices[1];
    const mesh_vertex *c = &walk->base_vertices[2];
    const vec2 weights = corner->weights;
    const float depth = corner->depth == OWN_DEPTH
                            ? height_field_depth(walk->work->source->options.heights, corner->uv)
                            : corner->depth;
    const vec3 tangent = blend_direction(xyz(a->tangent), xyz(b->tangent), xyz(c->tangent), weights);
    mesh_vertex vertex = {
        .position = vec3_add_scaled(corner->position, corner->descent, depth),
        .normal = blend_direction(a->normal, b->normal, c->normal, weights),
        .tangent = {tangent.x, tangent.y, tangent.z, a->tangent.w},
        .color = {blend(a->color.x, b->color.x, c->color.x, weights),
                  blend(a->color.y, b->color.y, c->color.y, weights),
                  blend(a->color.z, b->color.z, c->color.z, weights),
                  blend(a->color.w, b->color.w, c->color.w, weights)},
    };
    for (int set = 0; set < MESH_UV_SETS; set++) {
        vertex.uvs[set] = (vec2){blend(a->uvs[set].x, b->uvs[set].x, c->uvs[set].x, weights),
                                 blend(a->uvs[set].y, b->uvs[set].y, c->uvs[set].y, weights)};
    }
    return vertex;
}

// Gives the corner its vertex: the one between `first` and `second`, or if they are equal, that of the base
// mesh.
static void place_corner(walker *walk, facet_corner *corner, uint32_t first, uint32_t second) {
    const uint64_t key =
        1 + (first < second ? (uint64_t)first << 32 | second : (uint64_t)second << 32 | first);
    recent_vertex *recent = &walk->recent[hash_mix(key) & walk->recent_mask];
    if (recent->key != key) {
        *recent = (recent_vertex){key, (uint32_t)walk->vertices.count};
        if (!ARRAY_PUSH(walk->vertices, displaced_vertex(walk, corner), walk->error)) {
            walk->stopped = walk->failed = true;
        }
    }
    corner->vertex = recent->vertex;
}

static void tally(walker *walk, uint32_t triangles) {
    const bool hopeless = !walk->work->view && walk->next_triangle > MOST_OF_ONE_TASK;
    triangles += hopeless ? DISPLACE_MAX_TRIANGLES : 0;
    const uint64_t total = atomic_fetch_add(&walk->work->counted, triangles) + triangles;
    walk->stopped |= total > walk->work->source->options.max_triangles;
}

static void put_triangle(walker *walk, const facet *leaf) {
    const size_t triangle = walk->next_triangle++;
    if (!walk->recent) {
        if (walk->next_triangle % TRIANGLES_PER_TALLY == 0) {
            tally(walk, TRIANGLES_PER_TALLY);
        }
        return;
    }
    const displaced_mesh *output = walk->work->output;
    for (int i = 0; i < 3; i++) {
        output->shape.indices[3 * triangle + (size_t)i] = leaf->corners[i]->vertex;
    }
    if (output->parents) {
        output->parents[triangle] = walk->next_coarse - 1;
    }
}

// A facet that ends above the task's depth is reached by several tasks, and belongs to the first.
static bool owns(const walker *walk, uint32_t depth) {
    return depth >= walk->task->depth ||
           (walk->task->branch & ((1U << (walk->task->depth - depth)) - 1)) == 0;
}

static bool recall(const uint8_t *verdicts, size_t index) {
    return verdicts[index / 8] >> index % 8 & 1;
}

static bool judge(walker *walk, const displace_view *view, const facet_corner *from, const facet_corner *to,
                  const facet_edge *edge) {
    if (view != walk->work->view) {
        return recall(walk->task->coarse_verdicts, walk->coarse_verdict++);
    }
    const size_t index = walk->stage_verdict++;
    if (walk->recent) {
        return recall(walk->result->verdicts.items, index);
    }
    if (walk->failed || (index % 8 == 0 && !ARRAY_PUSH(walk->result->verdicts, 0, walk->error))) {
        walk->stopped = walk->failed = true;
        return false;
    }
    const bool halve = edge_needs_halving(walk->work->source, view, from, to, edge);
    walk->result->verdicts.items[index / 8] |= (uint8_t)(halve << index % 8);
    return halve;
}

static void walk_facet(walker *walk, const facet *whole, const displace_view *view, uint32_t depth);

static void judge_and_walk(walker *walk, const facet *whole, const displace_view *view, uint32_t depth) {
    facet judged = *whole;
    facet_edge edges[3];
    for (int i = 0; i < 3; i++) {
        edges[i] = *whole->edges[i];
        edges[i].halve = judge(walk, view, whole->corners[i], whole->corners[(i + 1) % 3], &edges[i]);
        judged.edges[i] = &edges[i];
    }
    walk_facet(walk, &judged, view, depth);
}

// `view` is NULL until the walk has reached a coarse triangle.
static void walk_facet(walker *walk, const facet *whole, const displace_view *view, uint32_t depth) {
    const int edge = facet_edge_to_halve(whole);
    if (edge < 0 && view != walk->work->view) {
        walk->next_coarse += owns(walk, depth);
        judge_and_walk(walk, whole, walk->work->view, depth);
        return;
    }
    if (edge < 0) {
        if (owns(walk, depth)) {
            put_triangle(walk, whole);
        }
        return;
    }
    facet_cut cut;
    facet_halve(walk->work->source, whole, edge, &cut);
    const facet_corner *from = cut.parts[0].corners[0];
    const facet_corner *to = cut.parts[1].corners[1];
    cut.halves[0].halve = judge(walk, view, from, &cut.middle, &cut.halves[0]);
    cut.halves[1].halve = judge(walk, view, &cut.middle, to, &cut.halves[1]);
    cut.inner.halve = cut.inner.halve && judge(walk, view, &cut.middle, cut.parts[0].corners[2], &cut.inner);
    if (walk->recent) {
        place_corner(walk, &cut.middle, from->vertex, to->vertex);
    }
    for (uint32_t half = 0; half < 2 && !walk->stopped; half++) {
        if (depth >= walk->task->depth ||
            (walk->task->branch >> (walk->task->depth - depth - 1) & 1) == half) {
            walk_facet(walk, &cut.parts[half], view, depth + 1);
        }
    }
}

// Flat triangles get their own normals, which they could no longer tell from their displaced corners.
static void place_base_corners(walker *walk, facet_corner corners[3]) {
    const mesh *base = walk->work->source->base;
    const vec3 flat = vec3_cross(vec3_subtract(corners[1].position, corners[0].position),
                                 vec3_subtract(corners[2].position, corners[0].position));
    for (uint32_t i = 0; i < 3; i++) {
        walk->base_vertices[i] = mesh_get_vertex(base, base->indices[3 * walk->base_triangle + i]);
        if (!base->normals) {
            walk->base_vertices[i].normal = vec3_normalize_or(flat, (vec3){0, 1, 0});
        }
    }
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t corner = 3 * walk->base_triangle + i;
        const uint32_t name = base->normals ? base->indices[corner] : corner;
        place_corner(walk, &corners[i], name, name);
    }
}

static void walk_task(walker *walk) {
    const displacement *source = walk->work->source;
    for (uint32_t i = 0; i < walk->task->count && !walk->stopped; i++) {
        walk->base_triangle = walk->task->first + i;
        facet_corner corners[3];
        facet_edge edges[3];
        for (uint32_t corner = 0; corner < 3; corner++) {
            corners[corner] = base_corner(source, 3 * walk->base_triangle + corner);
            edges[corner] = base_edge(source, 3 * walk->base_triangle + corner);
        }
        if (walk->recent) {
            place_base_corners(walk, corners);
        }
        const facet whole = {{corners, corners + 1, corners + 2}, {edges, edges + 1, edges + 2}};
        judge_and_walk(walk, &whole, NULL, 0);
    }
}

bool walk_to_count(tessellation *work, size_t task, tsr_error *error) {
    walker walk = {
        .work = work, .task = &work->source->tasks[task], .result = &work->results[task], .error = error};
    tally(&walk, 0);
    walk_task(&walk);
    tally(&walk, walk.next_triangle % TRIANGLES_PER_TALLY);
    walk.result->triangle_count = walk.next_triangle;
    return !walk.failed;
}

bool walk_to_write(tessellation *work, size_t task, tsr_error *error) {
    walk_result *result = &work->results[task];
    if (result->triangle_count == 0) {
        return true;
    }
    uint32_t recent_count = 64;
    while (recent_count < 2 * result->triangle_count && recent_count < MAX_RECENT) {
        recent_count *= 2;
    }
    arena scratch = {0};
    walker walk = {
        .work = work,
        .task = &work->source->tasks[task],
        .result = result,
        .next_coarse = work->source->tasks[task].first_coarse,
        .next_triangle = result->first_triangle,
        .recent = ARENA_NEW(&scratch, recent_vertex, recent_count, error),
        .recent_mask = recent_count - 1,
        .error = error,
    };
    walk.stopped = !walk.recent;
    walk_task(&walk);
    result->vertices = walk.vertices.items;
    result->vertex_count = (uint32_t)walk.vertices.count;
    arena_free(&scratch);
    return !walk.stopped;
}
