"""Renders a world that cycles.c has written, with Cycles, and notes the processor time that it took.

usage: blender --background --factory-startup --python cycles.py -- WORLD.json SAMPLES SEED OUT.exr

Cycles keeps its own sampler and Russian roulette. Clamping, denoising and the blurring of caustics are off,
since they bias the picture. The time leaves out starting Blender, and what a render of one sample takes
beyond that sample.
"""

import json
import math
import sys
import time
from pathlib import Path
from typing import Any

import bpy
from mathutils import Matrix, Vector

Z_UP_FROM_Y_UP = Matrix.Rotation(math.pi / 2, 4, "X")


def make_material(given: dict[str, Any]) -> Any:
    material = bpy.data.materials.new("material")
    material.use_nodes = True
    tree = material.node_tree
    emits = max(given["emissive"]) > 0
    kind = ("Emission" if emits else "BsdfGlass" if given["transmission"] else
            "BsdfGlossy" if given["metallic"] else "BsdfDiffuse")
    node = tree.nodes.new("ShaderNode" + kind)
    node.inputs["Color"].default_value = (*given["emissive" if emits else "color"], 1)
    if kind in ("BsdfGlass", "BsdfGlossy"):
        node.distribution = "GGX" if given["roughness"] else "SHARP"
        node.inputs["Roughness"].default_value = given["roughness"]
    if kind == "BsdfGlass":
        node.inputs["IOR"].default_value = 1.5
    tree.links.new(node.outputs[0], tree.nodes["Material Output"].inputs["Surface"])
    return material


def add_instance(scene: Any, given: dict[str, Any]) -> None:
    mesh = bpy.data.meshes.new("mesh")
    mesh.from_pydata([Z_UP_FROM_Y_UP @ Vector(point) for point in given["positions"]], [], given["triangles"])
    for polygon in mesh.polygons:
        polygon.use_smooth = True  # hard edges already have vertices of their own
    mesh.materials.append(make_material(given))
    scene.collection.objects.link(bpy.data.objects.new("instance", mesh))


def set_camera(scene: Any, given: dict[str, Any]) -> None:
    lens = bpy.data.cameras.new("camera")
    lens.sensor_fit = "VERTICAL"
    lens.angle_y = math.radians(given["fov"])
    forward, up = Vector(given["forward"]), Vector(given["up"])
    turn = Matrix((forward.cross(up), up, -forward)).transposed().to_4x4()
    scene.camera = bpy.data.objects.new("camera", lens)
    scene.camera.matrix_world = Z_UP_FROM_Y_UP @ Matrix.Translation(given["position"]) @ turn
    scene.collection.objects.link(scene.camera)


def set_sky(scene: Any, panorama: str) -> None:
    scene.world = bpy.data.worlds.new("sky")
    scene.world.use_nodes = True
    tree = scene.world.node_tree
    color = tree.nodes["Background"].inputs["Color"]
    color.default_value = (0, 0, 0, 1)
    if panorama:
        image = tree.nodes.new("ShaderNodeTexEnvironment")
        image.image = bpy.data.images.load(str(Path(panorama).resolve()))
        image.texture_mapping.rotation.z = -math.pi / 2  # Blender has +X in the middle
        tree.links.new(image.outputs["Color"], color)


def set_integrator(scene: Any, seed: int) -> None:
    scene.render.engine = "CYCLES"
    cycles = scene.cycles
    cycles.seed = seed
    cycles.use_denoising = cycles.use_adaptive_sampling = False
    cycles.sample_clamp_indirect = cycles.blur_glossy = 0
    cycles.max_bounces = cycles.diffuse_bounces = cycles.glossy_bounces = cycles.transmission_bounces = 64
    cycles.pixel_filter_type = "BOX"
    scene.render.resolution_percentage = 100
    scene.render.image_settings.file_format = "OPEN_EXR"
    scene.render.image_settings.color_mode = "RGB"


def timed_render(scene: Any, samples: int) -> float:
    scene.cycles.samples = samples
    start = time.process_time()
    bpy.ops.render.render()
    return time.process_time() - start


def main() -> None:
    source, samples, seed, out = sys.argv[sys.argv.index("--") + 1:]
    world = json.loads(Path(source).read_text(encoding="utf-8"))
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    for instance in world["instances"]:
        add_instance(scene, instance)
    set_camera(scene, world["camera"])
    set_sky(scene, world["panorama"])
    set_integrator(scene, int(seed))
    scene.render.resolution_x, scene.render.resolution_y = world["size"]
    timed_render(scene, 1)
    setting_up = timed_render(scene, 1)
    seconds = (timed_render(scene, int(samples)) - setting_up) * int(samples) / (int(samples) - 1)
    bpy.data.images["Render Result"].save_render(str(Path(out).resolve()))
    Path(out + ".seconds").write_text(str(seconds), encoding="utf-8")


main()
