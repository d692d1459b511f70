#include "render/segments.h"

#include "base/file.h"
#include "base/lookup.h"
#include "image/image.h"

// A material that is keyed has a new address in each frame.
static const material *material_of(const segments *numbered, size_t index) {
    const tsr_scene *scene = numbered->scene;
    return (index < scene->instance_count ? scene->instances : numbered->world->instances)[index].material;
}

static bool number_materials(const segments *numbered, tsr_error *error) {
    lookup seen = {0};
    uint32_t count = 0;
    bool done = true;
    for (size_t i = 0; done && i < numbered->world->instance_count; i++) {
        const uint64_t hash = hash_mix((uintptr_t)material_of(numbered, i));
        const segment_ids *earlier = lookup_find(&seen, hash);
        numbered->ids[i].material = earlier ? earlier->material : ++count;
        done = earlier || lookup_put(&seen, hash, &numbered->ids[i], error);
    }
    lookup_free(&seen);
    return done;
}

bool segments_number(const tsr_scene *scene, const world *posed, segments *numbered, tsr_error *error) {
    *numbered = (segments){scene, posed, ARENA_NEW(posed->memory, segment_ids, posed->instance_count, error),
                           ARENA_NEW(posed->memory, uint32_t, scene->object_count, error)};
    if (!numbered->ids || !numbered->first_of_object) {
        return false;
    }
    // A copy of a model has its parts in a row. What a simulation adds at the end belongs to its first copy.
    uint32_t copies = 0;
    for (uint32_t i = 0; i < posed->instance_count; i++) {
        const uint32_t object = posed->instances[i].object_id - 1;
        uint32_t *first = &numbered->first_of_object[object];
        segment_ids *own = &numbered->ids[i];
        if (i >= scene->instance_count && *first) {
            own->instance = numbered->ids[*first - 1].instance;
            continue;
        }
        const bool continues = i > 0 && posed->instances[i - 1].object_id == object + 1 &&
                               own[-1].part_in_model + 1 < scene->objects[object].part_count;
        own->part_in_model = continues ? own[-1].part_in_model + 1 : 0;
        own->instance = copies += !continues;
        *first = *first ? *first : i + 1;
    }
    return number_materials(numbered, error);
}

static uint32_t id_at(const segments *numbered, tsr_layer layer, uint32_t index) {
    return layer == TSR_LAYER_PART_ID       ? index + 1
           : layer == TSR_LAYER_INSTANCE_ID ? numbered->ids[index].instance
           : layer == TSR_LAYER_MATERIAL_ID ? numbered->ids[index].material
                                            : numbered->world->instances[index].object_id;
}

uint32_t segment_id(const segments *numbered, tsr_layer layer, const instance *placed, uint32_t object_id) {
    const uint32_t place = placed ? (uint32_t)(placed - numbered->world->instances) + 1
                                  : numbered->first_of_object[object_id - 1];
    return place ? id_at(numbered, layer, place - 1) : 0;
}

static const char *name_of(const segments *numbered, tsr_layer layer, uint32_t index) {
    const scene_object *owner = &numbered->scene->objects[numbered->world->instances[index].object_id - 1];
    const char *part = owner->part_count > 0 ? owner->part_names[numbered->ids[index].part_in_model] : NULL;
    return layer == TSR_LAYER_MATERIAL_ID       ? material_of(numbered, index)->name
           : layer == TSR_LAYER_PART_ID && part ? part
           : owner->name                        ? owner->name
                                                : path_file_name(owner->source);
}

typedef struct tally {
    uint64_t pixels;
    int left, top, right, bottom;
    uint32_t holder; // 1 + the first instance with this id
} tally;

static size_t count_pixels(const tsr_image *image, tally *tallies) {
    size_t shown = 0;
    for (int y = 0; y < image->height; y++) {
        const float *row = image_row(image, y);
        for (int x = 0; x < image->width; x++) {
            tally *own = &tallies[(size_t)row[x]];
            if (own->pixels++ == 0) {
                *own = (tally){1, x, y, x, y, own->holder};
                shown += own->holder > 0;
            }
            own->left = min_int(own->left, x);
            own->right = max_int(own->right, x);
            own->bottom = y;
        }
    }
    return shown;
}

bool segments_label(arena *memory, const segments *numbered, tsr_layer layer, const tsr_image *image,
                    label_list *labels, tsr_error *error) {
    const world *posed = numbered->world;
    const size_t most = layer == TSR_LAYER_ID ? numbered->scene->object_count : posed->instance_count;
    tally *tallies = ARENA_NEW(posed->memory, tally, most + 1, error);
    for (uint32_t i = (uint32_t)posed->instance_count; tallies && i-- > 0;) {
        tallies[id_at(numbered, layer, i)].holder = i + 1;
    }
    tsr_label *items = tallies ? ARENA_NEW(memory, tsr_label, count_pixels(image, tallies), error) : NULL;
    *labels = (label_list){items, 0};
    for (uint32_t id = 1; items && id <= most; id++) {
        const tally *own = &tallies[id];
        if (own->pixels == 0 || own->holder == 0) {
            continue;
        }
        const char *name = name_of(numbered, layer, own->holder - 1);
        if (name && !(name = arena_format(memory, error, "%s", name))) {
            return false;
        }
        items[labels->count++] =
            (tsr_label){id,
                        posed->instances[own->holder - 1].object_id,
                        name,
                        {own->left, own->top, own->right + 1 - own->left, own->bottom + 1 - own->top},
                        own->pixels};
    }
    return items != NULL;
}
