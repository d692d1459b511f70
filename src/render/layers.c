#include "render/layers.h"

#include "raster/intersect.h"
#include "render/layer_kinds.h"
#include "render/request.h"

// What a pixel's first sample shows.
typedef struct sighting {
    const frame_job *job;
    const tile_scratch *scratch;
    int index; // in the tile
    vec2 place;
    float depth;
    uint32_t object_id;     // 0: nothing
    const drawable *object; // NULL for a billboard
    uint32_t corners[3];
    vec3 weights; // of the corners
} sighting;

static float sample_mean(const sighting *seen, int channel) {
    float sum = 0;
    for (int sample = 0; sample < seen->job->samples->count; sample++) {
        sum += color_buffer_plane(seen->job, seen->scratch, sample, channel)[seen->index];
    }
    return sum / (float)seen->job->samples->count;
}

static vec3 sample_mean3(const sighting *seen, int channel) {
    return (vec3){sample_mean(seen, channel), sample_mean(seen, channel + 1), sample_mean(seen, channel + 2)};
}

// The depth buffer holds the plane through corners that were snapped to the subpixel grid, which at a slant
// is well off the true one. Layers that are taken at the centre get the true depth.
static void locate_on_triangle(sighting *seen, int32_t id) {
    const frame_job *job = seen->job;
    const tile_entry *entry = &seen->scratch->list.entries.items[id / PATCH_TRIANGLES];
    const size_t triangle = (size_t)entry->patch_in_mesh * PATCH_TRIANGLES + (size_t)(id % PATCH_TRIANGLES);
    const mesh *shape = seen->object->mesh;
    if (seen->object->sprites) {
        seen->corners[0] = seen->corners[1] = seen->corners[2] = shape->indices[triangle / 2];
        seen->weights = (vec3){1, 0, 0};
        return;
    }
    for (size_t corner = 0; corner < 3; corner++) {
        seen->corners[corner] = shape->indices[3 * triangle + corner];
    }
    const vec3 positions[3] = {shape->positions[seen->corners[0]], shape->positions[seen->corners[1]],
                               shape->positions[seen->corners[2]]};
    const triangle_point point =
        view_intersect(job->view, seen->object->world_from_object, positions, seen->place);
    seen->weights = point.weights;
    if (job->settings->image.layer_sampling == LAYERS_AT_CENTER) {
        seen->depth = point.depth;
    }
}

static sighting sight(const frame_job *job, const tile_scratch *scratch, int x, int y, bool locates) {
    const raster_tile *tile = &scratch->tile;
    sighting seen = {job, scratch, TILE_INDEX(x, y),
                     .place = {(float)(tile->x + x) + 0.5F + (float)job->samples->x[0] / SAMPLE_GRID,
                               (float)(tile->y + y) + 0.5F + (float)job->samples->y[0] / SAMPLE_GRID}};
    const int32_t id = tile->triangle[0][seen.index];
    if (id == NO_TRIANGLE) {
        return seen;
    }
    seen.depth = view_depth(job->view, tile->nearness[0][seen.index]);
    seen.object_id = object_of_id(job, scratch, id);
    seen.object = id >= 0 ? drawable_of_id(job, scratch, id) : NULL;
    if (seen.object && locates) {
        locate_on_triangle(&seen, id);
    }
    return seen;
}

static vec3 interpolate(const sighting *seen, const vec3 *values) {
    const vec3 first = values[seen->corners[0]];
    return vec3_add_scaled(
        vec3_add_scaled(first, vec3_subtract(values[seen->corners[1]], first), seen->weights.y),
        vec3_subtract(values[seen->corners[2]], first), seen->weights.z);
}

static vec3 uv_of(const sighting *seen) {
    const vec2 *uvs = seen->object ? seen->object->mesh->uvs[0] : NULL;
    vec3 sum = {0, 0, uvs ? 1 : 0};
    for (int corner = 0; uvs && corner < 3; corner++) {
        const vec2 uv = uvs[seen->corners[corner]];
        sum = vec3_add_scaled(sum, (vec3){uv.x, uv.y, 0}, vec3_component(seen->weights, corner));
    }
    return sum;
}

static vec3 in_camera_space(const frame_job *job, vec3 direction) {
    const float sign = job->request->camera.axes == AXES_OPENCV ? 1 : -1;
    return (vec3){vec3_dot(direction, job->view->right) + 0, sign * vec3_dot(direction, job->view->down) + 0,
                  sign * vec3_dot(direction, job->view->forward) + 0};
}

// Both ends are projected alike, so what stands still has a motion of exactly 0.
static vec3 motion_of(const sighting *seen) {
    const next_frame *next = &seen->job->request->next;
    const drawable *object = seen->object;
    const instance *later = object ? next->instances[object->source - seen->job->world->instances] : NULL;
    if (!later) {
        return vec3_splat(0);
    }
    const instance *now = object->source;
    const bool deforms = later->mesh != now->mesh;
    if (deforms && object->mesh != now->mesh) {
        return vec3_splat(0);
    }
    vec3 local = interpolate(seen, object->mesh->positions);
    local = object->is_sprite && !object->sprites
                ? affine_point(affine_inverse(now->world_from_object), local)
                : local;
    const vec3 from = view_project(seen->job->view, affine_point(now->world_from_object, local));
    const vec3 to =
        view_project(&next->view, affine_point(later->world_from_object,
                                               deforms ? interpolate(seen, later->mesh->positions) : local));
    const vec3 flow = {to.x - from.x, to.y - from.y, 1};
    return (to.z > 0 || !view_is_perspective(&next->view)) && vec3_is_finite(flow) ? flow : vec3_splat(0);
}

static vec3 layer_value(const sighting *seen, tsr_layer layer) {
    const frame_job *job = seen->job;
    switch (layer) {
    case TSR_LAYER_AO:
        return vec3_splat(1 - sample_mean(seen, SHADED_OCCLUSION));
    case TSR_LAYER_NORMAL:
        return vec3_normalize(sample_mean3(seen, SHADED_NORMAL));
    case TSR_LAYER_CAMERA_NORMAL:
        return in_camera_space(job, vec3_normalize(sample_mean3(seen, SHADED_NORMAL)));
    case TSR_LAYER_ALBEDO:
        return sample_mean3(seen, SHADED_ALBEDO);
    case TSR_LAYER_DEPTH:
        return vec3_splat(seen->depth);
    case TSR_LAYER_POSITION:
        return seen->object_id
                   ? world_in_file(job->world, view_unproject(job->view, seen->place, seen->depth))
                   : vec3_splat(0);
    case TSR_LAYER_UV:
        return uv_of(seen);
    case TSR_LAYER_MOTION:
        return motion_of(seen);
    case TSR_LAYER_ID:
        return vec3_splat((float)seen->object_id);
    default:
        return vec3_splat(seen->object_id
                              ? (float)segment_id(&job->request->segments, layer,
                                                  seen->object ? seen->object->source : NULL, seen->object_id)
                              : 0);
    }
}

void layers_resolve(const frame_job *job, const tile_scratch *scratch) {
    const raster_tile *tile = &scratch->tile;
    tsr_layer wanted[TSR_LAYER_COUNT];
    int count = 0;
    for (tsr_layer layer = TSR_LAYER_COLOR + 1; layer < TSR_LAYER_COUNT; layer++) {
        wanted[count] = layer;
        count += job->images[layer] && !(layer == TSR_LAYER_DEPTH && copies_depths(job));
    }
    const bool locates = job->images[TSR_LAYER_UV] || job->images[TSR_LAYER_MOTION] ||
                         (job->settings->image.layer_sampling == LAYERS_AT_CENTER &&
                          (job->images[TSR_LAYER_DEPTH] || job->images[TSR_LAYER_POSITION]));
    for (int y = 0; count > 0 && y < tile->height; y++) {
        float *next[TSR_LAYER_COUNT];
        for (int i = 0; i < count; i++) {
            next[i] = tile_row(job, tile, job->images[wanted[i]], y);
        }
        for (int x = 0; x < tile->width; x++) {
            const sighting seen = sight(job, scratch, x, y, locates);
            for (int i = 0; i < count; i++) {
                const vec3 value = layer_value(&seen, wanted[i]);
                for (int channel = 0; channel < layer_channels(wanted[i]); channel++) {
                    *next[i]++ = vec3_component(value, channel);
                }
            }
        }
    }
}
