#include "load/scene/objects.h"

#include "base/hash.h"
#include "load/caller_mesh.h"
#include "load/scene/actors.h"
#include "load/scene/census.h"
#include "load/scene/detail.h"
#include "load/scene/files.h"
#include "load/scene/lights.h"
#include "load/scene/materials.h"
#include "load/scene/placing.h"
#include "load/scene/scalars.h"
#include "load/scene/simulations.h"
#include "load/scene/suggest.h"

#include <string.h>

// What an object hands down to its contents.
typedef struct heritage {
    const file_scope *scope;
    const scene_material *material; // NULL: a model's own, or the default
    siblings *contents;             // what has been added to its space
    uint32_t id;
    bool casts_shadows, receives_shadows;
    int collider;
    bool has_up;    // it states `up`, or a group around it has `up: z`
    bool is_turned; // by `up: z`, here or above
} heritage;

static bool read_list(loader *load, const node *list, heritage parent);

static bool add_instance(loader *load, const heritage *owner, const mesh *shape, const material *surface,
                         affine transform) {
    if (owner->material) {
        surface = shape && shape->colors ? owner->material->over_vertex_colors : &owner->material->surface;
    }
    const instance placed = {.mesh = shape,
                             .material = surface,
                             .world_from_object = transform,
                             .object_id = owner->id,
                             .casts_shadows = owner->casts_shadows,
                             .receives_shadows = owner->receives_shadows,
                             .collider = (uint8_t)owner->collider};
    return ARRAY_PUSH(load->instances, placed, load->error);
}

static const mesh *find_shape(loader *load, const shape_options *shape) {
    const float identity[] = {(float)shape->kind, shape->size.x,          shape->size.y,
                              shape->size.z,      shape->radius,          shape->height,
                              shape->tube_radius, (float)shape->segments, shape->flat};
    const uint64_t hash = hash_bytes(SHARED_SHAPE, identity, sizeof identity);
    const mesh *found = lookup_find(&load->shared, hash);
    if (found) {
        return found;
    }
    found = shape_create(load->context, &load->scene->memory, shape, load->error);
    return found && lookup_put(&load->shared, hash, found, load->error) ? found : NULL;
}

static bool add_shape(loader *load, const node *given, const object_description *object, heritage own) {
    static const node no_keys = {.kind = NODE_MAP, .origin = "", .text = ""};
    own.material = own.material ? own.material : materials_find(load, own.scope, &no_keys);
    // Spheres of every size share one mesh, so that a scene may have any number. `simplify` measures in the
    // mesh's units.
    const bool scaled = object->kind == SHAPE_SPHERE && !object->simplify;
    shape_options options = object->shape;
    options.radius = scaled ? 1 : options.radius;
    options.tube_radius = scaled ? 0 : options.tube_radius;
    const affine sizing = affine_scaling(vec3_splat(scaled ? object->shape.radius : 1));
    static const polygons rectangles = {.kind = POLYGONS_OF_RECTANGLES};
    static const polygons lathe = {.kind = POLYGONS_OF_LATHE};
    load->objects.items[own.id - 1].faces = object->simplify            ? NULL
                                            : object->kind <= SHAPE_BOX ? &rectangles
                                                                        : &lathe;
    const mesh *shape = own.material ? find_shape(load, &options) : NULL;
    return shape ? add_instance(load, &own, shape, NULL, sizing) : FAIL_FROM(given, load->error);
}

// A model with the name that `info` shows for it.
typedef struct named_model {
    const model *contents;
    const char *path;
    const char **part_names;
} named_model;

// A model that is the whole input is already named by its own messages.
static void locate_model(const loader *load, const node *name, tsr_error *error) {
    if (name->text != load->scene->path) {
        node_locate(name, error);
    }
}

static bool check_uvs(const loader *load, const node *name, const model *contents, unsigned uv_sets) {
    for (size_t i = 0; i < contents->part_count; i++) {
        for (int set = 0; set < MESH_UV_SETS; set++) {
            if ((uv_sets >> set & 1) && !contents->parts[i].mesh->uvs[set]) {
                tsr_error warning;
                error_set(&warning, "%s has no %stexture coordinates, so its material's maps cannot show",
                          name->text, set ? "second set of " : "");
                locate_model(load, name, &warning);
                return context_warn(load->context, load->error, WARNING_MISSING_UVS, "%s", warning.message);
            }
        }
    }
    return true;
}

static bool read_model(loader *load, const node *name, model_options options, named_model *read) {
    arena *memory = &load->scene->memory;
    const tsr_mesh *given = caller_mesh_find(&load->caller_meshes, name->text);
    read->path =
        given ? arena_format(memory, load->error, "%s", given->name) : node_path(memory, name, load->error);
    if (read->path) {
        read->contents = given ? caller_mesh_load(load->context, memory, given, options, load->error)
                               : model_load(load->context, memory, read->path, options, load->error);
    }
    const size_t count = read->contents ? read->contents->part_count : 0;
    read->part_names = read->contents ? ARENA_NEW(memory, const char *, count, load->error) : NULL;
    for (size_t i = 0; read->part_names && i < count; i++) {
        read->part_names[i] = read->contents->parts[i].name;
    }
    return read->part_names != NULL;
}

static bool check_variant(const loader *load, const node *name, const model *contents) {
    suggestion nearest = suggest_for(name->text);
    for (size_t i = 0; i < contents->variant_count; i++) {
        if (strcmp(contents->variants[i], name->text) == 0) {
            return true;
        }
        suggest_consider(&nearest, contents->variants[i]);
    }
    return contents->variant_count == 0
               ? FAIL_AT(name, load->error, "the model has no variants")
               : FAIL_AT(name, load->error, "none of the model's %zu variants, such as '%.80s', is '%.80s'%s",
                         contents->variant_count, contents->variants[0], name->text, nearest.text);
}

// Asking the context only once for each model also gives its warnings only once.
static const named_model *find_model(loader *load, const object_description *object, const heritage *own) {
    model_options options = object->model;
    options.skip_materials = own->material || object->scalars;
    options.polygons = load->scene->settings.image.edges == EDGES_ALL;
    if (object->scalars && !scalars_request(object->scalars, &options, load->error)) {
        return NULL;
    }
    options.tangents = own->material && own->material->needs_tangents;
    const float identity[] = {(float)options.normals, options.crease_angle,
                              options.tangents,       options.skip_materials,
                              (float)options.scene,   own->material ? (float)own->material->uv_sets : 0};
    const uint64_t hash = hash_bytes(
        hash_text(hash_pair(SHARED_MODEL + options.variant, node_hash(object->mesh)), options.property),
        identity, sizeof identity);
    const named_model *known = lookup_find(&load->shared, hash);
    if (known) {
        return known;
    }
    named_model *found = ARENA_NEW(&load->store.memory, named_model, 1, load->error);
    if (!found) {
        return NULL;
    }
    if (!read_model(load, object->mesh, options, found)) {
        locate_model(load, object->mesh, load->error);
        return NULL;
    }
    const bool done =
        (!object->variant || check_variant(load, object->variant, found->contents)) &&
        check_uvs(load, object->mesh, found->contents, own->material ? own->material->uv_sets : 0) &&
        lookup_put(&load->shared, hash, found, load->error);
    return done ? found : NULL;
}

// Fills in what the scene leaves to the model's file.
static bool adopt_space(const loader *load, object_description *object, model_space space, bool has_up) {
    object->up = space.z_is_up && !has_up ? UP_Z : object->up;
    object->unit_scale = object->units == UNITS_METERS ? space.meters_per_unit : 0;
    if (object->units == UNITS_FILE || object->unit_scale > 0) {
        return true;
    }
    tsr_error warning;
    error_set(&warning, "%s states no unit, so 'units' cannot convert it; use 'scale'", object->mesh->text);
    locate_model(load, object->mesh, &warning);
    return context_warn(load->context, load->error, WARNING_NO_UNIT, "%s", warning.message);
}

// A format that holds floats may still have put its model far out.
static bool add_model_origin(loader *load, contents_mark start, const model *contents, siblings *group) {
    box bounds = box_empty();
    for (size_t i = 0; i < contents->part_count; i++) {
        bounds = box_union(bounds,
                           affine_box(contents->parts[i].model_from_mesh, contents->parts[i].mesh->bounds));
    }
    const dvec3 middle = origin_of_places(bounds);
    if (!dvec3_is_zero(middle)) {
        placing_shift(load, start, placing_mark(load), vec3_scale(dvec3_rounded(middle), -1));
    }
    return siblings_add(load, group, start, dvec3_add(contents->space.origin, middle));
}

static bool add_model(loader *load, object_description *object, heritage own) {
    if (is_scene_file(object->mesh->text)) {
        return FAIL_AT(object->mesh, load->error, "'mesh' names a scene file; use 'include' for that");
    }
    const named_model *found = find_model(load, object, &own);
    if (!found || !adopt_space(load, object, found->contents->space, own.has_up)) {
        return false;
    }
    const model *contents = found->contents;
    const contents_mark start = placing_mark(load);
    scene_object *entry = &load->objects.items[own.id - 1];
    entry->source = found->path;
    entry->part_count = (uint32_t)contents->part_count;
    entry->part_names = found->part_names;
    entry->faces = object->simplify ? NULL : contents->faces;
    bool done =
        placing_check_count(load, (double)(load->instances.count + contents->part_count), object->mesh);
    for (size_t i = 0; done && i < contents->part_count; i++) {
        const model_part *part = &contents->parts[i];
        done = add_instance(load, &own, part->mesh, part->material, part->model_from_mesh);
    }
    for (size_t i = 0; done && i < contents->light_count; i++) {
        done = ARRAY_PUSH(load->model_lights, contents->lights[i], load->error);
    }
    for (size_t i = 0; done && i < contents->camera_count; i++) {
        done = ARRAY_PUSH(load->model_cameras, contents->cameras[i], load->error);
    }
    return done && (!object->scalars || scalars_apply(load, object->scalars, start.instances)) &&
           actors_add(load, start, object, contents, own.id) &&
           add_model_origin(load, start, contents, own.contents);
}

static bool add_file(loader *load, const file_scope *scope, heritage own) {
    own.scope = scope;
    return materials_check(load, scope) && lights_read(load, scope->sections.lights, own.contents) &&
           read_list(load, scope->sections.objects, own);
}

static bool add_include(loader *load, const node *name, heritage own) {
    if (!is_scene_file(name->text)) {
        return FAIL_AT(name, load->error,
                       "'include' takes a .yaml, .yml or .json scene; use 'mesh' for a model");
    }
    const node *root = files_open(load, name);
    if (!root) {
        return false;
    }
    file_scope scope = {.identity = hash_pair(own.scope->identity, (uintptr_t)root), .outer = own.scope};
    const bool done = files_read_sections(root, &scope.sections, load->error) && add_file(load, &scope, own);
    files_close(load);
    return done;
}

static bool add_contents(loader *load, const node *given, object_description *object, heritage own) {
    const size_t first = load->instances.count;
    switch (object->kind) {
    case OBJECT_MESH:
        return add_model(load, object, own) && detail_reduce(load, object, first);
    case OBJECT_GROUP:
        return read_list(load, object->children, own);
    case OBJECT_INCLUDE:
        return add_include(load, object->include, own);
    case OBJECT_SIMULATION:
        return add_instance(load, &own, NULL, NULL, affine_identity()) &&
               simulation_read(load, object, &load->instances.items[first]);
    default:
        return add_shape(load, given, object, own) && detail_reduce(load, object, first);
    }
}

static bool add_entry(loader *load, const node *given, const object_description *object, uint32_t parent_id) {
    scene_object entry = {.source = object->kind < OBJECT_MESH ? shape_names[object->kind] : "group",
                          .parent_id = parent_id};
    return loader_keep_text(load, object->name, &entry.name) &&
           ARRAY_PUSH(load->objects, entry, load->error) &&
           ARRAY_PUSH(load->object_places, given, load->error);
}

// Transforms that are each within the limits can still multiply to something that is not.
static bool check_placed(const loader *load, const node *given, size_t first, dvec3 origin) {
    const affine outwards = affine_translation(dvec3_rounded(origin));
    for (size_t i = first; i < load->instances.count; i++) {
        const instance *placed = &load->instances.items[i];
        const box bounds =
            affine_box(affine_compose(outwards, placed->world_from_object), placed->mesh->bounds);
        const affine *to_world = &placed->world_from_object;
        const vec3 sum =
            vec3_add(vec3_add(to_world->x, to_world->y), vec3_add(to_world->z, to_world->origin));
        if (!vec3_is_finite(sum) ||
            vec3_largest(vec3_max(vec3_abs(bounds.low), vec3_abs(bounds.high))) > (float)SCENE_MAX_NUMBER) {
            return FAIL_AT(given, load->error, "this object reaches past the limit of %g from the origin",
                           SCENE_MAX_NUMBER);
        }
    }
    return true;
}

static bool read_object(loader *load, const node *given, heritage parent) {
    object_description object = {0};
    if (!keys_read(&object_keys, given, &object, load->error) ||
        !add_entry(load, given, &object, parent.id)) {
        return false;
    }
    siblings contents = {0};
    const heritage own = {
        .contents = &contents,
        .scope = parent.scope,
        .material = object.material ? materials_find(load, parent.scope, object.material) : parent.material,
        .id = (uint32_t)load->objects.count,
        .casts_shadows = parent.casts_shadows && object.cast_shadows,
        .receives_shadows = parent.receives_shadows && object.receive_shadows,
        .collider = object.collider,
        .has_up = parent.is_turned || node_find(given, "up"),
        .is_turned = parent.is_turned || object.up == UP_Z,
    };
    const contents_mark start = placing_mark(load);
    const bool done = (own.material || !object.material) && add_contents(load, given, &object, own) &&
                      (contents.runs.count > 0 || siblings_add(load, &contents, start, (dvec3){0})) &&
                      lights_read(load, object.lights, &contents);
    dvec3 origin = siblings_origin(&contents);
    if (done) {
        siblings_gather(load, &contents, origin);
    }
    ARRAY_FREE(contents.runs);
    return done && placing_apply(load, start, given, &object, &origin) &&
           (parent.id > 0 || check_placed(load, given, start.instances, origin)) &&
           siblings_add(load, parent.contents, start, origin);
}

static bool read_list(loader *load, const node *list, heritage parent) {
    for (size_t i = 0; i < list->count; i++) {
        if (!read_object(load, &list->items[i], parent)) {
            return false;
        }
    }
    return true;
}

bool objects_read(loader *load, const scene_sections *sections) {
    const file_scope scope = {.sections = *sections};
    siblings all = {0};
    const bool done =
        census_check(load, sections->objects) &&
        add_file(load, &scope, (heritage){.contents = &all, .casts_shadows = true, .receives_shadows = true});
    if (done) {
        load->scene->origin = siblings_scene_origin(load, &all, sections->camera);
        siblings_gather(load, &all, load->scene->origin);
    }
    ARRAY_FREE(all.runs);
    return done;
}
