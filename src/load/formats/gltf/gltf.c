#include "load/formats/gltf/material_extensions.h"
#include "load/formats/gltf/reader.h"

static bool read_model(model_draft *draft, file_contents file, bool imported) {
    gltf_reader reader = {.draft = draft, .imported = imported};
    const bool done = gltf_open(&reader.document, draft, file) && gltf_read_variants(&reader.document.root) &&
                      gltf_read_nodes(&reader) && gltf_read_meshes(&reader) && gltf_place_meshes(&reader) &&
                      gltf_place_cameras_and_lights(&reader) && gltf_read_rig(&reader);
    if (done && imported) {
        gltf_finish_imported_materials(&reader);
    }
    gltf_close(&reader.document);
    return done && !reader.document.failed;
}

bool gltf_read(model_draft *draft) {
    draft->space.meters_per_unit = 1;
    file_contents file;
    return draft_read_file(draft, draft->path, &file) && read_model(draft, file, false);
}

bool gltf_read_imported(model_draft *draft, file_contents glb) {
    return read_model(draft, glb, true);
}
