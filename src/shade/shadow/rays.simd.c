// Traced shadows: the reference, and the judge of what the maps leave undecided.
#include "shade/shadow/light_rays.simd.h"
#include "trace/closest_hit.simd.h"

// The rasterizer's snapping can give a surface a sample that is a hair behind a wall standing on it. The way
// to the eye is clear, so rays start this many pixels along it.
#define RETREAT (1.0F / 32)

static wide_vec3 clear_of_surface(const shadow_receiver *plane) {
    const surface *point = plane->point;
    const wide_vec3 lifted =
        wide3_add_scaled(plane->position, plane->normal, KERNEL(surface_clearance)(point));
    return point->samples ? wide3_add_scaled(lifted, point->wo, point->pixel_size * RETREAT) : lifted;
}

// Takes each lane's samples in turn, over and over.
typedef struct sample_cycle {
    const pixel_samples *samples; // NULL if there is only the point itself
    wide_vec3 origin, across, down;
    wide_int waiting, count;
} sample_cycle;

static sample_cycle cycle_start(const shadow_receiver *plane) {
    const surface *point = plane->point;
    sample_cycle cycle = {.origin = clear_of_surface(plane), .count = wide_int_splat(1)};
    if (point->samples && point->samples->pattern->count > 1) {
        cycle.samples = point->samples;
        cycle.across = surface_step(point, point->weights.dx);
        cycle.down = surface_step(point, point->weights.dy);
        for (int lane = 0; lane < LANES; lane++) {
            cycle.count[lane] = __builtin_popcount((uint32_t)cycle.samples->coverage[lane]);
        }
    }
    return cycle;
}

WIDE_INLINE wide_vec3 cycle_next(sample_cycle *cycle, uint32_t lanes) {
    if (!cycle->samples) {
        return cycle->origin;
    }
    const sample_pattern *pattern = cycle->samples->pattern;
    cycle->waiting = wide_int_select(wide_int_equal(cycle->waiting, wide_int_splat(0)),
                                     cycle->samples->coverage, cycle->waiting);
    wide_vec2 offset = {0};
    FOR_EACH_BIT (lane, lanes) {
        const int sample = __builtin_ctz((uint32_t)cycle->waiting[lane]);
        offset.x[lane] = (float)pattern->x[sample] / SAMPLE_GRID;
        offset.y[lane] = (float)pattern->y[sample] / SAMPLE_GRID;
    }
    cycle->waiting &= cycle->waiting - 1;
    return wide3_add_scaled(
        wide3_add_scaled(cycle->origin, cycle->across, offset.x - cycle->samples->off_center.x), cycle->down,
        offset.y - cycle->samples->off_center.y);
}

// Van der Corput's order, from the rim: any first few rays span the disc.
static float ring_of(int index, int count) {
    int reversed = 0;
    for (int bit = 1; bit < count; bit *= 2) {
        reversed = 2 * reversed + ((index & bit) != 0);
    }
    return sqrtf(1 - ((float)reversed + 0.5F) / (float)count);
}

wide_float KERNEL(shadow_from_rays)(const frame_lighting *lighting, const prepared_light *lamp,
                                    const shadow_receiver *plane, wide_mask lanes, wide_int least, int most) {
    sample_cycle cycle = cycle_start(plane);
    const bool is_soft = lamp->source_radius > 0;
    const int count = is_soft ? most : MAX_SAMPLES;
    const wide_int first_round = is_soft ? wide_int_max(least, cycle.count) : cycle.count;
    const light_rays disc = light_rays_from(lamp, cycle.origin, plane->point->seed, count);
    const wide_float is_local = wide_splat(lamp->source->type == LIGHT_DIRECTIONAL ? 0 : 1);
    spiral turns = disc.points;
    wide_ray ray = disc.ray;
    wide_float counted = wide_splat(0);
    wide_float blocked = wide_splat(0);
    for (int i = 0; i < count; i++) {
        const wide_mask differ = wide_is_positive(blocked) & wide_less(blocked, counted);
        const wide_mask due = wide_int_less(wide_int_splat(i), first_round);
        lanes &= is_soft ? due | differ : due;
        if (!wide_any(lanes)) {
            break;
        }
        ray.origin = cycle_next(&cycle, wide_bits(lanes));
        ray.direction = wide3_add_scaled(disc.to_center, wide3_subtract(cycle.origin, ray.origin), is_local);
        if (is_soft) {
            const float ring = ring_of(i, count);
            ray.direction =
                wide3_add_scaled(wide3_add_scaled(ray.direction, disc.right, turns.direction.x * ring),
                                 disc.up, turns.direction.y * ring);
            spiral_next(&turns);
        }
        // The part of the disc that is below the surface's own horizon is neither light nor shadow.
        const wide_mask above = lanes & wide_is_positive(wide3_dot(ray.direction, plane->normal));
        const uint32_t hits = lighting->incoherent
                                  ? KERNEL(trace_occluded)(lighting->rays, &ray, wide_bits(above),
                                                           TRACE_TOWARDS_LIGHT | TRACE_SKIP_TRANSMISSIVE)
                                  : KERNEL(trace_any_hit)(lighting->casters, &ray, wide_bits(above));
        counted += wide_keep(above, wide_splat(1));
        blocked += wide_keep(wide_mask_from_bits(hits), wide_splat(1));
    }
    return 1.0F - blocked / wide_at_least(counted, 1);
}

wide_mask KERNEL(shadow_refuted)(const frame_lighting *lighting, const prepared_light *lamp,
                                 const shadow_receiver *plane, const map_verdict *verdict) {
    light_rays disc = light_rays_from(lamp, clear_of_surface(plane), plane->point->seed, 1);
    disc.ray.direction = wide3_add_scaled(disc.to_center, verdict->check, wide_splat(lamp->source_radius));
    const wide_mask blocked = wide_mask_from_bits(
        KERNEL(trace_any_hit)(lighting->casters, &disc.ray, wide_bits(verdict->doubtful)));
    return verdict->doubtful & ~(blocked ^ wide_is_positive(verdict->light));
}
