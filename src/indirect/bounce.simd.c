#include "indirect/bounce.simd.h"

#include "ao/field.simd.h"
#include "indirect/bounce_field.h"
#include "shade/direct.simd.h"

patch_light KERNEL(bounce_radiance)(const frame_lighting *lighting, surface_hit hit, float width, float open,
                                    vec3 glow) {
    const drawable object = drawable_of(&lighting->world->instances[hit.instance]);
    const wide_vec2 weights = {wide_splat(hit.weight[0]), wide_splat(hit.weight[1])};
    surface point;
    KERNEL(surface_at_weights)(&point, &object, wide_int_splat((int32_t)hit.triangle), &weights,
                               wide_mask_from_bits(hit.back ? ALL_LANE_BITS : 0), wide_splat(width));

    // Whatever the surface is, it scatters its colour evenly.
    material_inputs inputs;
    KERNEL(material_evaluate)(&inputs, &point, 1);
    if (inputs.lobes & LOBE_TRANSMISSION) {
        inputs.albedo = wide3_scale(inputs.albedo, 1.0F - inputs.transmission * (1.0F - inputs.metallic));
    }
    inputs.metallic = wide_splat(0);
    inputs.roughness = wide_splat(1);
    inputs.normal = point.normal;
    inputs.self_shadows = SELF_SHADOWS_NEVER;
    const brdf model = brdf_of(&inputs, point.normal);

    wide_vec3 color = inputs.albedo;
    if (!object.material->unlit) {
        const wide_vec3 direct =
            KERNEL(light_directly)(lighting, &lighting->all_lights, &point, &inputs, &model, wide_splat(1));
        const wide_vec3 ambient = wide3_multiply(wide3_scale(inputs.albedo, wide_splat(open)),
                                                 KERNEL(ambient_irradiance)(lighting, &point.normal));
        color = wide3_add(wide3_add(direct, ambient), wide3_multiply(inputs.albedo, wide3_splat(glow)));
    }
    return (patch_light){wide3_lane(finite_radiance(color), 0),
                         object.material->unlit ? vec3_splat(0)
                                                : wide3_lane(finite_radiance(inputs.emissive), 0)};
}

// The lobe is a bump around the mirror direction that ends at a cosine of 1 - width. Bins are about 30
// degrees apart, which limits how narrow it can be.
static void reflect(const bounce_field *indirect, const wide_float *bins, const specular_lobe *lobe,
                    surroundings *seen) {
    const wide_vec3 mirror = mirror_direction(lobe);
    const wide_float alpha = lobe->roughness * lobe->roughness;
    const wide_float per_width = 1.0F / wide_clamp(alpha * 2.0F, 0.25F, 1.5F);
    wide_float sums[BIN_CHANNELS] = {0};
    for (int bin = 0; bin < REFLECTION_BINS; bin++) {
        const wide_float cosine = wide3_dot(mirror, wide3_splat(indirect->bin_axes[bin]));
        const wide_float nearness = wide_at_least(1.0F - (1.0F - cosine) * per_width, 0);
        for (int i = 0; i < BIN_CHANNELS; i++) {
            sums[i] += nearness * nearness * bins[bin * BIN_CHANNELS + i];
        }
    }
    // A lobe that is wholly under the horizon has seen nothing, and is left open.
    const wide_float total = sums[BIN_TOTAL] + 0x1p-20F;
    seen->reflection = wide3_scale((wide_vec3){sums[BIN_RED], sums[BIN_GREEN], sums[BIN_BLUE]}, 1.0F / total);
    seen->reflection_open = (sums[BIN_OPEN] + 0x1p-20F) / total;
}

void KERNEL(bounce_look_up)(bounce_field *indirect, int worker, const ao_query *query,
                            const specular_lobe *lobe, surroundings *seen) {
    wide_float channels[FIELD_MAX_CHANNELS];
    KERNEL(field_sample)(&indirect->receivers, worker, query, channels);
    seen->has_bounce = indirect->scope.settings.bounce;
    seen->bounce = (wide_vec3){channels[0], channels[1], channels[2]};
    seen->has_reflection = indirect->scope.settings.reflections;
    if (seen->has_reflection) {
        reflect(indirect, channels + BOUNCE_CHANNELS, lobe, seen);
    }
}
