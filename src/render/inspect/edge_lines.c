#include "render/inspect/edge_lines.h"

#include "mesh/edges.h"
#include "world/fingerprint.h"

// In pixels. A surface that curves away leaves an edge this far behind the planes of the faces beside its
// own.
#define PLANE_TOLERANCE 0.3F

// The edges of an instance's own mesh are cached. One that a frame draws in its place has no polygons.
static const edge_list *edges_of(tsr_context *context, const render_request *request, const drawable *object,
                                 lookup *in_frame, tsr_error *error) {
    static const polygons triangles = {.kind = POLYGONS_ARE_TRIANGLES};
    const image_settings *image = &request->settings.image;
    const world *posed = request->world;
    const instance *source = object->source;
    const bool is_own = object->mesh == source->mesh;
    const polygons *given = request->scene->objects[source->object_id - 1].faces;
    const polygons *faces = given && is_own && !source->displaced && !source->deforms ? given : &triangles;
    const edge_choice choice = {image->edges == EDGES_ALL ? faces : NULL, image->edge_angle};
    const uint64_t kind = hash_bytes(choice.faces ? 1 + faces->kind + faces->fingerprint : 0,
                                     &choice.feature_angle, sizeof(float));
    const uint64_t hash =
        hash_pair(kind, is_own ? world_triangles_fingerprint(posed, source) : (uintptr_t)object->mesh);
    const edge_list *known = lookup_find(in_frame, hash);
    cache_entry *entry =
        !known && is_own ? world_cache_open(context, posed, (cache_key){"edges", hash}, error) : NULL;
    if (known || (is_own && (!entry || entry->value))) {
        return entry ? entry->value : known;
    }
    arena *memory = entry ? &entry->memory : posed->memory;
    edge_list *made = ARENA_NEW(memory, edge_list, 1, error);
    if (!made || !mesh_list_edges(context, memory, object->mesh, choice, made, error)) {
        return NULL;
    }
    if (entry) {
        entry->value = made;
    }
    return lookup_put(in_frame, hash, made, error) ? made : NULL;
}

// In view space. A floor's corner may be a million times further away than the near plane.
typedef struct line_end {
    double x, y, z;
} line_end;

// Narrows the part of a line, from kept[0] to kept[1], to where a linear clearance is not negative.
static void keep_clear(double at_from, double at_to, double kept[2]) {
    if (at_from < 0 && at_to < 0) {
        kept[0] = 2;
    } else if (at_from < 0 || at_to < 0) {
        const double crossing = at_from / (at_from - at_to);
        kept[0] = at_from < 0 && crossing > kept[0] ? crossing : kept[0];
        kept[1] = at_to < 0 && crossing < kept[1] ? crossing : kept[1];
    }
}

static vec3 project_between(const view *eye, line_end a, line_end b, double share) {
    const double z = (double)max_float((float)(a.z + (b.z - a.z) * share), eye->near);
    const double w = view_is_perspective(eye) ? z : 1;
    return (vec3){eye->center.x + (float)((a.x + (b.x - a.x) * share) / w),
                  eye->center.y + (float)((a.y + (b.y - a.y) * share) / w),
                  (float)(view_is_perspective(eye) ? 1 / z : -z)};
}

// False if none of it is within `reach` pixels of the picture.
static bool clip_line(const view *eye, float reach, vec3 from, vec3 to, edge_line *line) {
    const line_end a = {from.x, from.y, from.z};
    const line_end b = {to.x, to.y, to.z};
    const double wa = view_is_perspective(eye) ? a.z : 1;
    const double wb = view_is_perspective(eye) ? b.z : 1;
    const double left = (double)(eye->center.x + reach);
    const double top = (double)(eye->center.y + reach);
    const double right = (double)((float)eye->width - eye->center.x + reach);
    const double bottom = (double)((float)eye->height - eye->center.y + reach);
    double kept[2] = {0, 1};
    keep_clear(a.z - (double)eye->near, b.z - (double)eye->near, kept);
    if (eye->far != 0) {
        keep_clear((double)eye->far - a.z, (double)eye->far - b.z, kept);
    }
    keep_clear(a.x + left * wa, b.x + left * wb, kept);
    keep_clear(a.y + top * wa, b.y + top * wb, kept);
    keep_clear(right * wa - a.x, right * wb - b.x, kept);
    keep_clear(bottom * wa - a.y, bottom * wb - b.y, kept);
    if (kept[0] > kept[1]) {
        return false;
    }
    *line = (edge_line){project_between(eye, a, b, kept[0]), project_between(eye, a, b, kept[1])};
    return vec3_is_finite(line->from) && vec3_is_finite(line->to);
}

static float reach_of(const edge_lines *lines) {
    return lines->width / 2 + 0.5F;
}

static bool add_lines(const view *eye, const raster_draw *draw, const edge_list *edges, edge_lines *lines,
                      tsr_error *error) {
    const float reach = reach_of(lines);
    for (size_t i = 0; i < edges->count; i++) {
        edge_line line;
        if (!clip_line(
                eye, reach, affine_point(draw->view_from_object, draw->mesh->positions[edges->ends[i][0]]),
                affine_point(draw->view_from_object, draw->mesh->positions[edges->ends[i][1]]), &line)) {
            continue;
        }
        if (++lines->count > MAX_EDGE_LINES) {
            return FAIL(error, "more than the limit of %d edges are in view", MAX_EDGE_LINES);
        }
        const int last = min_int(floor_to_int((max_float(line.from.y, line.to.y) + reach) / TILE_SIDE),
                                 lines->row_count - 1);
        for (int row = max_int(floor_to_int((min_float(line.from.y, line.to.y) - reach) / TILE_SIDE), 0);
             row <= last; row++) {
            if (!ARRAY_PUSH(lines->rows[row], line, error)) {
                return false;
            }
        }
    }
    return true;
}

bool edge_lines_prepare(tsr_context *context, const render_request *request, const drawable *drawables,
                        const raster_draw *draws, edge_lines *lines, tsr_error *error) {
    const world *posed = request->world;
    const int row_count = tiles_across(request->view.height);
    *lines = (edge_lines){ARENA_NEW(posed->memory, edge_row, (size_t)row_count, error), row_count,
                          .width = request->settings.image.edge_width};
    lookup in_frame = {0};
    uint64_t geometry = 0;
    bool done = lines->rows && world_fingerprint(context, posed, FINGERPRINT_GEOMETRY, &geometry, error);
    for (size_t i = 0; done && i < posed->instance_count; i++) {
        if (draws[i].mesh && !drawables[i].is_sprite && draws[i].mesh->primitive_count > 0) {
            const edge_list *edges = edges_of(context, request, &drawables[i], &in_frame, error);
            done = edges && add_lines(&request->view, &draws[i], edges, lines, error);
        }
    }
    lookup_free(&in_frame);
    return done || FAIL_WITHIN(error, "%s: ", posed->path);
}

void edge_lines_free(edge_lines *lines) {
    for (int row = 0; lines->rows && row < lines->row_count; row++) {
        ARRAY_FREE(lines->rows[row]);
    }
}

// The share of a pixel's samples that do not hide this point of a line.
static float visible_share(const edge_lines *lines, const raster_tile *tile, visible_planes *planes,
                           int index, vec3 on_line) {
    const view *eye = tile->view;
    const float depth = view_depth(eye, on_line.z);
    const float size = view_pixel_size(eye, depth);
    const vec3 point = {(on_line.x - eye->center.x) / eye->stretch * size, (on_line.y - eye->center.y) * size,
                        depth};
    const float tolerance = PLANE_TOLERANCE * max_float(lines->width, 1) * size + 1e-6F * fabsf(depth);
    int visible = 0;
    for (int sample = 0; sample < tile->samples->count; sample++) {
        const int32_t id = tile->triangle[sample][index];
        const visible_plane *plane = id == NO_TRIANGLE || tile->nearness[sample][index] <= on_line.z
                                         ? NULL
                                         : visible_plane_of(planes, id);
        visible += !plane || (vec3_dot(plane->normal, vec3_subtract(point, plane->point)) >= -tolerance &&
                              vec3_length(plane->normal) > 0);
    }
    return (float)visible / (float)tile->samples->count;
}

static void draw_line(const edge_lines *lines, const edge_line *line, const raster_tile *tile,
                      visible_planes *planes, float *coverage) {
    const float reach = reach_of(lines);
    const vec3 along = vec3_subtract(line->to, line->from);
    const float per_length_squared = 1 / max_float(along.x * along.x + along.y * along.y, 1e-12F);
    const int last_row =
        min_int(floor_to_int(max_float(line->from.y, line->to.y) + reach) - tile->y, tile->height - 1);
    for (int y = max_int(floor_to_int(min_float(line->from.y, line->to.y) - reach) - tile->y, 0);
         y <= last_row; y++) {
        // Only the part of the line within reach of this row can cover it.
        const float down = (float)(tile->y + y) + 0.5F - line->from.y;
        const bool is_level = fabsf(along.y) < 1e-3F;
        const float enters =
            line->from.x + along.x * (is_level ? 0 : clamp_float((down - reach) / along.y, 0, 1));
        const float leaves =
            line->from.x + along.x * (is_level ? 1 : clamp_float((down + reach) / along.y, 0, 1));
        const int last = min_int(floor_to_int(max_float(enters, leaves) + reach) - tile->x, tile->width - 1);
        for (int x = max_int(floor_to_int(min_float(enters, leaves) - reach) - tile->x, 0); x <= last; x++) {
            const float across = (float)(tile->x + x) + 0.5F - line->from.x;
            const float share = clamp_float((across * along.x + down * along.y) * per_length_squared, 0, 1);
            const vec2 gap = {across - share * along.x, down - share * along.y};
            const float covered =
                min_float(reach - sqrtf(gap.x * gap.x + gap.y * gap.y), min_float(lines->width, 1));
            float *stored = &coverage[TILE_INDEX(x, y)];
            if (covered > *stored) {
                *stored = max_float(covered * visible_share(lines, tile, planes, TILE_INDEX(x, y),
                                                            vec3_add_scaled(line->from, along, share)),
                                    *stored);
            }
        }
    }
}

void edge_lines_draw(const edge_lines *lines, const raster_tile *tile, visible_planes *planes,
                     float coverage[TILE_PIXELS]) {
    const edge_row *row = lines->rows ? &lines->rows[tile->y / TILE_SIDE] : NULL;
    const float left = (float)tile->x - reach_of(lines);
    const float right = (float)(tile->x + tile->width) + reach_of(lines);
    for (size_t i = 0; row && i < row->count; i++) {
        const edge_line *line = &row->items[i];
        if (max_float(line->from.x, line->to.x) >= left && min_float(line->from.x, line->to.x) <= right) {
            draw_line(lines, line, tile, planes, coverage);
        }
    }
}
