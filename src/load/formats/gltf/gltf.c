#include "load/formats/gltf/gltf.h"

bool gltf_read(model_draft *draft) {
    gltf_reader reader = {.draft = draft};
    const bool done = gltf_open(&reader.document, draft) && gltf_read_nodes(&reader) &&
                      gltf_read_meshes(&reader) && gltf_place_meshes(&reader) &&
                      gltf_place_cameras_and_lights(&reader);
    gltf_close(&reader.document);
    return done && !reader.document.failed;
}
