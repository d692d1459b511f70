"""Scenes, frames, cameras, errors and warnings."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from shapes import BOX, CUBE_QUADS, CUBE_VERTICES, SQUARE_FACES, SQUARE_VERTICES, head_on

import tessera
from tessera import Camera, Mesh

LOOKING_AWAY = {**BOX, "camera": {"position": [0, 0, 5], "target": [0, 0, 9]}}


def test_a_dict_is_the_scene_of_the_same_file(renderer):
    scene = {**BOX, "objects": [{"shape": "torus", "name": "é😀: #", "rotate": [1e-7, 20, 0]}]}
    Path("a.scene.json").write_text(json.dumps(scene))
    scene["objects"][0]["rotate"] = np.array([1e-7, 20, 0])
    frame = renderer.render(scene, aov="id", labels=True)
    assert_array_equal(frame.color, renderer.render(Path("a.scene.json")).color)
    assert [(label.name, label.pixels) for label in frame.labels["id"]] == [("é😀: #", (frame.id == 1).sum())]


def test_layers_have_their_shapes_types_and_values():
    frame = tessera.render(
        head_on(Mesh(SQUARE_VERTICES, SQUARE_FACES)), size=(32, 16), aov=["depth", "normal", "id"]
    )
    assert (frame.color.shape, frame.color.dtype) == ((16, 32, 3), np.uint8)
    assert (frame.depth.dtype, frame.normal.dtype, frame.id.dtype) == (np.float32, np.float32, np.int32)
    square = np.pad(np.ones((16, 16)), [(0, 0), (8, 8)])
    assert_array_equal(frame.depth, 5 * square)
    assert_array_equal(frame.id, square)
    assert_array_equal(frame.normal, square[..., None] * [0, 0, 1])
    with pytest.raises(AttributeError, match=r"aov=\['albedo'\]"):
        _ = frame.albedo


def test_every_layer_is_an_attribute(renderer):
    frame = renderer.render(BOX, aov=tessera._frame.LAYERS)
    assert all(getattr(frame, name) is frame.layers[name] for name in tessera._frame.LAYERS)


def test_overrides_crops_and_hdr(renderer):
    whole = renderer.render(BOX).color
    assert_array_equal(renderer.render(BOX, crop=(3, 2, 10, 9)).color, whole[2:11, 3:13])
    assert renderer.render(BOX, overrides=["image.background=transparent"]).color[0, 0].tolist()[3] == 0
    dim, bright = (
        renderer.render(BOX, hdr=True, overrides={"image.exposure": stops}).color[8, 12] for stops in (0, 3)
    )
    assert_array_equal(bright, 8 * dim)


def test_an_opencv_camera_projects_as_on_paper(renderer):
    pose = np.diag([1.0, -1, -1, 1])
    pose[2, 3] = 5
    camera = Camera((32, 24), (20, 10, 11.5, 7.5), pose, axes="opencv")
    frame = renderer.render(Mesh(SQUARE_VERTICES, SQUARE_FACES), camera=camera, aov="depth")
    expected = np.zeros((24, 32))
    expected[6:10, 8:16] = 5
    assert_allclose(frame.depth, expected, rtol=1e-6)
    assert_array_equal(frame.camera.with_axes("opencv").pose, pose)
    assert_array_equal(frame.camera.intrinsics, camera.intrinsics)


def test_cameras_survive_matrices_and_files(renderer):
    camera = Camera.look_at([1, 2, 3], size=(24, 16), fov=90)
    assert_allclose(camera.view_matrix @ [0, 0, 0, 1], [0, 0, -(14**0.5), 1], atol=1e-6)
    assert_allclose(camera.intrinsics, [[8, 0, 11.5], [0, 8, 7.5], [0, 0, 1]], rtol=1e-6)
    tessera.write_cameras("transforms.json", {"a.png": camera})
    with pytest.raises(ValueError, match="`near` is automatic"):
        _ = camera.projection_matrix
    camera.near = 0.1
    for again in (
        renderer.load(BOX).views("transforms.json")["a"],
        Camera.from_projection(camera.size, camera.projection_matrix, camera.pose),
    ):
        assert_allclose(again.pose, camera.pose, atol=1e-6)
        assert_allclose(again.intrinsics, camera.intrinsics, atol=1e-5)


def test_views_have_names(renderer):
    scene = renderer.load(BOX)
    views = scene.views(["top", "orbit:2"])
    assert list(views) == ["top", "orbit-000", "orbit-001"]
    assert_allclose(views["top"].pose[:3, 2], [0, 1, 0], atol=1e-6)
    assert_array_equal(scene.render(view="top").color, scene.render(camera=views["top"]).color)


def test_topology_finds_what_is_open_or_inside_out(renderer):
    scene = renderer.load([Mesh(CUBE_VERTICES, CUBE_QUADS[:, ::-1]), Mesh(CUBE_VERTICES, CUBE_QUADS[1:])])
    assert scene.topology() == [(18, 0, 0, 0, True), (17, 4, 0, 0, False)]


@pytest.mark.parametrize("hdr", [False, True])
def test_a_frame_shows_itself_in_jupyter(renderer, hdr):
    scene = head_on(Mesh(SQUARE_VERTICES, SQUARE_FACES, colors=[[60, 40, 20]] * 4))
    frame = renderer.render(scene, hdr=hdr, overrides={"image.unlit": "toned"})
    Path("shown.png").write_bytes(frame._repr_png_())
    assert_array_equal(
        tessera.read_image("shown.png"), renderer.render(scene, overrides=["image.unlit=toned"])
    )


def test_layers_are_saved(renderer):
    frame = renderer.render(head_on(Mesh(SQUARE_VERTICES, SQUARE_FACES)), aov="depth")
    frame.save("new/depth.png", "depth", bits=16)
    frame.save("depth.pfm", "depth")
    assert (tessera.read_image("new/depth.png") == 5000).all() and (
        tessera.read_image("depth.pfm") == 5
    ).all()
    with pytest.raises(tessera.InvalidInputError, match="hdr=True"):
        frame.save("color.exr")
    with pytest.raises(OSError, match=r"depth\.pfm"):
        frame.save("depth.pfm/color.png")


def test_a_renderer_keeps_its_cache():
    renderer = tessera.Renderer()
    mesh = Mesh(np.random.default_rng(0).random((10000, 3)))
    sizes = []
    for each in (mesh, Mesh(mesh.vertices.copy()), Mesh(mesh.vertices * 2)):
        renderer.load(each)
        sizes.append(renderer.trim(2**40))
    assert 10000 * 12 < sizes[0] == sizes[1] < sizes[2] - 10000 * 12
    assert renderer.trim() == 0


def test_scenes_and_frames_can_be_pickled(renderer):
    scene = renderer.load(Mesh(CUBE_VERTICES, CUBE_QUADS), size=(8, 8))
    frame, again = pickle.loads(pickle.dumps((scene.render(), scene)))
    assert_array_equal(again.render().color, frame.color)


@pytest.mark.parametrize(
    "source, keys, kind, message",
    [
        ("nowhere.obj", {}, FileNotFoundError, "nowhere.obj"),
        ([{"mesh": "nowhere.obj"}], {}, FileNotFoundError, "^objects.0.mesh: nowhere.obj"),
        ([{"shape": "box", "material": {"color_map": "no.png"}}], {}, FileNotFoundError, "color_map: no.png"),
        (
            [{"shape": "box", "material": {"colour": 1}}],
            {},
            ValueError,
            "^objects.0.material.colour: .* 'color'",
        ),
        ([{"shape": "box", "size": {1}}], {}, TypeError, "objects.0.size: a scene cannot hold a set"),
        ("a\0.obj", {}, ValueError, "NUL"),
        (7, {}, TypeError, "but found int"),
        (BOX, {"size": (2**32 + 8, 8)}, ValueError, "width: expected 1 to 16384"),
        (BOX, {"size": 8}, TypeError, r"\(width, height\)"),
        (BOX, {"aov": "dept"}, ValueError, "no layer is named 'dept'"),
        (BOX, {"view": "orbit:3"}, ValueError, "is 3 views"),
        (BOX, {"time": np.nan}, ValueError, "time"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isprintable() else "",
)
def test_errors_are_pythons_own(renderer, source, keys, kind, message):
    with pytest.raises(kind, match=message):
        renderer.render(source, **keys)


def test_a_confined_renderer_reads_nothing_outside():
    Path("inside").mkdir()
    Path("outside.json").write_text(json.dumps(BOX))
    with pytest.raises(tessera.ReadError, match=r"outside\.json"):
        tessera.Renderer(confine_folder="inside").render("outside.json")


def test_warnings_are_pythons_own_and_name_the_callers_line():
    with pytest.warns(tessera.TesseraWarning, match="shows nothing") as caught:
        tessera.render(LOOKING_AWAY, strict=True, allow="empty-picture")
    assert [(each.message.code, each.filename) for each in caught] == [("empty-picture", __file__)]
    with pytest.raises(tessera.StrictError) as refused:
        tessera.render(LOOKING_AWAY, strict=True)
    assert refused.value.code == "empty-picture"
