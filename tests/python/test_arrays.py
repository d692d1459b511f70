"""Meshes and images from arrays."""

from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from shapes import (
    CUBE_QUADS,
    CUBE_TRIANGLES,
    CUBE_VERTICES,
    SQUARE_FACES,
    SQUARE_UVS,
    SQUARE_VERTICES,
    head_on,
)

import tessera
from tessera import Mesh

RED, GREEN, BLUE, GREY = [255, 0, 0], [0, 255, 0], [0, 0, 255], [128, 128, 128]
TEXELS = np.array([[RED, GREEN], [BLUE, GREY]], np.uint8).repeat(8, 0).repeat(8, 1)


def unaligned(array):
    return np.frombuffer(b"x" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


def in_records(array):
    records = np.zeros(array.shape, [("other", "u1"), ("value", array.dtype)])
    records["value"] = array
    return records["value"]


LAYOUTS = {
    "fortran": np.asfortranarray,
    "reversed": lambda array: array[::-1].copy()[::-1],
    "strided": lambda array: array.repeat(2, axis=-1)[..., ::2],
    "swapped": lambda array: array.astype(array.dtype.newbyteorder()),
    "unaligned and read-only": unaligned,
    "records": in_records,
    "lists": lambda array: array.tolist(),
    "buffer": lambda array: memoryview(np.ascontiguousarray(array)),
}


@pytest.fixture
def draw(renderer):
    return lambda mesh: renderer.render(mesh, size=(24, 16), overrides={"ao.method": "none"}).color


def cube(convert):
    return Mesh(
        convert(CUBE_VERTICES * 1.5),
        convert(CUBE_TRIANGLES),
        normals=convert(CUBE_VERTICES - 1.0),
        uvs=convert(CUBE_VERTICES[:, :2] / 2),
        texture=convert(TEXELS),
    )


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_layout_gives_the_same_pixels(draw, layout):
    assert_array_equal(draw(cube(LAYOUTS[layout])), draw(cube(np.asarray)))


@pytest.mark.parametrize("dtype", ["b", "B", "h", "H", "i", "I", "l", "L", "q", "Q", "e", "f", "d", "g"])
def test_any_real_type_gives_the_same_pixels(draw, dtype):
    arrays = CUBE_VERTICES, CUBE_TRIANGLES, np.arange(8)
    vertices, faces, scalars = (array.astype(dtype) for array in arrays)
    assert_array_equal(
        draw(Mesh(vertices, faces, scalars=scalars)), draw(Mesh(*arrays[:2], scalars=arrays[2]))
    )


def test_any_object_with_vertices_and_faces_is_a_mesh(draw):
    other = SimpleNamespace(vertices=CUBE_VERTICES.tolist(), faces=CUBE_QUADS)
    assert_array_equal(draw(other), draw(Mesh(CUBE_VERTICES, CUBE_QUADS)))


def test_polygons_of_mixed_sizes_lines_and_points_are_drawn(renderer):
    def covered(faces):
        scene = head_on(Mesh(SQUARE_VERTICES * 0.75, faces))
        return renderer.render(scene, aov="depth").depth > 0

    inside = np.pad(np.ones((12, 12), bool), 2)
    assert_array_equal(covered([[0, 1, 2, 3], [0, 1, 2]]), inside)
    assert covered([[0, 1], [1, 2]]).sum() == pytest.approx(2 * 24, abs=4)
    assert covered(None).sum() == 4 * 2 * 2


@pytest.mark.parametrize(
    "texture",
    [TEXELS, TEXELS.astype(">u2") * 257, np.where(TEXELS == 128, 0.2158605, TEXELS / 255)],
    ids=["8", "16", "linear"],
)
def test_a_texture_shows_upright_with_its_own_colours(renderer, texture):
    frame = renderer.render(head_on(Mesh(SQUARE_VERTICES, SQUARE_FACES, uvs=SQUARE_UVS, texture=texture)))
    assert_array_equal(frame.color[4::8, 4::8], [[RED, GREEN], [BLUE, GREY]])


def test_whole_colours_are_srgb_and_floats_are_linear(renderer):
    def corners(**colors):
        color = renderer.render(head_on(Mesh(SQUARE_VERTICES, SQUARE_FACES, **colors))).color
        return [color[-1, -1].tolist(), color[0, 0].tolist()]

    assert corners(colors=[GREY] * 4) == [GREY, GREY]
    assert corners(colors=np.full((4, 3), 0.5)) == [[188] * 3] * 2
    assert corners(face_colors=[RED, BLUE]) == [RED, BLUE]


def test_scalars_go_through_the_colour_map(renderer):
    mesh = Mesh(SQUARE_VERTICES, SQUARE_FACES, face_scalars=[3, 7])
    color = renderer.render(head_on(mesh, scalars={"map": "viridis", "bar": False})).color
    assert np.abs([color[-1, -1], color[0, 0]] - np.array([[68, 1, 84], [253, 231, 37]])).max() <= 3


def test_the_looks_of_a_trimesh_are_kept(renderer):
    def top_left(**visual):
        mesh = SimpleNamespace(vertices=SQUARE_VERTICES, faces=SQUARE_FACES, visual=SimpleNamespace(**visual))
        return renderer.render(head_on(mesh)).color[4, 4].tolist()

    assert top_left(kind="vertex", vertex_colors=[GREEN] * 4) == GREEN
    assert top_left(kind="face", face_colors=[RED, BLUE]) == BLUE
    assert top_left(kind="texture", uv=SQUARE_UVS[::-1], material=SimpleNamespace(image=TEXELS)) == RED


def test_a_mesh_follows_its_arrays_and_a_loaded_scene_does_not(renderer):
    vertices = SQUARE_VERTICES.copy()
    source = head_on(Mesh(vertices, SQUARE_FACES))
    scene = renderer.load(source)
    vertices[:, 2] = 1
    assert (renderer.render(source, aov="depth").depth == 4).all()
    assert (scene.render(aov="depth").depth == 5).all()


def test_doubles_keep_their_precision_far_from_the_origin(renderer):
    bounds = renderer.load(Mesh(CUBE_VERTICES + 1e9, CUBE_QUADS)).bounds
    assert_array_equal(bounds - 1e9, [[0, 0, 0], [2, 2, 2]])


@pytest.mark.parametrize(
    "keys, message",
    [
        ({"vertices": np.zeros((0, 3))}, "vertices: there are none"),
        ({"vertices": SQUARE_VERTICES.T}, r"vertices: expected the shape \(N, 3\), but found \(3, 4\)"),
        ({"vertices": SQUARE_VERTICES * 1j}, "vertices: expected an array of real numbers"),
        ({"vertices": np.ma.masked_less(SQUARE_VERTICES, 0)}, "vertices: some entries are masked"),
        ({"vertices": SQUARE_VERTICES + np.c_[[0, 0, np.nan, 0]]}, "position of vertex 2 is not finite"),
        ({"faces": []}, "faces: there are none"),
        ({"faces": SQUARE_FACES + 1}, "face 1 names vertex 4"),
        ({"faces": [[0, 1, -1]]}, "face 0 names vertex -1"),
        ({"faces": [[0, 1, 2**32 + 2]]}, "face 0 names vertex 4294967298"),
        ({"faces": [[0, 1, 2.5]]}, "face 0 names vertex 2.5"),
        ({"faces": [[0, 1, 2], [0, 1]]}, "polygon 1 has fewer than 3 corners"),
        ({"normals": np.ones((3, 3))}, r"normals: expected the shape \(4, 3\)"),
        ({"colors": np.full((4, 3), 200.0)}, "colors: expected 0 to 1"),
        ({"scalars": [0, 1, np.inf, 2]}, "value of vertex 2 is not finite"),
        ({"scalars": [0] * 4, "colors": [RED] * 4}, "give only one of"),
        ({"texture": TEXELS}, "needs `uvs`"),
        ({"texture": TEXELS.T, "uvs": SQUARE_UVS}, r"color_map: .* found the shape \(3, 16, 16\)"),
        (
            {"texture": TEXELS * np.nan, "uvs": SQUARE_UVS},
            "color_map: the image has a number that is not finite",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_arrays_are_refused_by_name(renderer, keys, message):
    with pytest.raises(tessera.InvalidInputError, match=message):
        renderer.render(Mesh(**{"vertices": SQUARE_VERTICES, "faces": SQUARE_FACES, **keys}))


@pytest.mark.parametrize(
    "name, pixels",
    [("a.png", TEXELS), ("a.png", TEXELS[..., 0] * np.uint16(200)), ("a.exr", np.float32(TEXELS / 7))],
    ids=["8", "16", "float"],
)
def test_images_are_read_as_they_were_written(name, pixels):
    tessera.write_image(name, pixels)
    again = tessera.read_image(name)
    assert again.dtype == pixels.dtype
    assert_array_equal(again, pixels)
