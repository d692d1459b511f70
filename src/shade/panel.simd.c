#include "shade/panel.simd.h"

#include "shade/environment_panorama.simd.h"

// In units of the panel's axes, counter-clockwise. The octagon has the area of the disc.
static const vec2 square[] = {{1, 1}, {-1, 1}, {-1, -1}, {1, -1}};
static const vec2 octagon[] = {{1.053907F, 0},          {0.745225F, 0.745225F}, {0, 1.053907F},
                               {-0.745225F, 0.745225F}, {-1.053907F, 0},        {-0.745225F, -0.745225F},
                               {0, -1.053907F},         {0.745225F, -0.745225F}};

wide_vec3 KERNEL(panel_irradiance)(const light *source, const wide_vec3 *position) {
    const vec2 *corners = source->panel == PANEL_DISC ? octagon : square;
    const size_t count = source->panel == PANEL_DISC ? COUNT_OF(octagon) : COUNT_OF(square);
    vec3 axes[2];
    light_panel_axes(source, axes);
    const wide_vec3 offset = wide3_subtract(wide3_splat(source->position), *position);
    wide_vec3 sum = {0};
    for (size_t i = 0; i < count; i++) {
        const vec2 next = corners[(i + 1) % count];
        const vec3 from = vec3_add_scaled(vec3_scale(axes[0], corners[i].x), axes[1], corners[i].y);
        const wide_vec3 edge =
            wide3_splat(vec3_subtract(vec3_add_scaled(vec3_scale(axes[0], next.x), axes[1], next.y), from));
        const wide_vec3 to_corner = wide3_add(offset, wide3_splat(from));
        const wide_vec3 across = wide3_cross(edge, to_corner);
        const wide_float sine = wide_at_least(wide3_length(across), FLT_MIN);
        sum = wide3_add_scaled(sum, across,
                               half_turns(sine, wide3_dot(to_corner, wide3_add(to_corner, edge))) / sine);
    }
    // From afar the edges' terms all but cancel, and the panel is a point.
    const wide_float height = -wide3_dot(offset, wide3_splat(source->direction));
    const wide_float square_distance = wide3_dot(offset, offset);
    const float area = light_panel_area(source);
    return wide3_select(wide_is_positive(height),
                        wide3_select(wide_less(square_distance, wide_splat(1e4F * area)),
                                     wide3_scale(sum, wide_splat(PI_F / 2 / area)),
                                     wide3_scale(offset, height / square_distance / square_distance)),
                        (wide_vec3){0});
}
