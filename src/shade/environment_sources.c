#include "shade/environment_sources.h"

#include "base/array.h"
#include "shade/environment_filter.h"
#include "shade/sampling/sky.h"

#define BRIGHTNESS 4.0       // a source is what stands above this many times the panorama's mean,
#define LEAST_SHARE 0.03     // if it has this share of all the light,
#define GATHER_COSINE 0.966F // within 15 degrees of its brightest pixel
enum { MOST_TRIES = 32 };

typedef struct bright_pixel {
    vec3 *radiance;
    vec3 direction;
    float solid_angle;
    float excess; // luminance above the threshold; 0 once a source has been tried with it
} bright_pixel;

typedef ARRAY(bright_pixel) bright_pixels;

static double total_power(const panorama *sky) {
    double power = 0;
    for (int y = 0; y < sky->height; y++) {
        const double solid_angle = describe_row(sky, y).solid_angle;
        for (int x = 0; x < sky->width; x++) {
            power += (double)luminance_of(sky->pixels[y * sky->width + x]) * solid_angle;
        }
    }
    return power;
}

static bool find_bright(const panorama *sky, float threshold, bright_pixels *found, tsr_error *error) {
    for (int y = 0; y < sky->height; y++) {
        const sky_row row = describe_row(sky, y);
        for (int x = 0; x < sky->width; x++) {
            vec3 *radiance = &sky->pixels[y * sky->width + x];
            const float excess = luminance_of(*radiance) - threshold;
            if (excess > 0 &&
                !ARRAY_PUSH(*found,
                            ((bright_pixel){radiance, pixel_direction(row, column_bearing(x, sky->width)),
                                            row.solid_angle, excess}),
                            error)) {
                return false;
            }
        }
    }
    return true;
}

static bool belongs(const bright_pixel *pixel, vec3 peak) {
    return pixel->excess > 0 && vec3_dot(pixel->direction, peak) > GATHER_COSINE;
}

static vec3 excess_radiance(const bright_pixel *pixel) {
    return vec3_scale(*pixel->radiance, pixel->excess / luminance_of(*pixel->radiance));
}

// Its size is that of the even disc whose light is spread as widely.
static environment_source gather(const bright_pixels *bright, vec3 peak) {
    environment_source source = {0};
    for (size_t i = 0; i < bright->count; i++) {
        const bright_pixel *pixel = &bright->items[i];
        if (belongs(pixel, peak)) {
            source.irradiance =
                vec3_add_scaled(source.irradiance, excess_radiance(pixel), pixel->solid_angle);
            source.towards =
                vec3_add_scaled(source.towards, pixel->direction, pixel->excess * pixel->solid_angle);
        }
    }
    source.towards = vec3_normalize_or(source.towards, peak);
    double spread = 0;
    for (size_t i = 0; i < bright->count; i++) {
        const bright_pixel *pixel = &bright->items[i];
        const vec3 aside = vec3_subtract(pixel->direction, source.towards);
        const float within = pixel->solid_angle / 2; // a pixel's own, as it is interpolated
        spread += belongs(pixel, peak)
                      ? (double)((vec3_dot(aside, aside) + within) * pixel->excess * pixel->solid_angle)
                      : 0;
    }
    source.size = (float)(2 * sqrt(2 * spread / (double)max_float(luminance_of(source.irradiance), FLT_MIN)) *
                          180 / PI);
    return source;
}

static const bright_pixel *brightest_of(const bright_pixels *bright) {
    const bright_pixel *peak = NULL;
    for (size_t i = 0; i < bright->count; i++) {
        peak = bright->items[i].excess > (peak ? peak->excess : 0) ? &bright->items[i] : peak;
    }
    return peak;
}

bool environment_extract_sources(environment_map *map, const panorama *sky, tsr_error *error) {
    const double power = total_power(sky);
    bright_pixels bright = {0};
    const bool done = find_bright(sky, (float)(BRIGHTNESS * power / (4 * PI)), &bright, error);
    const bright_pixel *peak;
    for (int tries = 0;
         tries < MOST_TRIES && map->source_count < MAX_ENVIRONMENT_SOURCES && (peak = brightest_of(&bright));
         tries++) {
        const environment_source source = gather(&bright, peak->direction);
        const bool is_kept = (double)luminance_of(source.irradiance) > LEAST_SHARE * power;
        for (size_t i = 0; i < bright.count; i++) {
            bright_pixel *pixel = &bright.items[i];
            if (belongs(pixel, peak->direction)) {
                *pixel->radiance =
                    is_kept ? vec3_subtract(*pixel->radiance, excess_radiance(pixel)) : *pixel->radiance;
                pixel->excess = 0;
            }
        }
        if (is_kept) {
            map->sources[map->source_count++] = source;
        }
    }
    ARRAY_FREE(bright);
    return done;
}

bool environment_add_sources(world *posed, tsr_error *error) {
    const environment_light *environment = &posed->environment;
    if (!environment->map || environment->map->source_count == 0) {
        return true;
    }
    light *lights = ARENA_NEW(posed->memory, light, posed->light_count + MAX_ENVIRONMENT_SOURCES, error);
    if (!lights) {
        return false;
    }
    for (size_t i = 0; i < posed->light_count; i++) {
        lights[i] = posed->lights[i];
    }
    const affine world_from_map = affine_rotation((vec3){0, environment->rotation, 0});
    for (int i = 0; i < environment->map->source_count; i++) {
        const environment_source *source = &environment->map->sources[i];
        lights[posed->light_count++] =
            (light){.type = LIGHT_DIRECTIONAL,
                    .color = source->irradiance,
                    .intensity = environment->intensity,
                    .direction = affine_direction(world_from_map, vec3_scale(source->towards, -1)),
                    .shadows = SHADOWS_MAP,
                    .size = source->size,
                    .is_in_panorama = true};
    }
    posed->lights = lights;
    return true;
}
