// The scenes of a golden run, and which files are whose.
#ifndef REVIEW_GOLDEN_SUITE_H
#define REVIEW_GOLDEN_SUITE_H

#include "review/folder.h"
#include "review/shard/part.h"
#include "tessera/review.h"

// What followed the colon in PATH:CASE.
typedef struct case_request {
    const char *name;
    struct case_request *next;
} case_request;

typedef struct suite_scene {
    const char *path;        // a/room.scene.yaml
    const char *stem;        // a/room
    const char *golden_stem; // a/golden/room
    const char *rival;       // another scene that has the same goldens, or NULL
    case_request *cases;     // NULL: all of them
    bool selected;
    bool goldens_known; // it loaded, so it owns just what it claimed; until then, whatever it might own
} suite_scene;

// Starts as {0}, but for the two folders, which may be NULL.
typedef struct suite {
    const char *confine_folder, *golden_folder;
    run_part part;
    ARRAY(suite_scene) scenes; // sorted by path
    path_list goldens;         // the PNGs in golden folders
    ARRAY(file_identity) claimed;
} suite;

// Finds the scenes and selects among them. Finding none is an error, unless it is only the shard that is
// empty.
bool suite_find(arena *memory, const char *const *paths, size_t path_count, const tsr_test_options *options,
                suite *found, tsr_error *error);

// Notes that a scene owns the file or folder at `path`, if there is one.
bool suite_claim(suite *scenes, const char *path, tsr_error *error);

// A file that a scene of the context has read is no orphan, wherever it lies.
bool suite_list_orphans(const tsr_context *context, arena *memory, suite *scenes, path_list *orphans,
                        tsr_error *error);
void suite_free(suite *scenes);

#endif
