#include "cli/render_layers.h"

#include "cli/options.h"

#include <string.h>
#include <strings.h>

static const struct layer_format {
    const char *name, *extension;
    tsr_channel_type type;
} formats[LAYER_FORMATS] = {
    {"png", ".png", TSR_UINT8}, {"png16", ".png", TSR_UINT16}, {"jpg", ".jpg", TSR_UINT8},
    {"exr", ".exr", TSR_FLOAT}, {"pfm", ".pfm", TSR_FLOAT},    {"hdr", ".hdr", TSR_FLOAT},
};

bool layer_has_labels(tsr_layer layer) {
    return layer == TSR_LAYER_ID || layer == TSR_LAYER_PART_ID || layer == TSR_LAYER_INSTANCE_ID ||
           layer == TSR_LAYER_MATERIAL_ID;
}

static bool is_word(const char *text, size_t length, const char *word) {
    return strlen(word) == length && strncmp(word, text, length) == 0;
}

static bool find_layer(const char *name, size_t length, tsr_layer *layer, tsr_error *error) {
    char known[256] = "";
    for (*layer = 0; *layer < TSR_LAYER_COUNT; ++*layer) {
        if (is_word(name, length, tsr_layer_name(*layer))) {
            return true;
        }
        if (*layer != TSR_LAYER_COLOR) {
            const size_t used = strlen(known);
            snprintf(known + used, sizeof known - used, "%s%s",
                     !used                           ? ""
                     : *layer + 1 == TSR_LAYER_COUNT ? " and "
                                                     : ", ",
                     tsr_layer_name(*layer));
        }
    }
    return command_fail(error, "unknown layer '%.*s'; there are %s", (int)length, name, known);
}

static bool take_format(const char *name, size_t length, layer_file *file, tsr_error *error) {
    if (file->layer == TSR_LAYER_COLOR) {
        return command_fail(error, "the colour's format is that of -o");
    }
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (is_word(name, length, formats[i].name)) {
            file->extension = formats[i].extension;
            file->type = formats[i].type;
            return file->layer != TSR_LAYER_POSITION || file->type != TSR_UINT16 ||
                   command_fail(error, "positions have no fixed range, so they need pfm or exr");
        }
    }
    return command_fail(error, "unknown format '%.*s'; there are png, png16, jpg, exr, pfm and hdr",
                        (int)length, name);
}

static void add_once(layer_plan *plan, layer_file file) {
    for (size_t i = 0; i < plan->file_count; i++) {
        const layer_file *other = &plan->files[i];
        if (other->layer == file.layer && other->extension == file.extension && other->type == file.type) {
            return;
        }
    }
    plan->files[plan->file_count++] = file;
}

static bool add_list(const char *list, bool multilayer, layer_plan *plan, tsr_error *error) {
    for (const char *name = list; *name; name += strspn(name, ", ")) {
        const size_t whole = strcspn(name, ", ");
        const size_t length = strcspn(name, ":, ");
        layer_file file = plan->files[0];
        if (!find_layer(name, length, &file.layer, error) ||
            (whole > length && !take_format(name + length + 1, whole - length - 1, &file, error))) {
            return false;
        }
        if (multilayer && !file.extension && file.layer != TSR_LAYER_COLOR) {
            plan->inside |= 1U << file.layer;
        } else {
            add_once(plan, file);
        }
        name += whole;
    }
    return true;
}

static bool check_multilayer(const invocation *call, tsr_error *error) {
    const char *output = option_value(call, "--output");
    const char *extension = output ? strrchr(output, '.') : NULL;
    return (extension && strcasecmp(extension, ".exr") == 0) ||
           command_fail(error, "--multilayer needs an EXR file, as in -o all.exr");
}

bool layers_from_flags(const invocation *call, layer_plan *plan, tsr_render_options *options,
                       tsr_error *error) {
    *plan = (layer_plan){
        .files = {{TSR_LAYER_COLOR, NULL, options->color_type}}, .file_count = 1, .depth_unit = 0.001};
    const bool multilayer = option_value(call, "--multilayer") != NULL;
    size_t cursor = 0;
    for (const char *list = NULL; (list = option_next(call, "--aov", &cursor));) {
        tsr_error cause;
        if (!add_list(list, multilayer, plan, &cause)) {
            return command_fail(error, "--aov %s: %s", list, cause.message);
        }
    }
    options->layers = plan->inside;
    options->layer_type = plan->inside ? TSR_FLOAT : TSR_UINT8;
    for (size_t i = 1; i < plan->file_count; i++) {
        options->layers |= 1U << plan->files[i].layer;
        options->layer_type = plan->files[i].type == TSR_UINT8 ? options->layer_type : TSR_FLOAT;
    }
    bool has_ids = false;
    for (tsr_layer layer = 0; layer < TSR_LAYER_COUNT; layer++) {
        has_ids |= layer_has_labels(layer) && options->layers >> layer & 1;
    }
    options->labels = option_value(call, "--labels") != NULL;
    if (options->labels && !has_ids) {
        return command_fail(
            error, "--labels describes the ids of --aov: add id, instance_id, part_id or material_id");
    }
    return (!multilayer || check_multilayer(call, error)) &&
           option_number(call, "--depth-unit", 1e-15, 1e15, &plan->depth_unit, error);
}
