#include "load/formats/mtl.h"

#include <jansson.h>

bool mtl_start(mtl_library *library, model_draft *draft) {
    *library = (mtl_library){.draft = draft, .places = json_object()};
    return library->places ? ARRAY_PUSH(library->entries, (mtl_entry){0}, draft->error)
                           : FAIL(draft->error, "out of memory");
}

void mtl_free(mtl_library *library) {
    json_decref(library->places);
    ARRAY_FREE(library->entries);
    ARRAY_FREE(library->paths);
}

// 0 for a name that is not in use.
static uint32_t place_of(const mtl_library *library, span name) {
    return (uint32_t)json_integer_value(json_object_getn(library->places, name.at, span_length(name)));
}

bool mtl_use(mtl_library *library, span name, uint32_t *index) {
    model_draft *draft = library->draft;
    library->has_usemtl = true;
    *index = place_of(library, name);
    // Blender writes "(null)" for no material.
    if (*index > 0 || span_length(name) == 0 || span_is(name, "(null)")) {
        return true;
    }
    if (library->entries.count > MODEL_MAX_MATERIALS) {
        return FAIL(draft->error, "%s: has more materials than the limit of %d", draft->path,
                    MODEL_MAX_MATERIALS);
    }
    *index = (uint32_t)library->entries.count;
    const mtl_entry entry = {.name = span_copy(draft->memory, name, draft->error)};
    return entry.name && ARRAY_PUSH(library->entries, entry, draft->error) &&
           (json_object_setn_new_nocheck(library->places, name.at, span_length(name), json_integer(*index)) ==
                0 ||
            FAIL(draft->error, "out of memory"));
}

static const char *find_file(model_draft *draft, const char *referrer, span name) {
    const char *text = span_copy(&draft->scratch, name, draft->error);
    return text ? draft_find_file(draft, referrer, text) : NULL;
}

static bool add_file(mtl_library *library, span name) {
    const char *path = find_file(library->draft, library->draft->path, name);
    for (size_t i = 0; path && i < library->paths.count; i++) {
        if (strcmp(library->paths.items[i], path) == 0) {
            return true;
        }
    }
    return path && ARRAY_PUSH(library->paths, path, library->draft->error);
}

static const char *const LIBRARY_EXTENSIONS[] = {".mtl", NULL};
static const char *const IMAGE_EXTENSIONS[] = {".png",  ".jpg",  ".jpeg", ".tga", ".bmp", ".tif",
                                               ".tiff", ".exr",  ".hdr",  ".pfm", ".dds", ".gif",
                                               ".webp", ".ktx2", ".psd",  NULL};

// The name may be in quotes.
static bool has_extension(span name, const char *const *extensions) {
    if (name.at == name.end) {
        return false;
    }
    name.end -= name.end[-1] == '"';
    for (; *extensions; extensions++) {
        const size_t length = strlen(*extensions);
        if (span_length(name) >= length && span_is((span){name.end - length, name.end}, *extensions)) {
            return true;
        }
    }
    return false;
}

// As scan_more, but a '#' is part of a file's name, as in "Map #3.png", while its extension is still to come.
static bool more_after_name(span name, span *line, const char *const *extensions) {
    if (scan_more(line)) {
        return true;
    }
    for (span rest = *line; !has_extension(name, extensions) && rest.at < rest.end;) {
        if (has_extension(scan_word(&rest), extensions)) {
            return true;
        }
    }
    return false;
}

// Blanks may part names or be part of one, so a name runs on until it has its extension.
bool mtl_add_files(mtl_library *library, span names) {
    for (span name = {NULL, NULL}; more_after_name(name, &names, LIBRARY_EXTENSIONS);) {
        name = scan_word(&names);
        while (!has_extension(name, LIBRARY_EXTENSIONS) &&
               more_after_name(name, &names, LIBRARY_EXTENSIONS)) {
            name.end = scan_word(&names).end;
        }
        if (!add_file(library, name)) {
            return false;
        }
    }
    return true;
}

typedef struct mtl_reader {
    model_draft *draft;
    text_file text;
    mtl_entry *entry; // NULL in a material that is not used
    bool from_blender;
    bool is_lone; // the file's one material is for every face
} mtl_reader;

static bool warn_undrawn(const mtl_reader *reader, span what) {
    return draft_warn(reader->draft, WARNING_UNSUPPORTED, "'%s' in %s is not drawn", span_excerpt(what).text,
                      path_file_name(reader->text.path));
}

// Exporters write these on every material, so they are no reason to refuse a file or to warn.
static void read_optional_term(mtl_entry *entry, mtl_term term, span line) {
    double values[3];
    int count = 0;
    while (count < 3 && scan_number(&line, &values[count])) {
        count++;
    }
    entry->has[term] = count > 0;
    if (count > 0) {
        entry->terms[term] = count == 3 ? (vec3){(float)values[0], (float)values[1], (float)values[2]}
                                        : vec3_splat((float)values[0]);
    }
}

static bool read_term(const mtl_reader *reader, mtl_term term, span line) {
    if (term >= MTL_TF) {
        read_optional_term(reader->entry, term, line);
        return true;
    }
    span after = line;
    const span form = scan_word(&after);
    if (span_is(form, "spectral") || span_is(form, "xyz") || span_is(form, "-halo")) {
        return warn_undrawn(reader, form);
    }
    float values[3];
    if (!scan_floats(&reader->text, &line, values, 1, reader->draft->error)) {
        return false;
    }
    values[1] = values[2] = values[0];
    if (term <= MTL_KE && scan_more(&line) &&
        !scan_floats(&reader->text, &line, values + 1, 2, reader->draft->error)) {
        return false;
    }
    reader->entry->has[term] = true;
    reader->entry->terms[term] = (vec3){values[0], values[1], values[2]};
    return true;
}

// One to three numbers, of which the first two are kept.
static bool read_pair(const mtl_reader *reader, span *line, vec2 *pair) {
    double number;
    if (!scan_floats(&reader->text, line, &pair->x, 1, reader->draft->error)) {
        return false;
    }
    if (scan_number(line, &number)) {
        pair->y = (float)number;
        scan_number(line, &number);
    }
    return true;
}

static void set_channel(mtl_map *map, span letter) {
    map->has_channel = true;
    map->options.channel = span_is(letter, "r")   ? CHANNEL_RED
                           : span_is(letter, "b") ? CHANNEL_BLUE
                           : span_is(letter, "m") ? CHANNEL_ALPHA
                           : span_is(letter, "l") ? CHANNEL_LUMINANCE
                                                  : CHANNEL_GREEN;
}

static bool is_option(span word) {
    static const char *const OPTIONS[] = {"-s",     "-o",       "-t",      "-mm",        "-bm",
                                          "-clamp", "-imfchan", "-blendu", "-blendv",    "-cc",
                                          "-boost", "-texres",  "-type",   "-colorspace"};
    return span_is_among(word, OPTIONS, COUNT_OF(OPTIONS));
}

static bool read_option(const mtl_reader *reader, span *line, mtl_map *map, vec2 *scale, vec2 *offset) {
    const span option = scan_word(line);
    if (span_is(option, "-s") || span_is(option, "-o")) {
        return read_pair(reader, line, span_is(option, "-s") ? scale : offset);
    }
    if (span_is(option, "-t") || span_is(option, "-mm")) {
        const vec2 neutral = {0, span_is(option, "-mm") ? 1 : 0};
        vec2 pair = neutral;
        return read_pair(reader, line, &pair) &&
               ((pair.x == neutral.x && pair.y == neutral.y) || warn_undrawn(reader, option));
    }
    if (span_is(option, "-bm")) {
        return scan_floats(&reader->text, line, &map->strength, 1, reader->draft->error);
    }
    const span value = scan_word(line);
    if (span_is(option, "-clamp")) {
        map->options.wrap_u = map->options.wrap_v = span_is(value, "on") ? WRAP_CLAMP : WRAP_REPEAT;
    } else if (span_is(option, "-imfchan")) {
        set_channel(map, value);
    }
    return true;
}

// Options come before the file's name, which may hold blanks; a few exporters put them after it.
static bool read_map(const mtl_reader *reader, map_slot slot, map_guess guess, span line) {
    mtl_map map = {.strength = 1, .guess = guess, .options.channel = CHANNEL_GREEN};
    vec2 scale = {1, 1};
    vec2 offset = {0, 0};
    span name = {NULL, NULL};
    while (more_after_name(name, &line, IMAGE_EXTENSIONS)) {
        span after = line;
        const span word = scan_word(&after);
        if (!is_option(word)) {
            name = (span){name.at ? name.at : word.at, word.end};
            line = after;
        } else if (!read_option(reader, &line, &map, &scale, &offset)) {
            return false;
        }
    }
    if (!name.at && line.at < line.end) {
        name = span_trim(line); // not a comment after all, but a name that begins with '#'
    }
    if (!name.at) {
        return true;
    }
    // The options are for a v that points up the image.
    map.transform = (uv_transform){{scale.x, 0}, {0, scale.y}, {offset.x, 1 - scale.y - offset.y}};
    map.path = find_file(reader->draft, reader->text.path, name);
    reader->entry->maps[slot] = map;
    return map.path != NULL;
}

static bool read_other(const mtl_reader *reader, span keyword, span line) {
    static const char *const HARMLESS[] = {"Kt", "Km", "sharpness", "map_Ka", "map_aat"};
    double amount;
    const bool is_off = scan_number(&line, &amount) && amount == 0;
    return is_off || span_is_among(keyword, HARMLESS, COUNT_OF(HARMLESS)) || warn_undrawn(reader, keyword);
}

static bool read_statement(const mtl_reader *reader, span keyword, span line) {
    static const char *const TERMS[MTL_TERM_COUNT] = {"Ka", "Kd",    "Ks", "Ke",    "Ns",    "d",
                                                      "Tr", "illum", "Pr", "Pm",    "Tf",    "Ni",
                                                      "Pc", "Pcr",   "Ps", "aniso", "anisor"};
    static const struct {
        const char *keyword;
        map_slot slot;
        map_guess guess;
        bool blender_only; // it puts its own maps in the classic slots
    } MAPS[] = {
        {"map_Kd", .slot = MAP_COLOR},
        {"map_Ke", .slot = MAP_EMISSIVE},
        {"map_Pr", .slot = MAP_ROUGHNESS},
        {"map_Pm", .slot = MAP_METALLIC},
        {"map_ao", .slot = MAP_OCCLUSION},
        {"norm", .slot = MAP_NORMAL},
        {"map_Kn", .slot = MAP_NORMAL},
        {"map_d", MAP_OPACITY, .guess = GUESS_ALPHA_OR_GREY},
        {"bump", MAP_HEIGHT, .guess = GUESS_NORMAL_OR_HEIGHT},
        {"map_bump", MAP_HEIGHT, .guess = GUESS_NORMAL_OR_HEIGHT},
        {"map_Ns", MAP_ROUGHNESS, .blender_only = true},
        {"map_refl", MAP_METALLIC, .blender_only = true},
        {"refl", MAP_METALLIC, .blender_only = true},
    };
    for (int term = 0; term < MTL_TERM_COUNT; term++) {
        if (span_is(keyword, TERMS[term])) {
            return read_term(reader, (mtl_term)term, line);
        }
    }
    for (size_t i = 0; i < COUNT_OF(MAPS); i++) {
        if (span_is(keyword, MAPS[i].keyword) && (reader->from_blender || !MAPS[i].blender_only)) {
            return read_map(reader, MAPS[i].slot, MAPS[i].guess, line);
        }
    }
    return read_other(reader, keyword, line);
}

// The first definition of a name is the one that counts.
static bool begin_material(mtl_library *library, mtl_reader *reader, span name) {
    const uint32_t place = place_of(library, name);
    mtl_entry *entry = &library->entries.items[place];
    reader->entry = (place > 0 || reader->is_lone) && !entry->defined ? entry : NULL;
    if (reader->is_lone) {
        entry->name = span_copy(library->draft->memory, name, library->draft->error);
        if (!entry->name) {
            return false;
        }
    }
    if (reader->entry) {
        entry->defined = true;
        entry->from_blender = reader->from_blender;
    }
    return place == 0 || reader->entry ||
           draft_warn(library->draft, WARNING_DUPLICATE_MATERIAL,
                      "material '%s' is defined twice; the first is used", entry->name);
}

static size_t count_materials(const text_file *text) {
    size_t count = 0;
    for (span rest = text->whole, line; scan_line(text, &rest, &line);) {
        count += span_is(scan_word(&line), "newmtl");
    }
    return count;
}

static bool read_file(mtl_library *library, const char *path, file_contents contents) {
    mtl_reader reader = {.draft = library->draft};
    bool done = text_file_open(&reader.text, path, contents, reader.draft->error);
    reader.text.continues = true;
    reader.is_lone =
        done && !library->has_usemtl && library->paths.count == 1 && count_materials(&reader.text) == 1;
    for (span rest = reader.text.whole, line; done && scan_line(&reader.text, &rest, &line);) {
        if (*line.at == '#') {
            reader.from_blender |= span_contains(line, "# Blender");
            continue;
        }
        const span keyword = scan_word(&line);
        done = span_is(keyword, "newmtl") ? begin_material(library, &reader, span_trim(line))
                                          : !reader.entry || read_statement(&reader, keyword, line);
    }
    return done;
}

bool mtl_read_files(mtl_library *library) {
    model_draft *draft = library->draft;
    bool all_read = true;
    for (size_t i = 0; i < library->paths.count; i++) {
        const char *path = library->paths.items[i];
        file_contents contents;
        const bool is_there = draft_read_file(draft, path, &contents);
        all_read &= is_there;
        if (!(is_there ? read_file(library, path, contents)
                       : draft_warn(draft, WARNING_MISSING_MATERIAL, "drawn without the materials of %s",
                                    draft->error->message))) {
            return false;
        }
    }
    for (size_t i = 1; all_read && i < library->entries.count; i++) {
        const mtl_entry *entry = &library->entries.items[i];
        if (!entry->defined && !draft_warn(draft, WARNING_MISSING_MATERIAL,
                                           "material '%s' is not defined, and is drawn grey", entry->name)) {
            return false;
        }
    }
    return true;
}
