// The colour map holds its own coordinates, so the albedo layer tells which texel a pixel shows.
#include "support/rendering.h"

enum { TEXELS = 128, SIDE = 40 };
static const double DEPTH = 0.12;

static vec3 paint_uv(float u, float v) {
    return (vec3){u, v, 0};
}

// Rounded blocks with steep sides.
static double height_at(double u, double v) {
    const double wave = sin(8 * PI * u) * sin(6 * PI * v);
    return 0.5 + 0.5 * tanh(3 * wave);
}

static vec3 paint_blocks(float u, float v) {
    return vec3_splat((float)height_at(u, v));
}

static vec3 paint_grey(float u, float v) {
    (void)u, (void)v;
    return vec3_splat(0.25F);
}

// Black from u = 0.25 to 0.75.
static vec3 paint_trench(float u, float v) {
    (void)v;
    return vec3_splat(u < 0.25F || u > 0.75F ? 1 : 0);
}

// A parallel view, `elevation` degrees above the plane, whose pixels all land within 0.4 of the origin.
typedef struct sight {
    vec3 to_eye, right, up;
    float height;
} sight;

static sight sight_from(double elevation) {
    const float rise = (float)sin_degrees(elevation);
    const float run = (float)cos_degrees(elevation);
    return (sight){
        {0.6F * run, rise, 0.8F * run}, {0.8F, 0, -0.6F}, {-0.6F * rise, run, -0.8F * rise}, 0.5F * rise};
}

static const tsr_frame *render_from(fixture *test, sight from, const char *overrides) {
    const vec3 eye = vec3_scale(from.to_eye, 9);
    const char *yaml =
        fixture_format(test,
                       "image: {width: 40, height: 40, samples: 1}\nao: {method: none}\nlights: []\n"
                       "camera: {projection: orthographic, height: %.9g, position: [%.9g, %.9g, %.9g], "
                       "target: [0, 0, 0], up: [%.9g, %.9g, %.9g]}\n"
                       "objects: [{shape: plane, size: [2, 2], material: {color_map: uv.pfm, height_map: "
                       "h.pfm, height_scale: %g}}]\n",
                       from.height, eye.x, eye.y, eye.z, from.up.x, from.up.y, from.up.z, DEPTH);
    fixture_write_texture(test, "uv.pfm", TEXELS, paint_uv);
    return fixture_render(test, yaml, overrides);
}

static vec3 entry_point(sight from, int x, int y) {
    const vec3 start = vec3_add(vec3_scale(from.right, (((float)x + 0.5F) / SIDE - 0.5F) * from.height),
                                vec3_scale(from.up, (0.5F - ((float)y + 0.5F) / SIDE) * from.height));
    return vec3_add_scaled(start, from.to_eye, -start.y / from.to_eye.y);
}

// Follows the ray down in steps far finer than a texel, to where it meets the exact height function.
static vec2 exact_hit(sight from, vec3 entry, vec3 scale) {
    for (int step = 0;; step++) {
        const double depth = step / 500.0;
        const vec3 at = vec3_add_scaled(entry, from.to_eye, (float)(-depth * DEPTH) / from.to_eye.y);
        const vec2 uv = {at.x / scale.x / 2 + 0.5F, at.z / scale.z / 2 + 0.5F};
        if (depth >= 1 - height_at(uv.x, uv.y)) {
            return uv;
        }
    }
}

static double share_within_a_texel(fixture *test, double elevation, vec3 scale, const char *mode) {
    const sight from = sight_from(elevation);
    const tsr_frame *frame =
        render_from(test, from,
                    fixture_format(test, "objects.0.scale=[%g, %g, %g]; objects.0.material.relief=%s",
                                   scale.x, scale.y, scale.z, mode));
    int near = 0;
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            const vec2 exact = exact_hit(from, entry_point(from, x, y), scale);
            const vec3 shown = frame_vec3(frame, TSR_LAYER_ALBEDO, x, y);
            near += hypotf(shown.x - exact.x, shown.y - exact.y) * TEXELS <= 1;
        }
    }
    return (double)near / (SIDE * SIDE);
}

static void occlusion_finds_the_texel_that_an_exact_ray_does(void **state) {
    fixture_write_texture(*state, "h.pfm", TEXELS, paint_blocks);
    for (int elevation = 15; elevation <= 90; elevation += 15) {
        assert_near(share_within_a_texel(*state, elevation, vec3_splat(1), "occlusion"), 1, 0.05);
    }
    assert_near(share_within_a_texel(*state, 30, vec3_splat(1), "parallax"), 0, 0.7);
    assert_near(share_within_a_texel(*state, 30, vec3_splat(1), "none"), 0, 0.4);
}

static void depth_stays_in_world_units_on_scaled_and_mirrored_surfaces(void **state) {
    fixture_write_texture(*state, "h.pfm", TEXELS, paint_blocks);
    assert_near(share_within_a_texel(*state, 30, (vec3){3, 7, 1.5F}, "occlusion"), 1, 0.05);
    assert_near(share_within_a_texel(*state, 30, (vec3){-1, 1, 2}, "occlusion"), 1, 0.05);
}

static void displacement_shows_the_same_texels(void **state) {
    fixture_write_texture(*state, "h.pfm", TEXELS, paint_blocks);
    assert_near(share_within_a_texel(*state, 30, vec3_splat(1), "displace"), 1, 0.05);
}

static void every_mode_sinks_a_level_height_by_its_depth(void **state) {
    fixture_write_texture(*state, "h.pfm", 8, paint_grey);
    const sight from = sight_from(45);
    const vec3 hit =
        vec3_add_scaled(entry_point(from, 9, 9), from.to_eye, (float)(-0.75 * DEPTH) / from.to_eye.y);
    const char *modes[] = {"parallax", "steep", "occlusion", "displace"};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        const tsr_frame *frame = render_from(
            *state, from,
            fixture_format(*state, "objects.0.material.relief_steps=200; objects.0.material.relief=%s",
                           modes[i]));
        assert_vec3_near(frame_vec3(frame, TSR_LAYER_ALBEDO, 9, 9),
                         ((vec3){hit.x / 2 + 0.5F, hit.z / 2 + 0.5F, 0}), 1e-3);
    }
}

// The relief of a unit sphere, all 0.06 deep, is the sphere of radius 0.94: a ray `x` off the axis meets it
// at asin(x / 0.94) from the middle.
static void relief_on_a_sphere_shows_the_smaller_sphere_within(void **state) {
    fixture_write_texture(*state, "h.pfm", 8, paint_grey);
    fixture_write_texture(*state, "uv.pfm", TEXELS, paint_uv);
    const tsr_frame *frame = fixture_render(
        *state,
        "image: {width: 41, height: 41, samples: 1}\nao: {method: none}\nlights: []\n"
        "camera: {projection: orthographic, height: 2.05, position: [0, 0, 9], target: [0, 0, 0]}\n"
        "objects: [{shape: sphere, radius: 1, material: {color_map: uv.pfm, height_map: h.pfm, height_scale: "
        "0.08}}]\n",
        "");
    const float middle = frame_value(frame, TSR_LAYER_ALBEDO, 20, 20, 1);
    for (int step = 1; step <= 14; step++) {
        assert_near(frame_value(frame, TSR_LAYER_ALBEDO, 20, 20 + step, 1) - middle,
                    asin(step * 0.05 / 0.94) / PI, 0.5 / TEXELS);
    }
}

static const char TRENCH[] =
    LOOKING_DOWN(40) "ambient: {intensity: 0}\nlights: [{type: directional, direction: [1, -1, 0]}]\n"
                     "objects: [{shape: plane, size: [2, 2], material: {height_map: h.pfm, height_scale: "
                     "0.4, relief_shadows: true}}]\n";

// The wall at x = -0.5 is 0.4 tall, so a sun at 45 degrees shadows the trench's floor up to x = -0.1.
static void a_wall_of_the_relief_shadows_its_floor(void **state) {
    fixture_write_texture(*state, "h.pfm", 32, paint_trench);
    const tsr_frame *frame = fixture_render(*state, TRENCH, "");
    const float lit = frame_value(frame, TSR_LAYER_COLOR, 3, 20, 0);
    assert_near(lit, 0.5 * sqrt(0.5) / PI, 0.01);
    assert_near(frame_value(frame, TSR_LAYER_COLOR, 13, 20, 0), 0, 1e-6);
    assert_near(frame_value(frame, TSR_LAYER_COLOR, 19, 20, 0), lit, 1e-6);
    frame = fixture_render(*state, TRENCH, "objects.0.material.relief_shadows=false");
    assert_near(frame_value(frame, TSR_LAYER_COLOR, 13, 20, 0), lit, 1e-6);
}

static void hollows_get_less_ambient_light(void **state) {
    fixture_write_texture(*state, "h.pfm", 32, paint_trench);
    const tsr_frame *frame =
        fixture_render(*state, TRENCH, "lights=[]; ambient.intensity=1; objects.0.material.color=[1, 1, 1]");
    assert_near(frame_value(frame, TSR_LAYER_COLOR, 3, 20, 0), 1, 1e-5);
    // On paper, 0.125 from a long wall 0.4 tall, 0.65 is open; the far wall takes a little more.
    assert_near(frame_value(frame, TSR_LAYER_COLOR, 12, 20, 0), 0.62, 0.15);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(occlusion_finds_the_texel_that_an_exact_ray_does),
        FIXTURE_TEST(depth_stays_in_world_units_on_scaled_and_mirrored_surfaces),
        FIXTURE_TEST(displacement_shows_the_same_texels),
        FIXTURE_TEST(every_mode_sinks_a_level_height_by_its_depth),
        FIXTURE_TEST(relief_on_a_sphere_shows_the_smaller_sphere_within),
        FIXTURE_TEST(a_wall_of_the_relief_shadows_its_floor),
        FIXTURE_TEST(hollows_get_less_ambient_light),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
