// The formats that assimp reads. The program tessera-assimp (src/importer) turns them into GLB, within limits
// of time and memory, and whatever becomes of it is only an error here.
#include "base/confine.h"
#include "base/platform/filesystem.h"
#include "base/platform/process.h"
#include "load/formats/draft.h"
#include "load/formats/scan.h"

#include <errno.h>
#include <stdio.h>

#define IMPORTER "tessera-assimp"

// Each limit is a base, and more for each MiB of the file.
enum { BASE_SECONDS = 10, SECONDS_A_MEBIBYTE = 2, BASE_MEBIBYTES = 1024, MEBIBYTES_A_MEBIBYTE = 100 };

typedef struct import_run {
    model_draft *draft;
    const char *program;
    char seconds[24], mebibytes[24];
    process_result result;
} import_run;

static bool find_importer(import_run *run) {
    model_draft *draft = run->draft;
    if (!process_find_helper(&draft->scratch, IMPORTER, "TESSERA_ASSIMP",
                             draft->context->options.helper_folder, &run->program, draft->error)) {
        return false;
    }
    const char *chosen = getenv("TESSERA_ASSIMP");
    return run->program ||
           FAIL(draft->error,
                "%s: is not named as glTF, OBJ, PLY, STL, 3MF or OFF, and other formats need the "
                "program %s, which is missing; "
                "install assimp (libassimp-dev on Debian and Ubuntu) and build Tessera from source, as the "
                "static binary and the npm package leave it out",
                draft->path, chosen ? chosen : IMPORTER);
}

static bool set_limits(import_run *run) {
    model_draft *draft = run->draft;
    path_status status;
    if (memory_files_find(draft->context->files, draft->path)) {
        return FAIL(draft->error, "%s: assimp's formats can be read only from the disk, not from memory",
                    draft->path);
    }
    if (!draft_add_source(draft, draft->path) ||
        !confine_check(draft->context->options.confine_folder, draft->path, draft->error)) {
        return false;
    }
    if (!path_examine(draft->path, &status) || !path_is_readable(draft->path)) {
        return FAIL_AS(TSR_ERROR_READ, draft->error, "%s: %s", draft->path, strerror(errno));
    }
    const size_t size = (size_t)(status.size >> 20);
    snprintf(run->seconds, sizeof run->seconds, "%zu", BASE_SECONDS + SECONDS_A_MEBIBYTE * size);
    snprintf(run->mebibytes, sizeof run->mebibytes, "%zu", BASE_MEBIBYTES + MEBIBYTES_A_MEBIBYTE * size);
    // Reading names what is wrong with a folder, a device or a Git LFS pointer.
    file_contents unused;
    return (status.kind == PATH_FILE && status.size > LFS_POINTER_MOST_BYTES) ||
           file_read(&draft->scratch, draft->path, &unused, draft->error);
}

static bool run_importer(import_run *run) {
    const model_draft *draft = run->draft;
    const char *const arguments[] = {
        run->program, draft->path, run->seconds, run->mebibytes, draft->context->options.confine_folder,
        NULL};
    return process_run(arguments, (file_contents){0}, &run->result, draft->error) ||
           FAIL_WITHIN(draft->error, "%s: ", draft->path);
}

static bool check_survived(const import_run *run) {
    const model_draft *draft = run->draft;
    if (run->result.ending == PROCESS_TIMED_OUT) {
        return FAIL(draft->error,
                    "%s: assimp did not finish within the limit of %s s; the file may be damaged",
                    draft->path, run->seconds);
    }
    return run->result.ending == PROCESS_EXITED ||
           FAIL(draft->error, "%s: assimp crashed on it (%s); the file may be damaged", draft->path,
                run->result.crash);
}

static bool take_prefix(span *line, const char *prefix) {
    const bool found = strncmp(line->at, prefix, strlen(prefix)) == 0;
    line->at += found ? strlen(prefix) : 0;
    return found;
}

// Numbers are scanned from an arena.
// "CODE: MESSAGE"
static bool pass_warning(model_draft *draft, span line) {
    const size_t length = strcspn(line.at, ":\n");
    const warning_kind kind = warning_kind_of(line.at, length);
    line.at += kind == WARNING_KINDS ? 0 : length;
    take_prefix(&line, ": ");
    return draft_warn(draft, kind == WARNING_KINDS ? WARNING_IMPORTER : kind, "%.*s", (int)span_length(line),
                      line.at);
}

static bool read_unit(model_draft *draft, span line) {
    const char *text = span_copy(&draft->scratch, line, draft->error);
    span number = text ? span_of(text) : line;
    double meters = 0;
    draft->space.meters_per_unit = text && scan_number(&number, &meters) && meters > 0 ? (float)meters : 0;
    return text != NULL;
}

// Some of assimp's readers print lines of their own, which are passed over.
static bool read_output(const import_run *run) {
    model_draft *draft = run->draft;
    const char *end = END_OF(run->result.output.items, run->result.output.count);
    for (span line = {run->result.output.items, NULL}; line.at < end; line.at = line.end + 1) {
        if (strncmp(line.at, "glTF", strlen("glTF")) == 0) {
            return gltf_read_imported(draft, (file_contents){line.at, (size_t)(end - line.at)});
        }
        line.end = line.at + strcspn(line.at, "\n");
        if (take_prefix(&line, "error: ")) {
            return span_contains(line, "bad_alloc")
                       ? FAIL(draft->error,
                              "%s: assimp needs more than the limit of %s MiB; the file may be damaged",
                              draft->path, run->mebibytes)
                       : FAIL(draft->error, "%s: assimp cannot read it: %.*s", draft->path,
                              (int)span_length(line), line.at);
        }
        if (take_prefix(&line, "meters: ") && !read_unit(draft, line)) {
            return false;
        }
        if (take_prefix(&line, "warning: ") && !pass_warning(draft, line)) {
            return false;
        }
    }
    return FAIL(draft->error, "%s: %s ended with status %d and no result; check that assimp is installed",
                draft->path, run->program, run->result.status);
}

// assimp is asked first, as it reads old .blend files and those STEP files that are IFC.
static void advise_on_format(const model_draft *draft) {
    static const char TESSELLATE[] = "export a mesh of it as glTF, 3MF or STL";
    static const struct {
        const char *extensions[4], *description, *advice;
    } FORMATS[] = {
        {{".step", ".stp", ".stpz", ".p21"}, "a STEP file, of exact surfaces", TESSELLATE},
        {{".iges", ".igs"}, "an IGES file, of exact surfaces", TESSELLATE},
        {{".sldprt", ".sldasm", ".f3d", ".fcstd"}, "a CAD program's own file", TESSELLATE},
        {{".usd", ".usda", ".usdc", ".usdz"}, "a USD file", "export it as glTF, as Blender can"},
        {{".blend", ".blend1"}, "Blender's own file", "export it from Blender as glTF"},
        {{".max", ".mb", ".ma", ".c4d"}, "a modeller's own file", "export it as glTF or FBX"},
        {{".skp"}, "SketchUp's own file", "export it as glTF or COLLADA"},
    };
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        for (size_t j = 0; j < COUNT_OF(FORMATS[i].extensions) && FORMATS[i].extensions[j]; j++) {
            if (path_has_extension(draft->path, FORMATS[i].extensions[j])) {
                error_set(draft->error, "%s: is %s, which Tessera cannot read; %s", draft->path,
                          FORMATS[i].description, FORMATS[i].advice);
            }
        }
    }
}

bool imported_read(model_draft *draft) {
    import_run run = {.draft = draft};
    if (!set_limits(&run)) {
        return false;
    }
    const bool done = find_importer(&run) && run_importer(&run) && check_survived(&run) && read_output(&run);
    ARRAY_FREE(run.result.output);
    if (!done) {
        advise_on_format(draft);
    }
    return done;
}
