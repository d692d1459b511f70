#include "support/models.h"
#include "support/rendering.h"

#include <stdio.h>
#include <string.h>

enum { TEXT, LITTLE, BIG, ENCODINGS };

typedef struct written {
    char bytes[1 << 19];
    size_t size;
    int encoding;
} written;

static written *begin(fixture *test, int encoding, const char *header) {
    written *file = ARENA_NEW(&test->memory, written, 1, &test->error);
    assert_ok(file, test->error);
    file->encoding = encoding;
    file->size = (size_t)snprintf(file->bytes, sizeof file->bytes, "%s", header);
    return file;
}

static written *begin_ply(fixture *test, int encoding, const char *elements) {
    static const char *const NAMES[] = {"ascii", "binary_little_endian", "binary_big_endian"};
    return begin(test, encoding,
                 fixture_format(test, "ply\nformat %s 1.0\n%send_header\n", NAMES[encoding], elements));
}

// Each letter of `types` takes one value: b, h and i are integers of 1, 2 and 4 bytes, and f and d are
// floats.
static void put(written *file, const char *types, const double *values) {
    for (; *types; types++, values++) {
        if (file->encoding == TEXT) {
            file->size +=
                (size_t)snprintf(file->bytes + file->size, 32, "%.9g%c", *values, types[1] ? ' ' : '\n');
            continue;
        }
        const size_t size = *types == 'b' ? 1 : *types == 'h' ? 2 : *types == 'd' ? 8 : 4;
        const union {
            float narrow;
            uint32_t bits;
        } as_float = {(float)*values};
        uint64_t bits = strchr("fd", *types) ? as_float.bits : (uint64_t)(int64_t)*values;
        if (*types == 'd') {
            memcpy(&bits, values, sizeof bits);
        }
        for (size_t i = 0; i < size; i++) {
            file->bytes[file->size++] = (char)(bits >> 8 * (file->encoding == BIG ? size - 1 - i : i));
        }
    }
}
#define PUT(file, types, ...) put(file, types, (const double[]){__VA_ARGS__})

static const char *save(fixture *test, const char *name, const written *file) {
    fixture_restart(test, 2, test->context->isa);
    return fixture_write_bytes(test, name, file->bytes, file->size);
}

static const model_part *load_ply(fixture *test, const written *file) {
    return fixture_model(test, save(test, "model.ply", file))->parts;
}

#define XYZ "property float x\nproperty float y\nproperty float z\n"
#define CORNER_LIST "property list uchar int vertex_indices\n"

// The unit square's corners, counter-clockwise, and then room for the faces.
static written *begin_square(fixture *test, int encoding, const char *more) {
    written *file = begin_ply(test, encoding, fixture_format(test, "element vertex 4\n" XYZ "%s", more));
    for (int i = 0; i < 4; i++) {
        PUT(file, "fff", i == 1 || i == 2, i >= 2, 0);
    }
    return file;
}

static void ply_properties_come_in_any_order_type_and_encoding(void **state) {
    for (int encoding = 0; encoding < ENCODINGS; encoding++) {
        written *file =
            begin_ply(*state, encoding,
                      "element face 1\nproperty float quality\nproperty list ushort uint vertex_index\n"
                      "element vertex 3\nproperty uchar blue\nproperty double z\nproperty float t\nproperty "
                      "short x\nproperty uchar green\n"
                      "property float confidence\nproperty float y\nproperty uchar red\nproperty float s\n"
                      "property float nz\nproperty float ny\nproperty float nx\n");
        PUT(file, "fhiii", 0.5, 3, 2, 0, 1);
        for (int i = 0; i < 3; i++) {
            PUT(file, "bdfhbffbffff", 0, 7, 0.25, i == 1 ? 1 : -1, 128, 9, i == 2 ? 3 : 0, 255, 0.5, 4, 3, 0);
        }
        const mesh *shape = load_ply(*state, file)->mesh;
        assert_vec3_near(front_area(shape), VEC3(0, 0, 3), 0);
        const mesh_vertex top = vertex_at(shape, VEC3(-1, 3, 7));
        assert_rgb(top.color, 1, LINEAR_128, 0);
        assert_uv(top.uvs[0], 0.5F, 0.75F);
        assert_vec3_near(top.normal, VEC3(0, 0.6F, 0.8F), 1e-6);
    }
}

// Past the first chunk of records, so that the binary file looks like a table until then.
static void ply_faces_may_differ_in_their_corners(void **state) {
    enum { QUADS = 9000 };
    for (int i = 0; i < 2 * ENCODINGS; i++) {
        const bool mixed = i >= ENCODINGS;
        written *file = begin_square(*state, i % ENCODINGS,
                                     fixture_format(*state, "element face %d\n" CORNER_LIST, QUADS + 2));
        for (int face = 0; face < QUADS + 2 * !mixed; face++) {
            PUT(file, "biiii", 4, 0, 1, 2, 3);
        }
        if (mixed) {
            PUT(file, "biii", 3, 0, 1, 2);
            PUT(file, "biiiii", 5, 0, 1, 2, 3, 3);
        }
        assert_near(front_area(load_ply(*state, file)->mesh).z, QUADS + (mixed ? 1.5 : 2), 0);
    }
}

static void a_ply_names_its_texture_and_may_give_uvs_by_corner(void **state) {
    fixture_write_png(*state, "scan uv.png", TEXELS(0x00ff00ff, 0, 0, 0));
    for (int encoding = 0; encoding < ENCODINGS; encoding++) {
        written *file = begin_square(*state, encoding,
                                     "comment TextureFile scan uv.png\nelement face 1\n" CORNER_LIST
                                     "property list uchar float texcoord\n");
        PUT(file, "biiibffffff", 3, 0, 1, 2, 6, 0, 0, 0.25, 0.75, 1, 1);
        const model_part *part = load_ply(*state, file);
        assert_rgb(map_at(&part->material->maps[MAP_COLOR], vertex_at(part->mesh, VEC3(1, 0, 0)).uvs[0]), 0,
                   1, 0);
    }
}

static void a_ply_may_hold_face_colors_strips_edges_or_only_points(void **state) {
    for (int encoding = 0; encoding < ENCODINGS; encoding++) {
        written *file = begin_square(*state, encoding,
                                     "element face 1\n" CORNER_LIST
                                     "property uchar red\nproperty uchar green\nproperty uchar blue\n");
        PUT(file, "biiibbb", 3, 0, 1, 2, 0, 128, 255);
        assert_rgb(load_ply(*state, file)->mesh->colors[0], 0, LINEAR_128, 1);

        file = begin_square(*state, encoding, "element tristrips 1\nproperty list int int vertex_indices\n");
        PUT(file, "iiiiiiiii", 8, 0, 1, 3, 2, -1, 0, 1, 2);
        assert_near(front_area(load_ply(*state, file)->mesh).z, 1.5, 0);

        file = begin_square(*state, encoding, "element edge 1\nproperty int vertex1\nproperty int vertex2\n");
        PUT(file, "ii", 1, 3);
        assert_int_equal(load_ply(*state, file)->mesh->topology, MESH_LINES);

        const mesh *cloud = load_ply(*state, begin_square(*state, encoding, ""))->mesh;
        assert_true(cloud->topology == MESH_POINTS && cloud->primitive_count == 4);
    }
}

static void numbers_that_a_ply_header_does_not_declare_are_warned_of(void **state) {
    fixture *test = *state;
    written *file = begin_square(test, TEXT, "element face 1\n" CORNER_LIST);
    PUT(file, "biiii", 3, 0, 1, 2, 77);
    assert_near(total_area(load_ply(test, file)->mesh), 0.5, 0);
    assert_contains(test->warnings, "'face' records have more numbers");
}

static void points_that_a_scanner_missed_are_left_out_and_counted(void **state) {
    fixture *test = *state;
    for (int encoding = 0; encoding < ENCODINGS; encoding++) {
        written *file =
            begin_ply(test, encoding,
                      "element vertex 3\n" XYZ "property float nx\nproperty float ny\nproperty float nz\n");
        PUT(file, "ffffff", (double)NAN, 0, 0, (double)NAN, 0, 0);
        PUT(file, "ffffff", 1, 0, 0, 0, 1, 0);
        PUT(file, "ffffff", 2, 0, 0, (double)NAN, 0, 0);
        const mesh *cloud = load_ply(test, file)->mesh;
        assert_int_equal(cloud->primitive_count, 2);
        assert_vec3_near(vertex_at(cloud, VEC3(2, 0, 0)).normal, VEC3(0, 1, 0), 0);
        assert_contains(test->warnings, "points that are not finite are left out (1 of them)");
    }
}

static void wide_integers_hold_8_bit_colors_if_none_passes_255(void **state) {
    for (int i = 0; i < 2 * ENCODINGS; i++) {
        const double unit = i < ENCODINGS ? 1 : 257;
        written *file = begin_ply(
            *state, i % ENCODINGS,
            "element vertex 1\n" XYZ
            "property ushort red\nproperty ushort green\nproperty ushort blue\nproperty ushort alpha\n");
        PUT(file, "fffhhhh", 0, 0, 0, 255 * unit, 128 * unit, 0, 255);
        const model_part *part = load_ply(*state, file);
        assert_rgb(part->mesh->colors[0], 1, LINEAR_128, 0);
        assert_int_equal(part->material->alpha, ALPHA_OPAQUE);

        file = begin_square(*state, i % ENCODINGS,
                            "element face 1\n" CORNER_LIST
                            "property int red\nproperty int green\nproperty int blue\n");
        PUT(file, "biiiiii", 3, 0, 1, 2, 0, 128 * unit, 255 * unit);
        assert_rgb(load_ply(*state, file)->mesh->colors[0], 0, LINEAR_128, 1);
    }
}

static void a_header_line_that_means_nothing_is_named(void **state) {
    fixture *test = *state;
    load_ply(test, begin_square(test, TEXT, "obj_info a\nCreated by hand\n"));
    assert_contains(test->warnings, "line 8 of the header, 'Created by hand', is not understood");
    const written *file =
        begin_square(test, LITTLE, "element face 1\nproprety list uchar int vertex_indices\n");
    assert_contains(fixture_model_error(test, save(test, "typo.ply", file)),
                    "line 8 of the header, 'proprety list");
}

static void a_bad_ply_is_refused_with_the_record_and_the_cause(void **state) {
    for (int encoding = 0; encoding < ENCODINGS; encoding++) {
        for (int index = -1; index <= 4; index += 5) {
            written *file = begin_square(*state, encoding, "element face 1\n" CORNER_LIST);
            PUT(file, "biii", 3, 0, 1, index);
            assert_contains(fixture_model_error(*state, save(*state, "index.ply", file)),
                            fixture_format(*state, "face 1 of 1: vertex index %d is out of range", index));
            file->size -= 3;
            assert_contains(fixture_model_error(*state, save(*state, "cut.ply", file)), "truncated");
        }
        written *file = begin_ply(*state, encoding, "element vertex 1\n" XYZ);
        PUT(file, "fff", 0, (double)INFINITY, 0);
        assert_contains(fixture_model_error(*state, save(*state, "infinite.ply", file)), "finite");
        file = begin_square(*state, encoding, "element face 4000000000\n" CORNER_LIST);
        assert_contains(fixture_model_error(*state, save(*state, "count.ply", file)), "cannot fit in a file");
    }
}

#define FACET(normal, a, b, c)                                                                               \
    "facet normal " normal "\n outer loop\n vertex " a "\n vertex " b "\n vertex " c "\n "                   \
    "endloop\nendfacet\n"

static void every_solid_of_a_text_stl_is_read(void **state) {
    static const char SOLIDS[] =
        "solid one\n" FACET("0 0 1", "0 0 0", "1 0 0", "0 1 0") "endsolid one\n"
                                                                "SOLID two\r\n" FACET("nan nan nan", "0 0 5",
                                                                                      "2 0 5",
                                                                                      "0 2 5") "ENDSOLID";
    const mesh *shape = fixture_model(*state, fixture_write(*state, "two.STL", SOLIDS))->parts[0].mesh;
    assert_near(front_area(shape).z, 2.5, 0);
    assert_null(shape->normals);
    assert_contains(
        fixture_model_error(*state, fixture_write_bytes(*state, "cut.stl", SOLIDS, sizeof SOLIDS - 9)),
        "truncated");
}

static written *begin_stl(fixture *test, double facets) {
    written *file = begin(test, LITTLE, "solid, though binary");
    file->size = 80;
    PUT(file, "i", facets);
    return file;
}

// Two facets meet along Y, tilted by the same angle either way.
static void a_binary_stl_may_begin_with_solid_and_have_zero_normals(void **state) {
    written *file = begin_stl(*state, 2);
    PUT(file, "ffffffffffffh", 0, 0, 0, 0, 0, 0, 0, 1, 0, -4, 0, -1, 0);
    PUT(file, "ffffffffffffh", 0, 0, 0, 0, 1, 0, 0, 0, 0, 4, 0, -1, 0);
    const mesh *shape = fixture_model(*state, save(*state, "roof.stl", file))->parts[0].mesh;
    assert_int_equal(shape->vertex_count, 4);
    assert_vec3_near(vertex_at(shape, VEC3(0, 0, 0)).normal, VEC3(0, 0, 1), 1e-4);
}

static void an_stl_without_a_count_has_the_facets_that_its_size_holds(void **state) {
    fixture *test = *state;
    for (int count = -1; count <= 0; count++) {
        written *file = begin_stl(test, count);
        PUT(file, "ffffffffffffh", 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, (double)NAN, 0, 0);
        PUT(file, "ffffffffffffh", 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0);
        assert_near(total_area(fixture_model(test, save(test, "stream.stl", file))->parts->mesh), 0.5, 0);
        assert_contains(test->warnings, "not finite are left out (1 of them)");
        file->size -= 7;
        assert_contains(fixture_model_error(test, save(test, "cut.stl", file)), "truncated");
    }
}

static void a_bad_binary_stl_is_refused(void **state) {
    written *file = begin_stl(*state, 1);
    PUT(file, "ffffffffffffh", 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, (double)NAN, 0, 0);
    assert_contains(fixture_model_error(*state, save(*state, "nan.stl", file)),
                    "all of it is on vertices that are not finite");
    assert_contains(fixture_model_error(*state, save(*state, "count.stl", begin_stl(*state, 1e6))),
                    "counts 1000000 facets but has room for 0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(ply_properties_come_in_any_order_type_and_encoding),
        FIXTURE_TEST(ply_faces_may_differ_in_their_corners),
        FIXTURE_TEST(a_ply_names_its_texture_and_may_give_uvs_by_corner),
        FIXTURE_TEST(a_ply_may_hold_face_colors_strips_edges_or_only_points),
        FIXTURE_TEST(numbers_that_a_ply_header_does_not_declare_are_warned_of),
        FIXTURE_TEST(points_that_a_scanner_missed_are_left_out_and_counted),
        FIXTURE_TEST(wide_integers_hold_8_bit_colors_if_none_passes_255),
        FIXTURE_TEST(a_header_line_that_means_nothing_is_named),
        FIXTURE_TEST(a_bad_ply_is_refused_with_the_record_and_the_cause),
        FIXTURE_TEST(every_solid_of_a_text_stl_is_read),
        FIXTURE_TEST(a_binary_stl_may_begin_with_solid_and_have_zero_normals),
        FIXTURE_TEST(an_stl_without_a_count_has_the_facets_that_its_size_holds),
        FIXTURE_TEST(a_bad_binary_stl_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
