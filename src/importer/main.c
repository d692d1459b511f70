// tessera-assimp: reads a model with assimp and writes it as GLB. It is a program of its own so that assimp's
// crashes, hangs and appetite for memory stay out of the renderer, whose side is load/formats/imported.c.
//
// Its output is any number of lines "warning: CODE: ...", and then either a line "error: ..." or the GLB. A
// line "meters: NUMBER" before it gives the length of the unit.
//
// Usage: tessera-assimp MODEL SECONDS MEBIBYTES [FOLDER]
#include "base/platform/child.h"
#include "importer/animations.h"
#include "importer/collada.h"
#include "importer/fbx.h"
#include "importer/files.h"
#include "importer/materials.h"
#include "importer/meshes.h"
#include "importer/nodes.h"
#include "importer/report.h"
#include "importer/three_ds.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void *allocate_for_json(size_t size) {
    return importer_allocate(size, 1);
}

static bool is_harmless(const char *message) {
    static const char *const PHRASES[] = {"no material assigned to mesh", "additional tangent layer",
                                          "additional binormal layer", "FOV animation track"};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(PHRASES); i++) {
        found |= strstr(message, PHRASES[i]) != NULL;
    }
    return found;
}

// What assimp calls an error but reads past may leave something out of the picture.
static void pass_on_error(const char *message,
                          char *user) { // NOLINT(readability-non-const-parameter): assimp's type
    (void)user;
    const char *cause = strstr(message, ": ");
    if (strncmp(message, "Error", strlen("Error")) == 0 && cause && !is_harmless(cause)) {
        importer_warn(WARNING_IMPORTER, "assimp: %.*s", (int)strcspn(cause + 2, "\n"), cause + 2);
    }
}

static bool is_deformed(const imported_scene *scene) {
    bool deformed = false;
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        deformed |= scene->mMeshes[i]->mNumBones > 0 || scene->mMeshes[i]->mNumAnimMeshes > 0;
    }
    return deformed;
}

static const imported_scene *check(const imported_scene *scene) {
    if (!scene) {
        importer_fail("%s", aiGetErrorString());
    }
    return scene;
}

static const imported_scene *read_scene(const source_file *source, const char *folder) {
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    // assimp 5.2 would apply a joint's pre-rotation twice: in a node of its own, and in the joint's keys.
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, 0);
    struct aiFileIO files = importer_files(&(file_access){source, folder});
    return check(
        aiImportFileExWithProperties(source->path, aiProcess_ValidateDataStructure, &files, settings));
}

// From 2.8 on, a material is its nodes.
static void warn_of_blend_file(const source_file *source) {
    enum { VERSION_AT = 9 };
    if (source->size > VERSION_AT && strncmp(source->bytes, "BLENDER", strlen("BLENDER")) == 0 &&
        strncmp(source->bytes + VERSION_AT, "280", 3) >= 0) {
        importer_warn(WARNING_UNSUPPORTED,
                      "drawn without its node materials and most modifiers; export it from Blender as glTF");
    }
}

static glb import(const char *path, const char *folder) {
    aiAttachLogStream(&(struct aiLogStream){pass_on_error, NULL});
    source_file source = source_read(path);
    warn_of_blend_file(&source);
    fbx_expose_visibility(&source);
    collada_add_default_material(&source);
    const source_file marked = three_ds_amend(&source);
    const imported_scene *scene = read_scene(&source, folder);
    source_traits traits = source_traits_of(&source, scene);
    traits.hidden_nodes = collada_hidden_nodes(&source);
    if (traits.is_3ds && marked.bytes) {
        three_ds_flatten(scene, read_scene(&marked, folder));
    }
    scene = check(
        aiApplyPostProcessing(scene, aiProcess_Triangulate | aiProcess_SortByPType | aiProcess_GenUVCoords |
                                         (is_blender_fbx(&traits) ? 0 : aiProcess_TransformUVCoords)));
    // Joining would merge vertices that are alike at rest and move differently.
    return glb_begin(
        is_deformed(scene) ? scene : check(aiApplyPostProcessing(scene, aiProcess_JoinIdenticalVertices)),
        traits);
}

int main(int count, char **arguments) {
    if (count != 4 && count != 5) {
        importer_fail(
            "tessera runs this program itself, as: tessera-assimp MODEL SECONDS MEBIBYTES [FOLDER]");
    }
    child_limit_self(arguments[2], arguments[3]);
    json_set_alloc_funcs(allocate_for_json, free);

    glb file = import(arguments[1], arguments[4]);
    glb_add_materials(&file);
    glb_add_nodes(&file);
    glb_add_meshes(&file);
    glb_add_animations(&file);
    printf("meters: %.9g\n", file.traits.meters_per_unit);
    glb_write(&file);
    _exit(fflush(stdout) == 0 ? 0 : 2);
}
