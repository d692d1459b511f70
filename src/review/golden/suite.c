#include "review/golden/suite.h"

#include "base/file.h"

#include <string.h>
#include <strings.h>

#define GOLDEN_FOLDER "golden/"

// Whether it is golden/NAME.png or golden/NAME/CASE.png, at any depth.
static bool is_golden_name(const char *path) {
    for (const char *part = path; strchr(part, '/'); part = strchr(part, '/') + 1) {
        if (strncmp(part, GOLDEN_FOLDER, strlen(GOLDEN_FOLDER)) == 0) {
            const char *rest = part + strlen(GOLDEN_FOLDER);
            if (strchr(rest, '/') == strrchr(rest, '/')) {
                return path_has_extension(path, ".png");
            }
        }
    }
    return false;
}

static bool add_scene(arena *memory, const char *path, case_request *cases, suite *found, tsr_error *error) {
    const char *name = path_file_name(path);
    const char *extension = strrchr(name, '.');
    size_t length = extension && extension > name ? (size_t)(extension - name) : strlen(name);
    if (is_scene_name(name) && length > strlen(".scene")) {
        length -= strlen(".scene");
    }
    const int folder_length = (int)(name - path);
    const char *stem = arena_format(memory, error, "%.*s", folder_length + (int)length, path);
    const char *goldens = found->golden_folder
                              ? found->golden_folder
                              : arena_format(memory, error, "%.*s" GOLDEN_FOLDER, folder_length, path);
    const suite_scene scene = {
        .path = arena_format(memory, error, "%s", path),
        .stem = stem,
        .golden_stem = stem && goldens ? path_join(memory, goldens, path_file_name(stem), error) : NULL,
        .cases = cases,
    };
    return scene.path && scene.stem && scene.golden_stem && ARRAY_PUSH(found->scenes, scene, error);
}

// With a golden folder, the golden/ folders beside the scenes are of no concern.
static bool search_for_scenes(arena *memory, const char *folder, suite *found, tsr_error *error) {
    path_list files = {0};
    bool done = folder_list(memory, folder, found->confine_folder, &files, error);
    for (size_t index = 0; done && index < files.count; index++) {
        const char *name = files.items[index];
        const char *path = path_join(memory, folder, name, error);
        if (!path) {
            done = false;
        } else if (is_golden_name(name) && !found->golden_folder) {
            done = ARRAY_PUSH(found->goldens, path, error);
        } else if (is_scene_name(name)) {
            done = add_scene(memory, path, NULL, found, error);
        }
    }
    ARRAY_FREE(files);
    return done;
}

// Every PNG in such a folder, which need not exist, is a golden.
static bool search_for_goldens(arena *memory, const char *folder, suite *found, tsr_error *error) {
    path_status status;
    path_list files = {0};
    bool done = !path_examine(folder, &status) || status.kind != PATH_FOLDER ||
                folder_list(memory, folder, found->confine_folder, &files, error);
    for (size_t index = 0; done && index < files.count; index++) {
        const char *path = path_join(memory, folder, files.items[index], error);
        if (path && is_scene_name(path) && folder == found->golden_folder) {
            done = FAIL(error, "%s: holds the scene %s, but goldens need a folder of their own", folder,
                        files.items[index]);
        } else {
            done = path && (!path_has_extension(path, ".png") || ARRAY_PUSH(found->goldens, path, error));
        }
    }
    ARRAY_FREE(files);
    return done;
}

// PATH:CASE, where PATH is the shortest that names a file.
static bool add_case(arena *memory, const char *operand, suite *found, tsr_error *error) {
    for (const char *colon = strchr(operand, ':'); colon; colon = strchr(colon + 1, ':')) {
        const char *path = arena_format(memory, error, "%.*s", (int)(colon - operand), operand);
        case_request *request = ARENA_NEW(memory, case_request, 1, error);
        path_status status;
        if (!path || !request) {
            return false;
        }
        if (path_examine(path, &status) && status.kind == PATH_FILE) {
            request->name = colon + 1;
            return add_scene(memory, path, request, found, error);
        }
    }
    return false;
}

static bool add_path(arena *memory, const char *path, suite *found, bool *is_folder, tsr_error *error) {
    if (!path_is_folder(path, is_folder, error)) {
        return add_case(memory, path, found, error); // or else that error stands
    }
    if (*is_folder) {
        return search_for_scenes(memory, path, found, error);
    }
    return add_scene(memory, path, NULL, found, error) &&
           search_for_goldens(memory, found->scenes.items[found->scenes.count - 1].golden_stem, found, error);
}

// Scenes have the same goldens if their name, and the folder of those goldens, agree. Letter case aside,
// since some disks ignore it.
typedef struct golden_owner {
    file_identity folder, golden_parent; // the second is zero when all goldens share a folder
    const char *name;
    suite_scene *scene;
} golden_owner;

static int golden_order(const golden_owner *a, const golden_owner *b) {
    const int by_folder = file_identity_order(&a->golden_parent, &b->golden_parent);
    return by_folder != 0 ? by_folder : strcasecmp(a->name, b->name);
}

static int file_order(const golden_owner *a, const golden_owner *b) {
    const int by_folder = file_identity_order(&a->folder, &b->folder);
    return by_folder != 0 ? by_folder
                          : strcmp(path_file_name(a->scene->path), path_file_name(b->scene->path));
}

static int owner_order(const void *first, const void *second) {
    const golden_owner *a = first;
    const golden_owner *b = second;
    const int order = golden_order(a, b) != 0 ? golden_order(a, b) : file_order(a, b);
    return order != 0 ? order : strcmp(a->scene->path, b->scene->path);
}

static int scene_order(const void *a, const void *b) {
    return strcmp(((const suite_scene *)a)->path, ((const suite_scene *)b)->path);
}

static golden_owner *sorted_owners(arena *memory, const suite *found, tsr_error *error) {
    golden_owner *owners = ARENA_NEW(memory, golden_owner, found->scenes.count, error);
    for (size_t index = 0; owners && index < found->scenes.count; index++) {
        suite_scene *scene = &found->scenes.items[index];
        const char *folder = path_beside(memory, scene->path, ".", error);
        if (!folder) {
            return NULL;
        }
        owners[index] = (golden_owner){.name = path_file_name(scene->stem), .scene = scene};
        path_identity(folder, &owners[index].folder);
        owners[index].golden_parent = found->golden_folder ? (file_identity){0} : owners[index].folder;
    }
    if (owners) {
        qsort(owners, found->scenes.count, sizeof *owners, owner_order);
    }
    return owners;
}

static void join_requests(suite_scene *kept, const suite_scene *other) {
    case_request **end = &kept->cases;
    while (*end) {
        end = &(*end)->next;
    }
    if (kept->cases && other->cases) {
        *end = other->cases;
    } else {
        kept->cases = NULL;
    }
}

// Keeps one of the paths that reach one scene, and marks different scenes that have the same goldens.
static bool resolve_owners(arena *memory, suite *found, tsr_error *error) {
    const golden_owner *owners = sorted_owners(memory, found, error);
    if (!owners) {
        return false;
    }
    const golden_owner *last = &owners[0];
    for (const golden_owner *owner = owners + 1; owner < owners + found->scenes.count; owner++) {
        if (golden_order(last, owner) == 0 && file_order(last, owner) == 0) {
            join_requests(last->scene, owner->scene);
            owner->scene->path = NULL;
            continue;
        }
        if (golden_order(last, owner) == 0) {
            last->scene->rival = owner->scene->path;
            owner->scene->rival = last->scene->path;
        }
        last = owner;
    }
    size_t kept = 0;
    for (size_t index = 0; index < found->scenes.count; index++) {
        if (found->scenes.items[index].path) {
            found->scenes.items[kept++] = found->scenes.items[index];
        }
    }
    found->scenes.count = kept;
    qsort(found->scenes.items, kept, sizeof(suite_scene), scene_order);
    return true;
}

static bool passes_filter(const char *path, const char *filter) {
    return !filter || strstr(path, filter) || path_matches(filter, path) ||
           path_matches(filter, path_file_name(path));
}

static bool select_scenes(suite *found, const tsr_test_options *options, tsr_error *error) {
    size_t matches = 0;
    for (size_t index = 0; index < found->scenes.count; index++) {
        suite_scene *scene = &found->scenes.items[index];
        if (passes_filter(scene->path, options->filter)) {
            scene->selected = part_takes(found->part, matches++);
            part_note_texts(&found->part, &scene->path, 1);
            for (const case_request *request = scene->cases; request; request = request->next) {
                part_note_texts(&found->part, &request->name, 1);
            }
        }
    }
    return matches > 0 || FAIL(error, "no scene matches the filter '%s' (of %zu found)", options->filter,
                               found->scenes.count);
}

static run_part part_of(const tsr_test_options *options) {
    const tsr_tolerance *limits = &options->tolerance;
    const double flags[] = {limits->max_delta, limits->max_pixels, limits->max_pixels_is_percentage,
                            limits->max_flip,  limits->max_mae,    options->update,
                            options->migrate,  options->prune};
    run_part part = {options->shard, options->shard_count, hash_bytes(0, flags, sizeof flags)};
    part_note_texts(&part, options->overrides, options->override_count);
    part_note_texts(&part, &options->golden_folder, options->golden_folder != NULL);
    return part;
}

bool suite_find(arena *memory, const char *const *paths, size_t path_count, const tsr_test_options *options,
                suite *found, tsr_error *error) {
    found->part = part_of(options);
    if (!part_check(found->part, error)) {
        return false;
    }
    bool any_folder = false;
    for (size_t index = 0; index < path_count; index++) {
        bool is_folder = false;
        if (!add_path(memory, paths[index], found, &is_folder, error)) {
            return false;
        }
        any_folder |= is_folder;
    }
    if (any_folder && found->golden_folder &&
        !search_for_goldens(memory, found->golden_folder, found, error)) {
        return false;
    }
    if (found->scenes.count == 0) {
        return FAIL(error, "no scene (*.scene.yaml, *.scene.yml or *.scene.json) in %s%s",
                    path_count > 0 ? paths[0] : "an empty list of paths",
                    path_count > 1 ? " or the others" : "");
    }
    path_list_sort(&found->goldens);
    return resolve_owners(memory, found, error) && select_scenes(found, options, error);
}

bool suite_claim(suite *scenes, const char *path, tsr_error *error) {
    file_identity identity;
    return !path_identity(path, &identity) || ARRAY_PUSH(scenes->claimed, identity, error);
}

static bool is_claimed(const suite *scenes, const char *path) {
    file_identity identity;
    return scenes->claimed.count > 0 && path_identity(path, &identity) &&
           bsearch(&identity, scenes->claimed.items, scenes->claimed.count, sizeof identity,
                   file_identity_order);
}

static bool claim_for_unknown_scenes(arena *memory, suite *scenes, tsr_error *error) {
    for (size_t index = 0; index < scenes->scenes.count; index++) {
        const suite_scene *scene = &scenes->scenes.items[index];
        if (scene->goldens_known) {
            continue;
        }
        const char *single = arena_format(memory, error, "%s.png", scene->golden_stem);
        if (!single || !suite_claim(scenes, single, error) ||
            !suite_claim(scenes, scene->golden_stem, error)) {
            return false;
        }
    }
    return true;
}

bool suite_list_orphans(const tsr_context *context, arena *memory, suite *scenes, path_list *orphans,
                        tsr_error *error) {
    if (!claim_for_unknown_scenes(memory, scenes, error)) {
        return false;
    }
    if (scenes->claimed.count > 0) {
        qsort(scenes->claimed.items, scenes->claimed.count, sizeof(file_identity), file_identity_order);
    }
    for (size_t index = 0; index < scenes->goldens.count; index++) {
        const char *path = scenes->goldens.items[index];
        const char *folder = path_beside(memory, path, ".", error);
        if (!folder || !(is_claimed(scenes, path) || is_claimed(scenes, folder) ||
                         tsr_context_has_read(context, path) || ARRAY_PUSH(*orphans, path, error))) {
            return false;
        }
    }
    return true;
}

void suite_free(suite *scenes) {
    ARRAY_FREE(scenes->scenes);
    ARRAY_FREE(scenes->goldens);
    ARRAY_FREE(scenes->claimed);
}
