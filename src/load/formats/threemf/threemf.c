// 3MF, from its build down through components to parts of a model.
#include "load/formats/threemf/meshes.h"
#include "load/formats/threemf/parts.h"
#include "load/formats/threemf/slicers.h"

enum { MOST_NESTING = 64 };

// Looks up every component, and counts them before any is placed: a few can multiply to billions.
static bool count_components(threemf_document *document, threemf_object *object, int depth) {
    tsr_error *error = document->draft->error;
    if (depth + object->height > MOST_NESTING) {
        return FAIL(error, "components are nested deeper than the limit of %d levels", MOST_NESTING);
    }
    if (object->expanded_count > 0) {
        return true;
    }
    object->expanded_count = -1;
    double count = 1;
    for (size_t i = 0; i < object->components.count; i++) {
        threemf_placement *component = &object->components.items[i];
        if (!threemf_look_up(document, component)) {
            return false;
        }
        threemf_object *child = &component->object->object;
        if (child->expanded_count < 0) {
            return FAIL(error, "%s: object %u is a component of itself", component->part.name,
                        component->object_id);
        }
        if (!count_components(document, child, depth + 1)) {
            return false;
        }
        count += child->expanded_count;
        object->height = max_int(object->height, child->height + 1);
    }
    object->expanded_count = count;
    return count <= MODEL_MAX_PARTS || FAIL(error, "has more parts than the limit of %d", MODEL_MAX_PARTS);
}

static bool place_components(threemf_document *document, const threemf_object *parent,
                             affine model_from_parent) {
    bool done = true;
    for (size_t i = 0; done && i < parent->components.count; i++) {
        const threemf_placement *component = &parent->components.items[i];
        if (component->is_hidden) {
            continue;
        }
        threemf_object *object = &component->object->object;
        const affine model_from_object = affine_compose(model_from_parent, component->parent_from_object);
        done = object->is_made || threemf_make_parts(document, component->object);
        object->is_made = true;
        for (size_t j = 0; done && j < object->parts.count; j++) {
            done = draft_add_part(document->draft, object->parts.items[j].mesh,
                                  object->parts.items[j].material, model_from_object);
        }
        done = done && place_components(document, object, model_from_object);
    }
    return done;
}

// `probe` gets a map of opacity if the texture hides layers that should show through it.
static bool want_texture(threemf_document *document, const threemf_surface *surface, material *probe) {
    model_draft *draft = document->draft;
    threemf_resource *image = threemf_find(document, THREEMF_TEXTURE, surface->part, surface->texture_id);
    if (!image) {
        return draft_warn(draft, WARNING_MISSING_TEXTURE, "drawn without texture %u, which is not defined",
                          surface->texture_id);
    }
    if (image->image.entry < 0) {
        return draft_warn(draft, WARNING_MISSING_TEXTURE,
                          "drawn without the texture %s, which the archive lacks", image->image.name);
    }
    if (!image->image_file.bytes && !package_read(&document->zip, image->image, &image->image_file)) {
        return FAIL_WITHIN(draft->error, "%s: ", draft->path);
    }
    wanted_map wanted = {surface->material, MAP_COLOR, surface->material->maps[MAP_COLOR],
                         .request = {.source = image->image.name,
                                     .bytes = image->image_file.bytes,
                                     .size = image->image_file.size,
                                     .options = image->sampling}};
    if (!draft_want_map(draft, wanted)) {
        return false;
    }
    wanted.material = probe;
    wanted.slot = MAP_OPACITY;
    wanted.request.options.channel = CHANNEL_ALPHA;
    return !surface->covers_layers || draft_want_map(draft, wanted);
}

static bool load_textures(threemf_document *document) {
    model_draft *draft = document->draft;
    material *probes = ARENA_NEW(&draft->scratch, material, document->surfaces.count, draft->error);
    bool done = probes != NULL;
    for (size_t i = 0; done && i < document->surfaces.count; i++) {
        const threemf_surface *surface = document->surfaces.items[i];
        done = !surface->is_used || surface->texture_id == XML_NO_INDEX ||
               want_texture(document, surface, &probes[i]);
    }
    done = done && draft_load_maps(draft);
    for (size_t i = 0; done && i < document->surfaces.count; i++) {
        done = !probes[i].maps[MAP_OPACITY].texture ||
               draft_warn(draft, WARNING_UNSUPPORTED, "drawn without the layers that show through texture %u",
                          document->surfaces.items[i]->texture_id);
    }
    return done;
}

static bool check_drawn(const threemf_document *document) {
    model_draft *draft = document->draft;
    if (document->build.components.count == 0) {
        return FAIL(draft->error,
                    "%s: has nothing to draw: its build is empty, as when a slicer exports only G-code",
                    draft->path);
    }
    return draft->parts.count > 0 || !document->left_out.text[0] ||
           FAIL(draft->error, "%s: has no triangles, and <%s> is not drawn; export it as a mesh", draft->path,
                document->left_out.text);
}

bool threemf_read(model_draft *draft) {
    file_contents file;
    if (!draft_read_file(draft, draft->path, &file)) {
        return false;
    }
    threemf_document document;
    package_part root;
    const bool parsed = threemf_document_open(&document, draft, file) &&
                        threemf_read_root(&document, &root) && threemf_hide_slicer_volumes(&document, root) &&
                        count_components(&document, &document.build, 0);
    const bool done = parsed ? place_components(&document, &document.build, affine_identity()) &&
                                   check_drawn(&document) &&
                                   (draft->options.skip_materials || load_textures(&document))
                             : FAIL_WITHIN(draft->error, "%s: ", draft->path);
    draft->space = (model_space){document.meters_per_unit, .z_is_up = true};
    threemf_document_free(&document);
    return done;
}
