#include "load/formats/ply_scalars.h"

#include "load/formats/ply_records.h"

#include <stdio.h>

static bool is_offered(const ply_element *element, const ply_property *property) {
    return element->kind <= PLY_FACES && element->count > 0 && property->length_type == PLY_NO_TYPE;
}

static bool refuse(const ply_file *file, const model_draft *draft) {
    char known[400] = "";
    for (size_t i = 0; i < file->elements.count; i++) {
        const ply_element *element = &file->elements.items[i];
        for (size_t j = 0; j < element->properties.count; j++) {
            const size_t used = strlen(known);
            if (is_offered(element, &element->properties.items[j])) {
                snprintf(known + used, sizeof known - used, "%s%s", used ? ", " : "",
                         span_excerpt(element->properties.items[j].name).text);
            }
        }
    }
    return FAIL(draft->error, "%s: has no property '%s' for 'scalars'; it has %s", draft->path,
                draft->options.property, known);
}

static bool take_column(ply_file *file, const ply_element *element, size_t column, model_draft *draft) {
    raw_mesh *raw = &file->raw;
    const bool by_face = element->kind == PLY_FACES;
    raw->uv_count = by_face ? raw->face_count : raw->position_count;
    raw->uvs[0] = ARENA_NEW(&raw->memory, vec2, raw->uv_count, draft->error);
    raw->corner_uvs = by_face ? ARENA_NEW(&raw->memory, uint32_t, raw->corner_count, draft->error) : NULL;
    draft->has_scalars = true;
    raw->colors = file->face_colors = NULL;
    if (!raw->uvs[0] || (by_face && !raw->corner_uvs)) {
        return false;
    }
    for (uint32_t face = 0, corner = 0; by_face && face < raw->face_count; face++) {
        while (corner < (raw->face_starts ? raw->face_starts[face + 1] : 3 * (face + 1))) {
            raw->corner_uvs[corner++] = face;
        }
    }
    return ply_read_column(file, element, column, raw->uvs[0], draft->error);
}

bool ply_read_scalars(ply_file *file, model_draft *draft) {
    for (size_t i = 0; i < file->elements.count; i++) {
        const ply_element *element = &file->elements.items[i];
        for (size_t j = 0; j < element->properties.count; j++) {
            const ply_property *property = &element->properties.items[j];
            if (is_offered(element, property) && span_is(property->name, draft->options.property)) {
                return take_column(file, element, j, draft);
            }
        }
    }
    return refuse(file, draft);
}
