// The built-in studio. Reflections need edges and contrast to read as metal, and diffuse light should come
// mostly from above and in front.
#include "shade/environment_filter.h"

// In degrees. Azimuth is 0 towards +Z and 90 towards +X.
typedef struct soft_box {
    float azimuth, elevation;
    float half_width, half_height;
    float radiance;
} soft_box;

static const soft_box soft_boxes[] = {
    {-15, 38, 24, 17, 6.0F},  // key
    {100, 18, 13, 24, 2.6F},  // fill
    {-150, 30, 22, 11, 3.4F}, // rim
    {-80, 12, 7, 24, 2.2F},   // strip
    {150, 74, 24, 13, 3.0F},  // overhead
};

enum { COLUMNS = 2 * SKY_COARSE_ROWS };

static float ease(float share) {
    share = clamp_float(share, 0, 1);
    return share * share * (3 - 2 * share);
}

// A floor that brightens towards the camera's feet, a soft horizon, and walls that brighten upwards.
static float backdrop(float height) {
    const float ground = 0.2F - 0.16F * height;
    const float wall = 0.5F + 0.2F * height;
    return lerp_float(ground, wall, ease(0.5F + 5 * height));
}

// `place` is -1 and 1 at the box's sides.
static float box_profile(float place) {
    return ease(0.5F + 3 * (1 - fabsf(place))) * (1 - 0.2F * place * place);
}

// Adds to the red of each pixel.
static void draw_box(const panorama *sky, const sky_row *rows, const vec2 *bearings, soft_box lamp) {
    const float level = (float)cos_degrees((double)lamp.elevation);
    const vec3 side = {(float)cos_degrees((double)lamp.azimuth), 0,
                       (float)-sin_degrees((double)lamp.azimuth)};
    const vec3 forward = {-level * side.z, (float)sin_degrees((double)lamp.elevation), level * side.x};
    const vec3 across = vec3_scale(side, (float)(1 / tan_degrees((double)lamp.half_width)));
    const vec3 up = vec3_scale(vec3_cross(forward, side), (float)(1 / tan_degrees((double)lamp.half_height)));
    const float corner_cosine = (float)cos_degrees((double)(lamp.half_width + lamp.half_height));
    for (int y = 0; y < sky->height; y++) {
        const bool reaches_row = rows[y].radius * level + rows[y].height * forward.y > corner_cosine;
        for (int x = 0; reaches_row && x < sky->width; x++) {
            const vec3 direction = pixel_direction(rows[y], bearings[x]);
            const float depth = vec3_dot(direction, forward);
            if (depth > corner_cosine) {
                sky->pixels[y * sky->width + x].x += lamp.radiance *
                                                     box_profile(vec3_dot(direction, across) / depth) *
                                                     box_profile(vec3_dot(direction, up) / depth);
            }
        }
    }
}

static void draw_studio(const panorama *sky) {
    sky_row rows[SKY_COARSE_ROWS];
    vec2 bearings[COLUMNS];
    for (int y = 0; y < SKY_COARSE_ROWS; y++) {
        rows[y] = describe_row(sky, y);
    }
    for (int x = 0; x < COLUMNS; x++) {
        bearings[x] = column_bearing(x, COLUMNS);
    }
    for (size_t i = 0; i < COUNT_OF(soft_boxes); i++) {
        draw_box(sky, rows, bearings, soft_boxes[i]);
    }
    double power = 0;
    for (int y = 0; y < SKY_COARSE_ROWS; y++) {
        const float behind = backdrop(rows[y].height);
        for (vec3 *pixel = sky->pixels + y * COLUMNS; pixel < sky->pixels + (y + 1) * COLUMNS; pixel++) {
            pixel->x += behind;
            power += (double)(pixel->x * rows[y].solid_angle);
        }
    }
    const float scale = (float)(4 * PI / power);
    for (int i = 0; i < SKY_COARSE_ROWS * COLUMNS; i++) {
        sky->pixels[i] = vec3_splat(sky->pixels[i].x * scale);
    }
}

environment_map *environment_create_studio(const tsr_context *context, arena *memory, bool extracts_sources,
                                           tsr_error *error) {
    panorama sky;
    if (!panorama_allocate(&sky, memory, COLUMNS, SKY_COARSE_ROWS, error)) {
        return NULL;
    }
    draw_studio(&sky);
    return environment_from_panorama(context, memory, sky, extracts_sources, error);
}
