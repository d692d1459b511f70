#include "scene/drivers.h"

#include <string.h>

uv_transform uv_transform_from_parts(uv_transform_parts parts) {
    const float sine = (float)portable_sin((double)parts.radians);
    const float cosine = (float)portable_cos((double)parts.radians);
    return (uv_transform){.u_axis = {parts.scale.x * cosine, -parts.scale.x * sine},
                          .v_axis = {parts.scale.y * sine, parts.scale.y * cosine},
                          .offset = parts.offset};
}

void drivers_apply(const driver *first, const float *properties, void *target) {
    for (const driver *each = first; each; each = each->next) {
        const float *values = properties + each->first_property;
        void *field = (char *)target + each->offset;
        if (each->kind == DRIVE_UV_TRANSFORM) {
            uv_transform_parts parts;
            memcpy(&parts, values, sizeof parts);
            *(uv_transform *)field = uv_transform_from_parts(parts);
            continue;
        }
        const float scale = each->kind == DRIVE_EMISSION ? values[each->width] : each->scale;
        for (uint32_t i = 0; i < each->width; i++) {
            ((float *)field)[i] = clamp_float(values[i] * scale, each->least, each->most);
        }
    }
}
