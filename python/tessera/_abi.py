"""The part of the C API that the package uses, under its C names. A test holds it against the headers."""

import ctypes
import sys
from ctypes import (
    POINTER,
    Structure,
    c_bool,
    c_char,
    c_char_p,
    c_double,
    c_float,
    c_int,
    c_size_t,
    c_uint,
    c_uint32,
    c_uint64,
    c_void_p,
)
from pathlib import Path
from typing import Any

NATIVE_FOLDER = Path(__file__).absolute().parent / "_native"

TSR_MAX_IMAGE_SIDE = 16384
TSR_UINT8, TSR_UINT16, TSR_FLOAT = range(3)
TSR_TRIANGLES, TSR_POLYGONS, TSR_LINES, TSR_POINTS = range(4)
TSR_ERROR_READ, TSR_ERROR_WRITE, TSR_ERROR_LIMIT, TSR_ERROR_MEMORY = range(3, 7)
TSR_ERROR_WARNING = 8
TSR_LAYER_COUNT = 16
TSR_OUTCOME_COUNT = 8


class tsr_error(Structure):
    _fields_ = [("message", c_char * 2048)]


class tsr_context_options(Structure):
    _fields_ = [
        ("threads", c_int),
        ("isa", c_char_p),
        ("strict", c_bool),
        ("cache_folder", c_char_p),
        ("confine_folder", c_char_p),
        ("on_warning", c_void_p),
        ("on_progress", c_void_p),
        ("user", c_void_p),
        ("cache_bytes", c_uint64),
        ("allowed_warnings", POINTER(c_char_p)),
        ("helper_folder", c_char_p),
        ("keep_warnings", c_bool),
        ("reserved", c_uint64 * 12),
    ]


class tsr_image(Structure):
    _fields_ = [
        ("width", c_int),
        ("height", c_int),
        ("channels", c_int),
        ("type", c_int),
        ("pixel_revision", c_int),
        ("pixels", c_void_p),
    ]


class tsr_mesh(Structure):
    _fields_ = [
        ("name", c_char_p),
        ("vertex_count", c_size_t),
        ("triangle_count", c_size_t),
        ("positions", POINTER(c_float)),
        ("normals", POINTER(c_float)),
        ("uvs", POINTER(c_float)),
        ("colors", POINTER(c_float)),
        ("indices", POINTER(c_uint32)),
        ("values", POINTER(c_float)),
        ("double_positions", POINTER(c_double)),
        ("primitive", c_int),
        ("srgb_colors", c_bool),
        ("primitive_count", c_size_t),
        ("polygon_starts", POINTER(c_uint32)),
        ("reserved", c_uint64 * 3),
    ]


class tsr_file(Structure):
    _fields_ = [
        ("name", c_char_p),
        ("bytes", c_void_p),
        ("size", c_size_t),
        ("image", POINTER(tsr_image)),
        ("reserved", c_uint64 * 4),
    ]


class tsr_load_options(Structure):
    _fields_ = [
        ("text", c_char_p),
        ("overrides", POINTER(c_char_p)),
        ("override_count", c_size_t),
        ("meshes", POINTER(tsr_mesh)),
        ("mesh_count", c_size_t),
        ("files", POINTER(tsr_file)),
        ("file_count", c_size_t),
        ("reserved", c_uint64 * 14),
    ]


class tsr_scene_summary(Structure):
    _fields_ = [
        ("width", c_int),
        ("height", c_int),
        ("samples", c_int),
        ("fps", c_double),
        ("triangles", c_uint64),
        ("lines", c_uint64),
        ("points", c_uint64),
        ("objects", c_size_t),
        ("instances", c_size_t),
        ("lights", c_size_t),
        ("model_cameras", c_size_t),
        ("meshes", c_size_t),
        ("materials", c_size_t),
        ("textures", c_size_t),
        ("low", c_double * 3),
        ("high", c_double * 3),
        ("camera_position", c_double * 3),
        ("camera_forward", c_double * 3),
        ("camera_up", c_double * 3),
        ("camera_fov", c_double),
        ("camera_height", c_double),
        ("seconds", c_double),
        ("reserved", c_uint64 * 15),
    ]


class tsr_topology(Structure):
    _fields_ = [
        ("edges", c_uint64),
        ("open_edges", c_uint64),
        ("non_manifold_edges", c_uint64),
        ("inconsistent_edges", c_uint64),
        ("inside_out", c_bool),
        ("reserved", c_uint64 * 8),
    ]


class tsr_camera(Structure):
    _fields_ = [
        ("pose", c_double * 4 * 4),
        ("width", c_int),
        ("height", c_int),
        ("fx", c_double),
        ("fy", c_double),
        ("cx", c_double),
        ("cy", c_double),
        ("near", c_double),
        ("far", c_double),
        ("orthographic", c_bool),
        ("reserved", c_uint64 * 8),
    ]


class tsr_view(Structure):
    _fields_ = [("name", c_char_p), ("camera", tsr_camera)]


class tsr_shot(Structure):
    _fields_ = [
        ("camera", tsr_camera),
        ("image_path", c_char_p),
        ("depth_path", c_char_p),
        ("depth_unit", c_double),
        ("reserved", c_uint64 * 8),
    ]


class tsr_rectangle(Structure):
    _fields_ = [("x", c_int), ("y", c_int), ("width", c_int), ("height", c_int)]


class tsr_render_options(Structure):
    _fields_ = [
        ("time", c_double),
        ("layers", c_uint),
        ("color_type", c_int),
        ("layer_type", c_int),
        ("camera", POINTER(tsr_camera)),
        ("width", c_int),
        ("height", c_int),
        ("crop", tsr_rectangle),
        ("labels", c_bool),
        ("shard", c_int),
        ("shard_count", c_int),
        ("reserved", c_uint64 * 10),
    ]


class tsr_label(Structure):
    _fields_ = [
        ("id", c_uint32),
        ("object_id", c_uint32),
        ("name", c_char_p),
        ("box", tsr_rectangle),
        ("pixels", c_uint64),
    ]


class tsr_tolerance(Structure):
    _fields_ = [
        ("max_delta", c_double),
        ("max_pixels", c_double),
        ("max_pixels_is_percentage", c_bool),
        ("max_flip", c_double),
        ("ignored", POINTER(tsr_rectangle)),
        ("ignored_count", c_size_t),
        ("mask", POINTER(tsr_image)),
        ("max_mae", c_double),
        ("data", c_bool),
        ("reserved", c_uint64 * 5),
    ]


class tsr_difference(Structure):
    _fields_ = [
        ("passed", c_bool),
        ("same_size", c_bool),
        ("width", c_int),
        ("height", c_int),
        ("changed_pixels", c_uint64),
        ("bounds", tsr_rectangle),
        ("max_delta", c_double),
        ("max_delta_x", c_int),
        ("max_delta_y", c_int),
        ("rmse", c_double),
        ("psnr", c_double),
        ("ssim", c_double),
        ("flip", c_double),
        ("summary", c_char * 256),
        ("mae", c_double),
        ("compared_pixels", c_uint64),
        ("data", c_bool),
        ("reserved", c_uint64 * 5),
    ]


class tsr_result(Structure):
    _fields_ = [
        ("name", c_char_p),
        ("outcome", c_int),
        ("message", c_char_p),
        ("operand", c_char_p),
        ("reference", POINTER(tsr_image)),
        ("image", POINTER(tsr_image)),
        ("tolerance", POINTER(tsr_tolerance)),
        ("changes", POINTER(c_char_p)),
        ("reserved", c_uint64 * 8),
    ]


_handle = c_void_p  # of a context, a scene, a frame, views or a report
_error = POINTER(tsr_error)
_image = POINTER(tsr_image)
_camera = POINTER(tsr_camera)
_tolerance = POINTER(tsr_tolerance)
_doubles = POINTER(c_double)

# Each function's result, and then its parameters.
PROTOTYPES: dict[str, tuple[Any, ...]] = {
    "tsr_version": (c_char_p,),
    "tsr_pixel_revision": (c_int,),
    "tsr_error_code_of": (c_int, _error),
    "tsr_write_file": (c_bool, c_char_p, c_void_p, c_size_t, _error),
    "tsr_reset_float_environment": (None,),
    "tsr_default_context_options": (tsr_context_options,),
    "tsr_context_create": (_handle, POINTER(tsr_context_options), _error),
    "tsr_context_free": (None, _handle),
    "tsr_context_take_warning": (c_char_p, _handle),
    "tsr_context_trim": (c_uint64, _handle, c_uint64),
    "tsr_context_cancel": (None, _handle),
    "tsr_context_resume": (None, _handle),
    "tsr_image_read": (_image, c_char_p, _error),
    "tsr_image_write": (c_bool, _image, c_char_p, _error),
    "tsr_image_type_for_path": (c_bool, c_char_p, POINTER(c_int), _error),
    "tsr_image_free": (None, _image),
    "tsr_default_load_options": (tsr_load_options,),
    "tsr_scene_load_with": (_handle, _handle, c_char_p, POINTER(tsr_load_options), _error),
    "tsr_scene_free": (None, _handle),
    "tsr_scene_summarize": (c_bool, _handle, POINTER(tsr_scene_summary), _error),
    "tsr_scene_topology": (c_bool, _handle, _handle, c_size_t, POINTER(tsr_topology), _error),
    "tsr_perspective_camera": (tsr_camera, c_int, c_int, c_double),
    "tsr_camera_look_at": (c_bool, _camera, _doubles, _doubles, _doubles, _error),
    "tsr_camera_set_projection": (c_bool, _camera, _doubles, c_int, c_int, _error),
    "tsr_camera_projection_matrix": (None, _camera, POINTER(c_double * 4)),
    "tsr_views_create": (_handle, _handle, _handle, c_char_p, c_void_p, _error),
    "tsr_views_count": (c_size_t, _handle),
    "tsr_views_at": (POINTER(tsr_view), _handle, c_size_t),
    "tsr_views_free": (None, _handle),
    "tsr_shots_write": (c_bool, POINTER(tsr_shot), c_size_t, c_char_p, _error),
    "tsr_default_render_options": (tsr_render_options,),
    "tsr_render": (_handle, _handle, _handle, POINTER(tsr_render_options), _error),
    "tsr_frame_layer": (_image, _handle, c_int),
    "tsr_frame_camera": (_camera, _handle),
    "tsr_frame_label": (POINTER(tsr_label), _handle, c_int, c_size_t),
    "tsr_frame_free": (None, _handle),
    "tsr_layer_name": (c_char_p, c_int),
    "tsr_layer_encode": (_image, _image, c_int, c_int, c_double, _error),
    "tsr_tone_map": (_image, _handle, _image, c_void_p, _error),
    "tsr_default_tolerance": (tsr_tolerance,),
    "tsr_compare": (c_bool, _handle, _image, _image, _tolerance, POINTER(tsr_difference), _error),
    "tsr_heat_map": (_image, _handle, _image, _image, _tolerance, _error),
    "tsr_outcome_name": (c_char_p, c_int),
    "tsr_report_create": (_handle, c_char_p, c_char_p, c_char_p, _error),
    "tsr_report_add": (c_bool, _handle, _handle, POINTER(tsr_result), _error),
    "tsr_report_write_html": (c_bool, _handle, c_char_p, _error),
    "tsr_report_write_markdown": (c_bool, _handle, c_char_p, c_char_p, _error),
    "tsr_report_free": (None, _handle),
}


def _open_library() -> ctypes.CDLL:
    path = NATIVE_FOLDER / ("libtessera.dylib" if sys.platform == "darwin" else "libtessera.so")
    try:
        library = ctypes.CDLL(str(path))  # whose calls release the GIL
    except OSError as cause:
        raise ImportError(
            f"Tessera's library cannot be loaded: {cause}. The sources cannot be imported as "
            "they are; install them with pip, or install a wheel for this system"
        ) from None
    for name, (result, *parameters) in PROTOTYPES.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, parameters
    return library


lib = _open_library()
