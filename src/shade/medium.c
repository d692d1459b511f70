#include "shade/medium.h"

#include <string.h>

// For glTF's index of 0, which stands for infinity.
#define GREATEST_IOR 1e4F

static const material *material_of(const world *posed, uint32_t index) {
    return posed->instances[index].material;
}

// KHR_materials_dispersion: the index is green's, and `dispersion` is 20 over the Abbe number.
static float ior_of(const material *solid, int channel) {
    const float spread = channel == ALL_COLORS ? 0 : (float)(channel - 1) * 0.025F * solid->dispersion;
    return solid->ior == 0 ? GREATEST_IOR : max_float(solid->ior + (solid->ior - 1) * spread, 1);
}

static float ior_at_depth(const world *posed, const medium_stack *media, int depth, int channel) {
    return depth > 0 ? ior_of(material_of(posed, media->instances[depth - 1]), channel) : 1;
}

// The depth at which the ray is in this solid, or 0. One solid may be made of several instances.
static int depth_of(const world *posed, const medium_stack *media, uint32_t solid) {
    int depth = media->depth;
    while (depth > 0 && material_of(posed, media->instances[depth - 1]) != material_of(posed, solid)) {
        depth--;
    }
    return depth;
}

float medium_eta(const world *posed, const medium_stack *media, uint32_t solid, bool back, int channel) {
    const float own = ior_of(material_of(posed, solid), channel);
    const float current = ior_at_depth(posed, media, media->depth, channel);
    if (!back) {
        return own / current;
    }
    const int depth = depth_of(posed, media, solid);
    return depth == 0              ? current / own // it began inside, or came in through a gap
           : depth == media->depth ? ior_at_depth(posed, media, depth - 1, channel) / own
                                   : 1;
}

void medium_cross(const world *posed, medium_stack *media, uint32_t solid, bool back) {
    const int left = back ? depth_of(posed, media, solid) : media->depth == MAX_NESTED_MEDIA;
    if (left > 0) {
        memmove(&media->instances[left - 1], &media->instances[left],
                (size_t)(media->depth - left) * sizeof *media->instances);
        media->depth--;
    }
    if (!back) {
        media->instances[media->depth++] = solid;
    }
}

const material *medium_before(const world *posed, const medium_stack *media, uint32_t instance_index,
                              bool back) {
    const material *met = material_of(posed, instance_index);
    if (back && material_is_solid(met) && depth_of(posed, media, instance_index) == 0) {
        return met;
    }
    return media->depth > 0 ? material_of(posed, media->instances[media->depth - 1]) : NULL;
}

vec3 medium_log2_transmittance(const material *solid) {
    if (!solid || solid->attenuation_distance == 0) {
        return vec3_splat(0);
    }
    const vec3 color = vec3_max(solid->attenuation_color, vec3_splat(FLT_MIN));
    const vec3 logarithms = {(float)portable_log2(color.x), (float)portable_log2(color.y),
                             (float)portable_log2(color.z)};
    return vec3_max(vec3_scale(logarithms, 1 / solid->attenuation_distance), vec3_splat(-1e30F));
}
