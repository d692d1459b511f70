#include "load/scene/files.h"

#include "base/confine.h"
#include "base/platform/filesystem.h"
#include "load/scene/parse.h"
#include "load/scene/simulation_keys.h"
#include "load/scene/values.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static bool read_file_names(const key *declared, const node *value, void *field, tsr_error *error) {
    for (size_t i = 0; i < (value->kind == NODE_LIST ? value->count : 1); i++) {
        const node *name = value->kind == NODE_LIST ? &value->items[i] : value;
        if (!name->text[0]) {
            return value_refuse(declared, name, error);
        }
    }
    *(const node **)field = value;
    return true;
}

static const key_form file_names = {"a path or a list of paths",
                                    "{\"type\": [\"string\", \"array\"], \"items\": {\"type\": \"string\"}}",
                                    read_file_names};

#define SECTION(member, type, keys) KEY(#member, type, scene_sections, member), .table = &(keys)

enum { VERSION_KEY, INCLUDE_KEY };

static const key keys[] = {
    [VERSION_KEY] = {KEY("version", KEY_INTEGER, scene_sections, version), CHOICES("1"), .initial = "1",
                     .help = "The version of the scene format."},
    [INCLUDE_KEY] = {KEY("include", KEY_SPECIAL, scene_sections, include), .form = &file_names,
                     .help =
                         "Scene files to start from. Their objects and lights come first, and this file's "
                         "other keys replace theirs one by one."},
    {SECTION(image, KEY_SECTION, image_keys), .help = "The picture to make."},
    {SECTION(camera, KEY_SECTION, camera_keys), .otherwise = "a three-quarter view that fits the scene",
     .help = "The viewpoint."},
    {SECTION(ambient, KEY_SECTION, ambient_keys), .help = "Uniform light from all around."},
    {SECTION(environment, KEY_SECTION, environment_keys), .otherwise = "none, but for the studio rig's",
     .help = "Light from a panorama."},
    {SECTION(ground, KEY_SECTION, ground_keys), .otherwise = "none",
     .help = "An invisible floor that catches shadows."},
    {SECTION(ao, KEY_SECTION, ao_keys), .help = "Ambient occlusion."},
    {SECTION(path, KEY_SECTION, path_keys), .help = "The path tracer's samples."},
    {SECTION(physics, KEY_SECTION, physics_keys), .help = "Gravity and wind, for simulations."},
    {SECTION(lights, KEY_LIST, light_keys), .otherwise = "the models' own, or else a studio rig",
     .help = "The lights; `[]` means none."},
    {SECTION(materials, KEY_DICTIONARY, material_keys), .help = "Materials that objects refer to by name."},
    {SECTION(objects, KEY_LIST, object_keys), .otherwise = "required", .help = "What the scene holds."},
    {SECTION(test, KEY_SECTION, test_keys), .help = "Cases and tolerances for `tessera test`."},
};

const key_table scene_keys = {
    .name = "scene",
    .noun = "a scene",
    .help = "The top level of a scene file.",
    KEYS(keys),
};

bool is_scene_file(const char *path) {
    return path_has_extension(path, ".yaml") || path_has_extension(path, ".yml") ||
           path_has_extension(path, ".json");
}

static bool check_names(const node *list, const char *noun, int depth, lookup *seen, tsr_error *error) {
    for (size_t i = 0; list && list->kind == NODE_LIST && depth < SCENE_MAX_NESTING && i < list->count; i++) {
        const node *name = node_find(&list->items[i], "name");
        if (name && name->text[0]) {
            const uint64_t hash = hash_text(hash_text(0, noun), name->text);
            if (lookup_find(seen, hash)) {
                return FAIL_AT(name, error, "another %s is already named '%.80s'", noun, name->text);
            }
            if (!lookup_put(seen, hash, name, error)) {
                return false;
            }
        }
        if (!check_names(node_find(&list->items[i], "children"), noun, depth + 1, seen, error)) {
            return false;
        }
    }
    return true;
}

bool files_read_sections(const node *root, scene_sections *sections, tsr_error *error) {
    *sections = (scene_sections){0};
    lookup seen = {0};
    const bool done = keys_read(&scene_keys, root, sections, error) &&
                      check_names(sections->objects, "object", 0, &seen, error) &&
                      check_names(sections->lights, "light", 0, &seen, error);
    lookup_free(&seen);
    return done && (sections->objects || FAIL_AT(root, error, "the scene has no 'objects' list"));
}

static bool concatenate(loader *load, const node *first, node *second) {
    node *items = node_store_nodes(&load->store, (size_t)first->count + second->count, load->error);
    if (!items) {
        return false;
    }
    memcpy(items, first->items, first->count * sizeof *items);
    memcpy(items + first->count, second->items, second->count * sizeof *items);
    second->items = items;
    second->count += first->count;
    second->weight += first->weight;
    return true;
}

// Lists are joined, and sections merged key by key.
static bool merge_files(loader *load, const node *under, const node *over, node *merged) {
    const uint32_t weight = under->weight + over->weight;
    if (weight > SCENE_MAX_VALUES) {
        return FAIL_AT(over, load->error, "includes expand to more than the limit of %d values",
                       SCENE_MAX_VALUES);
    }
    node *items = node_store_nodes(&load->store, 2 * over->count, load->error);
    for (size_t i = 0; items && i < over->count; i++) {
        const node *earlier = node_find(under, node_key(over, i)->text);
        node *value = &items[2 * i + 1];
        memcpy(&items[2 * i], node_key(over, i), 2 * sizeof *items);
        const node_kind common = earlier && earlier->kind == value->kind ? value->kind : NODE_NULL;
        if ((common == NODE_LIST && !concatenate(load, earlier, value)) ||
            (common == NODE_MAP && !node_merge(&load->store, earlier, value, value, load->error))) {
            return false;
        }
    }
    node joined = *over;
    joined.items = items;
    const bool done = items && node_merge(&load->store, under, &joined, merged, load->error);
    merged->weight = weight;
    return done;
}

static bool merge_includes(loader *load, node *root) {
    const node *names = node_find(root, "include");
    if (names && !value_read(&keys[INCLUDE_KEY], names, &names, load->error)) {
        return false;
    }
    for (size_t i = !names ? 0 : names->kind == NODE_LIST ? names->count : 1; i-- > 0;) {
        const node *included = files_open(load, names->kind == NODE_LIST ? &names->items[i] : names);
        if (!included || !merge_files(load, included, root, root)) {
            return false;
        }
        files_close(load);
    }
    return true;
}

// A later version may have keys that this one lacks, so its number is the first thing to report.
static bool check_root(const node *root, tsr_error *error) {
    if (root->kind != NODE_MAP) {
        return FAIL_AT(root, error, "%s; a scene is a map with an 'objects' list",
                       root->kind == NODE_NULL ? "the file is empty" : "this is not a scene");
    }
    const node *version = node_find(root, "version");
    int number = 0;
    return !version || value_read(&keys[VERSION_KEY], version, &number, error) ||
           FAIL_AT(version, error, "unknown scene version '%.20s'; Tessera " TSR_VERSION " reads version 1",
                   version->text);
}

// The file that the user named needs no place in front of its own name.
static bool fail_to_open(const loader *load, const node *name) {
    return load->open_count > 0 && FAIL_FROM(name, load->error);
}

static bool check_size(const char *path, size_t size, tsr_error *error) {
    return size <= SCENE_MAX_FILE_BYTES ||
           FAIL(error, "%s: is larger than the limit of %d MiB", path, SCENE_MAX_FILE_BYTES >> 20);
}

static bool check_and_resolve(const loader *load, const char *path, char real[PATH_CAPACITY]) {
    const memory_file *own = memory_files_find(load->context->files, path);
    if (own) {
        snprintf(real, PATH_CAPACITY, "in memory: %s", own->given->name);
        return check_size(path, own->given->size, load->error);
    }
    path_status status;
    return confine_check(load->context->options.confine_folder, path, load->error) &&
           ((path_resolve(path, real) && path_examine(real, &status)) ||
            FAIL_AS(TSR_ERROR_READ, load->error, "%s: %s", path, strerror(errno))) &&
           check_size(path, (size_t)status.size, load->error);
}

// The system is asked once for each path, however often it is included.
static const char *real_path_of(loader *load, const char *path) {
    const uint64_t hash = hash_text(SHARED_REAL_PATH, path);
    const char *known = lookup_find(&load->shared, hash);
    char real[PATH_CAPACITY];
    if (!known && check_and_resolve(load, path, real)) {
        known = node_store_text(&load->store, real, strlen(real), load->error);
    }
    return known && lookup_put(&load->shared, hash, known, load->error) ? known : NULL;
}

static bool push_open_file(loader *load, const node *name, const char *path) {
    const char *real = real_path_of(load, path);
    if (!real) {
        return fail_to_open(load, name);
    }
    for (int i = 0; i < load->open_count; i++) {
        if (strcmp(load->open_files[i], real) == 0) {
            return FAIL_AT(name, load->error, "including '%s' makes a cycle: it is already being read", path);
        }
    }
    if (load->open_count == SCENE_MAX_NESTING) {
        return FAIL_AT(name, load->error, "includes are nested deeper than the limit of %d levels",
                       SCENE_MAX_NESTING);
    }
    load->open_files[load->open_count++] = real;
    return true;
}

static const node *parse_tree(loader *load, const char *path, file_contents text) {
    node *root = node_store_nodes(&load->store, 1, load->error);
    return root && parse_yaml(&load->store, path, true, text, root, load->error) &&
                   check_root(root, load->error) && merge_includes(load, root)
               ? root
               : NULL;
}

static const node *read_tree(loader *load, const node *name, const char *path) {
    if (++load->files_read > SCENE_MAX_FILES) {
        (void)FAIL_AT(name, load->error, "includes name more than the limit of %d files", SCENE_MAX_FILES);
        return NULL;
    }
    arena scratch = {0};
    file_contents text;
    const bool is_read = memory_files_find(load->context->files, path)
                             ? confine_read(load->context, &scratch, path, &text, load->error)
                             : file_read(&scratch, path, &text, load->error);
    const node *root = is_read ? parse_tree(load, path, text) : NULL;
    arena_free(&scratch);
    return root;
}

const node *files_open_text(loader *load, const char *path, const char *text) {
    const size_t size = strlen(text);
    load->open_files[load->open_count++] = ""; // no include can lead back to it
    return check_size(path, size, load->error) ? parse_tree(load, path, (file_contents){text, size}) : NULL;
}

const node *files_open(loader *load, const node *name) {
    const char *path = node_path(&load->store.memory, name, load->error);
    if (!path || !push_open_file(load, name, path)) {
        return NULL;
    }
    const uint64_t hash = hash_text(SHARED_FILE, path);
    const node *root = lookup_find(&load->shared, hash);
    if (!root) {
        root = read_tree(load, name, path);
    }
    return root && lookup_put(&load->shared, hash, root, load->error) ? root : NULL;
}

void files_close(loader *load) {
    load->open_count--;
}

const node *files_wrap_model(loader *load, const node *name) {
    // {objects: [{mesh: NAME}]}, in which each collection's items follow it directly.
    const node chain[] = {node_at(name, NODE_MAP, ""),        node_at(name, NODE_SCALAR, "objects"),
                          node_at(name, NODE_LIST, ""),       node_at(name, NODE_MAP, ""),
                          node_at(name, NODE_SCALAR, "mesh"), *name};
    node *nodes = arena_copy(&load->store.memory, chain, COUNT_OF(chain), sizeof *chain, load->error);
    for (size_t i = 0; nodes && i < COUNT_OF(chain); i++) {
        if (nodes[i].kind != NODE_SCALAR) {
            nodes[i].count = 1;
            nodes[i].items = &nodes[i + 1];
        }
    }
    return nodes;
}
