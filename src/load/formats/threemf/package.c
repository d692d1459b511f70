#include "load/formats/threemf/package.h"

#include "load/formats/scan.h"

#include <jansson.h>
#include <stdlib.h>
#include <zip.h>

// Meshes as XML shrink about tenfold, and deflate's limit is a thousandfold.
enum { BASE_MEBIBYTES = 64, MOST_EXPANSION = 100, MOST_MEBIBYTES = 16 << 10 };
enum { MOST_ENTRIES = 100 * 1000, NAME_CAPACITY = 1024, PIECE_BYTES = 1 << 18 };

typedef struct plain_name {
    char text[NAME_CAPACITY];
    size_t length;
} plain_name;

// Names are equal whatever their letter case and percent-encoding.
static char take_letter(const char **name) {
    const int escaped = **name == '%' ? scan_hex_byte(*name + 1) : -1;
    const char letter = escaped > 0 ? (char)escaped : **name;
    *name += escaped > 0 ? 3 : 1;
    return letter == '\\' ? '/' : letter >= 'A' && letter <= 'Z' ? (char)(letter - 'A' + 'a') : letter;
}

static void drop_last_segment(plain_name *plain) {
    while (plain->length > 0 && plain->text[--plain->length] != '/') {
    }
}

// Adds each segment as "/SEGMENT". False if the name is too long, climbs above the root, or has a drive or a
// scheme.
static bool append_segments(plain_name *plain, const char *name) {
    for (bool is_first = true; *name; is_first = false) {
        const size_t start = plain->length;
        for (char letter = '/'; plain->length == start || letter != '/';
             letter = *name ? take_letter(&name) : '/') {
            if (plain->length == NAME_CAPACITY || (is_first && letter == ':')) {
                return false;
            }
            plain->text[plain->length++] = letter;
        }
        const span segment = {plain->text + start + 1, plain->text + plain->length};
        const bool climbs = span_is(segment, "..");
        if (climbs && start == 0) {
            return false;
        }
        plain->length = climbs || span_is(segment, ".") || span_is(segment, "") ? start : plain->length;
        if (climbs) {
            drop_last_segment(plain);
        }
    }
    return true;
}

static bool resolve(const char *referrer, const char *name, plain_name *plain, tsr_error *error) {
    plain->length = 0;
    if (name[0] != '/' && name[0] != '\\' && append_segments(plain, referrer)) {
        drop_last_segment(plain);
    }
    return append_segments(plain, name) ||
           FAIL(error,
                plain->length == NAME_CAPACITY ? "the path '%s' is too long"
                                               : "the path '%s' leads outside the archive",
                span_excerpt(span_of(name)).text);
}

static bool fail_damaged(const package *zip, zip_error_t *cause) {
    return zip_error_code_zip(cause) == ZIP_ER_MEMORY
               ? FAIL(zip->error, "out of memory")
               : FAIL(zip->error, "its ZIP archive is truncated, damaged or of a rare kind (%s)",
                      zip_error_strerror(cause));
}

static bool list_entries(const package *zip) {
    const zip_int64_t count = zip_get_num_entries(zip->archive, 0);
    if (count > MOST_ENTRIES) {
        return FAIL(zip->error, "has more entries than the limit of %d", MOST_ENTRIES);
    }
    for (zip_int64_t i = 0; i < count; i++) {
        const char *name = zip_get_name(zip->archive, (zip_uint64_t)i, ZIP_FL_ENC_GUESS);
        plain_name plain;
        if (!(name ? resolve("", name, &plain, zip->error)
                   : fail_damaged(zip, zip_get_error(zip->archive)))) {
            return false;
        }
        if (json_object_setn_new_nocheck(zip->entries, plain.text, plain.length, json_integer(i)) != 0) {
            return FAIL(zip->error, "out of memory");
        }
    }
    return true;
}

bool package_open(package *zip, file_contents file, arena *scratch, tsr_error *error) {
    const uint64_t limit = ((uint64_t)BASE_MEBIBYTES << 20) + (uint64_t)MOST_EXPANSION * file.size;
    const uint64_t most = (uint64_t)MOST_MEBIBYTES << 20;
    *zip = (package){
        .entries = json_object(), .limit = limit < most ? limit : most, .scratch = scratch, .error = error};
    if (strncmp(file.bytes, "PK", 2) != 0) {
        return FAIL(error,
                    file.size == 0 ? "the file is empty" : "is not a 3MF file: it is not a ZIP archive");
    }
    zip_error_t cause;
    zip_error_init(&cause);
    zip_source_t *source = zip_source_buffer_create(file.bytes, file.size, 0, &cause);
    zip->archive = source ? zip_open_from_source(source, ZIP_RDONLY, &cause) : NULL;
    if (!zip->archive) {
        zip_source_free(source);
    }
    const bool done = zip->archive ? list_entries(zip) : fail_damaged(zip, &cause);
    zip_error_fini(&cause);
    return done;
}

void package_close(package *zip) {
    if (zip->archive) {
        zip_discard(zip->archive);
    }
    json_decref(zip->entries);
}

bool package_find(const package *zip, const char *referrer, const char *name, package_part *part) {
    plain_name plain;
    if (!resolve(referrer, name, &plain, zip->error)) {
        return false;
    }
    const json_t *entry = json_object_getn(zip->entries, plain.text, plain.length);
    part->entry = entry ? json_integer_value(entry) : -1;
    part->name = entry ? zip_get_name(zip->archive, (zip_uint64_t)part->entry, ZIP_FL_ENC_GUESS)
                       : arena_format(zip->scratch, zip->error, "%s", span_excerpt(span_of(name)).text);
    return part->name != NULL;
}

// Charges the size that the archive states, so that nothing is unpacked to find the limit passed.
static bool measure(package *zip, package_part part, uint64_t *size) {
    zip_stat_t facts;
    if (part.entry < 0) {
        return FAIL(zip->error, "the archive lacks the part '%s'", part.name);
    }
    if (zip_stat_index(zip->archive, (zip_uint64_t)part.entry, 0, &facts) != 0) {
        return fail_damaged(zip, zip_get_error(zip->archive));
    }
    if (facts.size > zip->limit - zip->expanded) {
        return FAIL(zip->error, "expands past the limit of %llu MiB for an archive of its size, in '%s'",
                    (unsigned long long)(zip->limit >> 20), part.name);
    }
    if (facts.size > PTRDIFF_MAX) {
        return FAIL(zip->error, "its part '%s' is too large for this build", part.name);
    }
    zip->expanded += facts.size;
    *size = facts.size;
    return true;
}

// The checksum is verified by the read that finds the end.
static bool unpack(const package *zip, package_part part, uint64_t size, package_consumer *consume,
                   void *user) {
    zip_file_t *stream = zip_fopen_index(zip->archive, (zip_uint64_t)part.entry, 0);
    if (!stream) {
        return fail_damaged(zip, zip_get_error(zip->archive));
    }
    char *piece = malloc(PIECE_BYTES);
    bool done = piece || FAIL(zip->error, "out of memory");
    for (zip_int64_t count = 1; done && count > 0; size -= (uint64_t)count) {
        count = zip_fread(stream, piece, PIECE_BYTES);
        done = count < 0 ? fail_damaged(zip, zip_file_get_error(stream))
               : (uint64_t)count > size || (count == 0 && size > 0)
                   ? FAIL(zip->error,
                          "its ZIP archive is damaged: '%s' does not expand to the size that it states",
                          part.name)
                   : consume(user, piece, (size_t)count);
    }
    free(piece);
    zip_fclose(stream);
    return done;
}

bool package_stream(package *zip, package_part part, package_consumer *consume, void *user) {
    uint64_t size = 0;
    return measure(zip, part, &size) && unpack(zip, part, size, consume, user);
}

static bool append(void *user, const char *bytes, size_t size) {
    char **end = user;
    memcpy(*end, bytes, size);
    *end += size;
    return true;
}

bool package_read(package *zip, package_part part, file_contents *contents) {
    uint64_t size = 0;
    char *end =
        measure(zip, part, &size) ? ARENA_NEW(zip->scratch, char, (size_t)size + 1, zip->error) : NULL;
    *contents = (file_contents){end, (size_t)size};
    return end && unpack(zip, part, size, append, (void *)&end);
}
