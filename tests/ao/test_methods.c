// Each method against answers from paper.
#include "ao/stage.h"

static const vec3 UP = {0, 1, 0};
static const vec3 DOWN = {0, -1, 0};
static const vec3 ORIGIN = {0, 0, 0};

typedef struct method_case {
    ao_method method;
    float tolerance;
} method_case;

static const method_case METHODS[] = {{AO_DISC, 0.012F}, {AO_TRACED, 0.006F}, {AO_BUNNELL, 0.04F}};
enum { EXACT_METHODS = 2 }; // the first so many see through no surface and count none twice

// A long wall that rises to an elevation e hides (1 - cos e) / 2.
static void a_wall_hides_what_its_elevation_says(void **state) {
    for (size_t i = 0; i < COUNT_OF(METHODS); i++) {
        stage *set = stage_create(*state, METHODS[i].method);
        const uint32_t floor = stage_floor(set, 4);
        const mesh *sheet = stage_shape(set, (shape_options){.kind = SHAPE_PLANE, .size = {1, 0, 60}});
        stage_add(set, sheet,
                  affine_compose(affine_translation((vec3){0, 0.5F, 0}), affine_rotation((vec3){0, 0, 90})));
        const float distances[] = {-1.5F, -0.3F, 0.2F, 1};
        for (size_t j = 0; j < COUNT_OF(distances); j++) {
            const float x = distances[j];
            assert_near(stage_open(set, floor, (vec3){x, 0, 0.1F}, UP), (1 + fabsf(x) / sqrtf(x * x + 1)) / 2,
                        METHODS[i].tolerance);
        }
    }
}

// A sphere wholly above the horizon hides cos(angle from the normal) * (radius / distance)^2.
static float open_under_sphere(float radius, vec3 to_center) {
    const float distance = vec3_length(to_center);
    return 1 - to_center.y / distance * (radius / distance) * (radius / distance);
}

static void a_sphere_hides_its_form_factor(void **state) {
    for (size_t i = 0; i < EXACT_METHODS; i++) {
        stage *set = stage_create(*state, METHODS[i].method);
        const uint32_t floor = stage_floor(set, 10);
        stage_sphere(set, 1, (vec3){0, 1.5F, 0});
        for (int step = 0; step < 4; step++) {
            const float x = (float)step;
            assert_near(stage_open(set, floor, (vec3){x, 0, 0}, UP), open_under_sphere(1, (vec3){x, 1.5F, 0}),
                        METHODS[i].tolerance);
        }
    }
}

// Under a ceiling at height h, a reach r leaves (h / r)^2 open.
static void distance_limits_the_reach(void **state) {
    for (size_t i = 0; i < COUNT_OF(METHODS); i++) {
        stage *set = stage_create(*state, METHODS[i].method);
        const uint32_t floor = stage_floor(set, 6);
        stage_plane(set, 6, ORIGIN, UP);
        set->scene.settings.ao.distance = 2;
        assert_near(stage_open(set, floor, ORIGIN, UP), 0.25, METHODS[i].tolerance);
        set->scene.settings.ao.distance = 0.9F;
        assert_near(stage_open(set, floor, ORIGIN, UP), 1, 0);
    }
}

// A square of side 2 at height 1 has the form factor 4 / (sqrt(2) pi) * atan(1 / sqrt(2)).
#define OPEN_UNDER_SQUARE (1 - 0.55413F)

static void each_side_of_a_sheet_has_its_own_answer_and_occludes(void **state) {
    for (size_t i = 0; i < COUNT_OF(METHODS); i++) {
        stage *set = stage_create(*state, METHODS[i].method);
        const uint32_t sheet = stage_floor(set, 2);
        const uint32_t lower = stage_plane(set, 2, ORIGIN, DOWN);
        assert_near(stage_open(set, sheet, ORIGIN, UP), 1, 0);
        assert_near(stage_open(set, sheet, ORIGIN, DOWN), OPEN_UNDER_SQUARE, METHODS[i].tolerance);
        assert_near(stage_open(set, lower, DOWN, UP), OPEN_UNDER_SQUARE, METHODS[i].tolerance);
        assert_near(stage_open(set, lower, DOWN, DOWN), 1, 0);
    }
}

static void scale_and_mirroring_change_nothing(void **state) {
    const vec3 scales[] = {{1e-4F, 1e-4F, 1e-4F}, {1e4F, 1e4F, 1e4F}, {-1, 1, 1}};
    for (size_t i = 0; i < EXACT_METHODS * COUNT_OF(scales); i++) {
        const vec3 scale = scales[i % COUNT_OF(scales)];
        const method_case tried = METHODS[i / COUNT_OF(scales)];
        stage *set = stage_create(*state, tried.method);
        const mesh *plane = stage_shape(set, (shape_options){.kind = SHAPE_PLANE, .size = {6, 0, 6}});
        const mesh *ball =
            stage_shape(set, (shape_options){.kind = SHAPE_SPHERE, .radius = 1, .segments = 96});
        const uint32_t floor = stage_add(set, plane, affine_scaling(scale));
        stage_add(set, ball, affine_compose(affine_scaling(scale), affine_translation((vec3){0, 1.5F, 0})));
        set->footprint *= scale.y;
        assert_near(stage_open(set, floor, (vec3){scale.y, 0, 0}, UP),
                    open_under_sphere(1, (vec3){1, 1.5F, 0}), tried.tolerance);
    }
}

static void a_surface_occludes_as_much_as_it_is_opaque(void **state) {
    for (size_t i = 0; i < COUNT_OF(METHODS); i++) {
        stage *set = stage_create(*state, METHODS[i].method);
        const uint32_t floor = stage_floor(set, 2);
        material *roof = &set->materials[stage_plane(set, 2, ORIGIN, UP)];
        roof->alpha = ALPHA_BLEND;
        roof->opacity = 0.25F;
        assert_near(stage_open(set, floor, ORIGIN, UP), 1 - 0.25F * (1 - OPEN_UNDER_SQUARE), 0.03);
        roof->alpha = ALPHA_MASK;
        assert_near(stage_open(set, floor, ORIGIN, UP), 1, 0);
        roof->opacity = 0.75F;
        assert_near(stage_open(set, floor, ORIGIN, UP), OPEN_UNDER_SQUARE, METHODS[i].tolerance);
    }
}

static void a_shadow_catcher_receives_but_does_not_occlude(void **state) {
    for (size_t i = 0; i < COUNT_OF(METHODS); i++) {
        stage *set = stage_create(*state, METHODS[i].method);
        const uint32_t floor = stage_floor(set, 2);
        set->materials[floor].shadow_only = true;
        assert_near(stage_open(set, floor, ORIGIN, UP), 1, 0);
        const uint32_t roof = stage_plane(set, 2, ORIGIN, UP);
        assert_near(stage_open(set, floor, ORIGIN, UP), OPEN_UNDER_SQUARE, METHODS[i].tolerance);
        assert_near(stage_open(set, roof, UP, DOWN), 1, 0);
    }
}

static void hidden_layers_count_once(void **state) {
    for (size_t i = 0; i < EXACT_METHODS; i++) {
        stage *set = stage_create(*state, METHODS[i].method);
        const uint32_t floor = stage_floor(set, 2);
        stage_plane(set, 2, ORIGIN, UP);
        stage_sphere(set, 1, (vec3){0, 2.5F, 0});
        stage_box(set, vec3_splat(1), (vec3){0, 2, 0});
        assert_near(stage_open(set, floor, ORIGIN, UP), OPEN_UNDER_SQUARE, METHODS[i].tolerance);
    }
}

// The sphere's far side adds as much again as its near side, until a second pass finds that it is enclosed.
static void a_second_pass_corrects_double_shadowing(void **state) {
    const float hidden = 1 - open_under_sphere(1, (vec3){0, 3, 0});
    for (ao_discs discs = AO_DISCS_POISSON; discs <= AO_DISCS_VERTEX; discs++) {
        stage *set = stage_create(*state, AO_BUNNELL);
        const uint32_t floor = stage_floor(set, 0.2F);
        stage_sphere(set, 1, (vec3){0, 3, 0});
        set->scene.settings.ao.discs = discs;
        assert_near(stage_open(set, floor, ORIGIN, UP), 1 - 2 * hidden, 0.01);
        set->scene.settings.ao.accuracy.passes = 2;
        assert_near(stage_open(set, floor, ORIGIN, UP), 1 - hidden, 0.015);
    }
}

// The floor runs on under the box, so receivers a pixel apart are in the light and in the dark.
static void nothing_leaks_through_a_wall(void **state) {
    for (size_t i = 0; i < EXACT_METHODS; i++) {
        stage *set = stage_create(*state, METHODS[i].method);
        const uint32_t floor = stage_floor(set, 100);
        stage_box(set, (vec3){2, 80, 80}, (vec3){1.013F, 0, 0});
        for (int step = 1; step < 12; step++) {
            const float gap = 0.002F * (float)step;
            assert_near(stage_open(set, floor, (vec3){0.013F + gap, 0, gap}, UP), 0, 0.002);
            assert_near(stage_open(set, floor, (vec3){0.013F - gap, 0, gap}, UP), 0.5, METHODS[i].tolerance);
        }
    }
}

static void a_sheet_through_the_middle_of_the_floor_leaks_no_light(void **state) {
    stage *set = stage_create(*state, AO_DISC);
    const uint32_t floor = stage_floor(set, 4);
    stage_plane(set, 200, (vec3){0, 0, 90}, ORIGIN);
    for (int step = -4; step < 4; step++) {
        assert_near(stage_open(set, floor, (vec3){0.003F + 0.006F * (float)step, 0, 0.5F}, UP), 0.5, 0.012);
    }
}

static void a_smooth_convex_surface_is_wholly_open(void **state) {
    for (size_t i = 0; i < EXACT_METHODS; i++) {
        stage *set = stage_create(*state, METHODS[i].method);
        const mesh *coarse =
            stage_shape(set, (shape_options){.kind = SHAPE_SPHERE, .radius = 1, .segments = 8});
        const uint32_t ball = stage_add(set, coarse, affine_translation((vec3){30, 20, 10}));
        const vec3 side = vec3_normalize((vec3){1, 2, 3});
        assert_near(stage_open(set, ball, vec3_add(side, (vec3){30, 20, 10}), side), 1, 0);
    }
}

// Beside an endless wall, the open half has the mean direction (4 / (3 pi), 2 / 3): 32.5 degrees from the
// normal.
static void the_bent_normal_leans_away_from_a_wall(void **state) {
    for (size_t i = 0; i < EXACT_METHODS; i++) {
        stage *set = stage_create(*state, METHODS[i].method);
        set->scene.settings.ao.bent_normals = true;
        const uint32_t floor = stage_floor(set, 4);
        stage_plane(set, 200, (vec3){0, 0, 90}, ORIGIN);
        const ao_query query = stage_query(set, floor, &(vec3){0.3F, 0, 0}, 1, UP);
        const ao_answer answer = stage_answer(set, &query);
        const vec3 bent = {answer.bent_normal[0][0], answer.bent_normal[1][0], answer.bent_normal[2][0]};
        assert_vec3_near(bent, vec3_normalize((vec3){4 / (3 * PI_F), 2.0F / 3, 0}), 0.025);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_wall_hides_what_its_elevation_says),
        FIXTURE_TEST(a_sphere_hides_its_form_factor),
        FIXTURE_TEST(distance_limits_the_reach),
        FIXTURE_TEST(each_side_of_a_sheet_has_its_own_answer_and_occludes),
        FIXTURE_TEST(scale_and_mirroring_change_nothing),
        FIXTURE_TEST(a_surface_occludes_as_much_as_it_is_opaque),
        FIXTURE_TEST(a_shadow_catcher_receives_but_does_not_occlude),
        FIXTURE_TEST(hidden_layers_count_once),
        FIXTURE_TEST(a_second_pass_corrects_double_shadowing),
        FIXTURE_TEST(nothing_leaks_through_a_wall),
        FIXTURE_TEST(a_sheet_through_the_middle_of_the_floor_leaks_no_light),
        FIXTURE_TEST(a_smooth_convex_surface_is_wholly_open),
        FIXTURE_TEST(the_bent_normal_leans_away_from_a_wall),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
