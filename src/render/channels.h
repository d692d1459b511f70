// The values that shading gives for a fragment. Each is zero where nothing is drawn.
#ifndef RENDER_CHANNELS_H
#define RENDER_CHANNELS_H

enum {
    SHADED_COLOR = 0, // three: linear radiance, times alpha
    SHADED_ALPHA = 3,
    COLOR_CHANNELS = 4,
    SHADED_OCCLUSION = 4, // 1 - AO; this and the rest serve only the layers
    SHADED_NORMAL = 5,    // three
    SHADED_ALBEDO = 8,    // three
    SHADED_CHANNELS = 11,
};

#endif
