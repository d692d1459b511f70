// tessera-assimp: reads a model with assimp and writes it as GLB. It is a program of its own so that assimp's
// crashes, hangs and appetite for memory stay out of the renderer, whose side is load/formats/imported.c.
//
// Its output is any number of lines "warning: ...", and then either a line "error: ..." or the GLB.
//
// Usage: tessera-assimp MODEL SECONDS MEBIBYTES [FOLDER]
#include "importer/animations.h"
#include "importer/files.h"
#include "importer/materials.h"
#include "importer/meshes.h"
#include "importer/nodes.h"
#include "importer/report.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

// The time limit counts processor time, so that a busy machine does not reach it. The clock may run this much
// longer.
enum { WALL_TIME_FACTOR = 10 };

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
        importer_warn("assimp: %.*s", (int)strcspn(cause + 2, "\n"), cause + 2);
    }
}

// The libraries, and a sanitizer's tables, are mapped already and do not count.
static rlim_t mapped_bytes(void) {
    char pages[32] = "";
    FILE *status = fopen("/proc/self/statm", "r");
    if (status) {
        pages[fread(pages, 1, sizeof pages - 1, status)] = '\0';
        fclose(status);
    }
    return (rlim_t)strtoull(pages, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE);
}

static void lower_limit(int resource, rlim_t most) {
    struct rlimit limit;
    getrlimit(resource, &limit);
    limit.rlim_cur = most < limit.rlim_cur ? most : limit.rlim_cur;
    setrlimit(resource, &limit);
}

static bool is_deformed(const imported_scene *scene) {
    bool deformed = false;
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        deformed |= scene->mMeshes[i]->mNumBones > 0 || scene->mMeshes[i]->mNumAnimMeshes > 0;
    }
    return deformed;
}

static const imported_scene *import(const char *path, struct aiFileIO *files) {
    aiAttachLogStream(&(struct aiLogStream){pass_on_error, NULL});
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    // assimp 5.2 would apply a joint's pre-rotation twice: in a node of its own, and in the joint's keys.
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, 0);
    const unsigned steps = aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_SortByPType |
                           aiProcess_GenUVCoords | aiProcess_TransformUVCoords;
    const imported_scene *scene = aiImportFileExWithProperties(path, steps, files, settings);
    // Joining would merge vertices that are alike at rest and move differently.
    if (scene && !is_deformed(scene)) {
        scene = aiApplyPostProcessing(scene, aiProcess_JoinIdenticalVertices);
    }
    if (!scene) {
        importer_fail("%s", aiGetErrorString());
    }
    return scene;
}

int main(int count, char **arguments) {
    if (count != 4 && count != 5) {
        importer_fail(
            "tessera runs this program itself, as: tessera-assimp MODEL SECONDS MEBIBYTES [FOLDER]");
    }
    const unsigned seconds = (unsigned)strtoul(arguments[2], NULL, 10);
    lower_limit(RLIMIT_CORE, 0);
    lower_limit(RLIMIT_CPU, seconds);
    lower_limit(RLIMIT_AS, mapped_bytes() + ((rlim_t)strtoul(arguments[3], NULL, 10) << 20));
    alarm(WALL_TIME_FACTOR * seconds);
    json_set_alloc_funcs(allocate_for_json, free);

    struct aiFileIO files = importer_files(arguments[4]);
    glb file = glb_begin(import(arguments[1], &files));
    glb_add_materials(&file);
    glb_add_nodes(&file);
    glb_add_meshes(&file);
    glb_add_animations(&file);
    glb_write(&file);
    _exit(fflush(stdout) == 0 ? 0 : 2);
}
