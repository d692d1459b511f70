// A chunk has rules that sort the channels by name and type into three schemes, and four streams: the
// deflated channels, the AC and the DC coefficients of the lossy ones, and the run-length coded ones.
#include "image/formats/exr_dwa.h"

#include "base/arena.h"
#include "image/formats/exr_dct.h"
#include "image/formats/exr_huffman.h"

#include <libdeflate.h>
#include <strings.h>

enum { VERSION = 2, AC_HUFFMAN = 0, AC_DEFLATE = 1 };

struct dwa_tables {
    huffman_table huffman;
    uint16_t linear[1 << 15];
};

typedef enum dwa_scheme { DWA_DEFLATE, DWA_LOSSY, DWA_RUNS, DWA_SCHEME_COUNT } dwa_scheme;

typedef struct dwa_header {
    uint64_t version;
    uint64_t deflated_size, deflated_packed;
    uint64_t ac_packed, dc_packed;
    uint64_t runs_packed, runs_coded, runs_size;
    uint64_t ac_count, dc_count;
    uint64_t ac_method;
} dwa_header;

typedef struct dwa_channel {
    const exr_attr_chlist_entry_t *entry;
    size_t layer_length; // of the name before its last dot
    dwa_scheme scheme;
    int color; // 0 to 2 for red, green and blue; else -1
    bool is_done;
    size_t size;
    uint8_t *plane; // its samples, or for DWA_RUNS their first bytes, then their second ones and so on
} dwa_channel;

typedef struct dwa_reader {
    dwa_tables *tables;
    const exr_chunk *chunk;
    byte_span rest;
    dwa_header header;
    dwa_channel *channels;
    int channel_count;
    uint8_t *planes[DWA_SCHEME_COUNT];
    size_t sizes[DWA_SCHEME_COUNT];
    struct libdeflate_decompressor *inflater;
    arena scratch;
    tsr_error *error;
} dwa_reader;

static bool check(const dwa_reader *reader, bool is_sound) {
    return is_sound || FAIL(reader->error, "the EXR image is damaged: a DWA chunk does not unpack");
}

static bool take_span(dwa_reader *reader, uint64_t size, byte_span *taken) {
    *taken =
        (byte_span){size <= reader->rest.size ? span_take(&reader->rest, (size_t)size) : NULL, (size_t)size};
    return check(reader, taken->bytes != NULL);
}

// A rule is the end of a name, a byte of flags and a pixel type. The last that fits counts.
static bool apply_rules(byte_span rules, dwa_channel *channel) {
    const char *name = channel->entry->name.str;
    const char *dot = strrchr(name, '.');
    channel->layer_length = dot ? (size_t)(dot - name) : 0;
    name = dot ? dot + 1 : name;
    while (rules.size > 0) {
        const char *ending = (const char *)rules.bytes;
        const uint8_t *fields =
            span_take(&rules, strnlen(ending, rules.size) + 1) ? span_take(&rules, 2) : NULL;
        if (!fields) {
            return false;
        }
        const bool ignores_case = fields[0] & 1;
        if (fields[1] == channel->entry->pixel_type &&
            (ignores_case ? strcasecmp : strcmp)(name, ending) == 0) {
            channel->scheme = (dwa_scheme)(fields[0] >> 2 & 3);
            channel->color = (fields[0] >> 4) - 1;
        }
    }
    return channel->scheme < DWA_SCHEME_COUNT && channel->color < 3;
}

static bool sort_channels(dwa_reader *reader, byte_span rules) {
    reader->channels = ARENA_NEW(&reader->scratch, dwa_channel, (size_t)reader->channel_count, reader->error);
    for (int i = 0; reader->channels && i < reader->channel_count; i++) {
        const exr_attr_chlist_entry_t *entry = &reader->chunk->channels->entries[i];
        dwa_channel *channel = &reader->channels[i];
        *channel = (dwa_channel){entry, .color = -1,
                                 .size = exr_row_size(reader->chunk, entry) *
                                         (size_t)exr_row_count(reader->chunk, entry)};
        if (!check(reader, apply_rules(rules, channel))) {
            return false;
        }
        reader->sizes[channel->scheme] += channel->size;
    }
    bool done = reader->channels != NULL;
    for (dwa_scheme scheme = 0; done && scheme < DWA_SCHEME_COUNT; scheme++) {
        uint8_t *next = reader->planes[scheme] =
            ARENA_NEW(&reader->scratch, uint8_t, reader->sizes[scheme], reader->error);
        done = next != NULL;
        for (dwa_channel *channel = reader->channels;
             done && channel < reader->channels + reader->channel_count; channel++) {
            if (channel->scheme == scheme) {
                channel->plane = next;
                next += channel->size;
            }
        }
    }
    return done;
}

static bool read_header(dwa_reader *reader) {
    byte_span field;
    uint16_t rules_size;
    if (!take_span(reader, sizeof reader->header, &field)) {
        return false;
    }
    memcpy(&reader->header, field.bytes, field.size);
    if (reader->header.version != VERSION) {
        return FAIL(reader->error,
                    "the EXR image is damaged, or has a rare version of DWA; save it with ZIP or PIZ");
    }
    if (!take_span(reader, sizeof rules_size, &field)) {
        return false;
    }
    memcpy(&rules_size, field.bytes, field.size);
    return take_span(reader, (uint64_t)rules_size - sizeof rules_size, &field) &&
           sort_channels(reader, field);
}

static bool inflate_next(dwa_reader *reader, uint64_t packed_size, void *unpacked, size_t size) {
    byte_span packed;
    return take_span(reader, packed_size, &packed) &&
           check(reader, size == 0 || libdeflate_zlib_decompress(reader->inflater, packed.bytes, packed.size,
                                                                 unpacked, size, NULL) == LIBDEFLATE_SUCCESS);
}

// Padding makes a block of even one sample, which has at most 63 words.
static uint16_t *make_words(dwa_reader *reader, uint64_t count) {
    return check(reader, count <= 32 * (uint64_t)reader->sizes[DWA_LOSSY] &&
                             count <= exr_chunk_size(reader->chunk) + (1 << 20))
               ? ARENA_NEW(&reader->scratch, uint16_t, (size_t)count, reader->error)
               : NULL;
}

static bool read_ac(dwa_reader *reader, dct_words *ac) {
    const dwa_header *header = &reader->header;
    uint16_t *words = make_words(reader, header->ac_count);
    *ac = (dct_words){words, (size_t)header->ac_count};
    if (!words || header->ac_method == AC_DEFLATE) {
        return words && inflate_next(reader, header->ac_packed, words, ac->count * sizeof *words);
    }
    byte_span packed;
    return take_span(reader, header->ac_packed, &packed) &&
           check(reader, header->ac_method == AC_HUFFMAN &&
                             (ac->count == 0 ||
                              exr_huffman_decode(packed, &reader->tables->huffman, words, ac->count)));
}

// As with ZIP compression: all the low bytes and then all the high ones, as differences about 128.
static bool read_dc(dwa_reader *reader, dct_words *dc) {
    uint16_t *words = make_words(reader, reader->header.dc_count);
    *dc = (dct_words){words, (size_t)reader->header.dc_count};
    uint8_t *bytes = words ? ARENA_NEW(&reader->scratch, uint8_t, 2 * dc->count, reader->error) : NULL;
    if (!bytes || !inflate_next(reader, reader->header.dc_packed, bytes, 2 * dc->count)) {
        return false;
    }
    for (size_t i = 1; i < 2 * dc->count; i++) {
        bytes[i] = (uint8_t)(bytes[i - 1] + bytes[i] - 128);
    }
    for (size_t i = 0; i < dc->count; i++) {
        words[i] = (uint16_t)(bytes[i] | bytes[dc->count + i] << 8);
    }
    return true;
}

// A count of n repeats the next byte n + 1 times, and one of -n is followed by n bytes.
static bool read_runs(dwa_reader *reader) {
    size_t room = reader->sizes[DWA_RUNS];
    const uint64_t size = reader->header.runs_coded;
    uint8_t *coded = check(reader, size <= 2 * (uint64_t)room)
                         ? ARENA_NEW(&reader->scratch, uint8_t, (size_t)size, reader->error)
                         : NULL;
    if (!coded || !inflate_next(reader, reader->header.runs_packed, coded, (size_t)size)) {
        return false;
    }
    uint8_t *next = reader->planes[DWA_RUNS];
    for (byte_span rest = {coded, (size_t)size}; rest.size > 0;) {
        const size_t code = *span_take(&rest, 1);
        const bool repeats = code <= INT8_MAX;
        const size_t count = repeats ? code + 1 : 256 - code;
        const uint8_t *bytes = span_take(&rest, repeats ? 1 : count);
        if (!bytes || count > room) {
            return check(reader, false);
        }
        next = (uint8_t *)(repeats ? memset(next, *bytes, count) : memcpy(next, bytes, count)) + count;
        room -= count;
    }
    return check(reader, room == 0);
}

static int compare_layers(const dwa_channel *first, const dwa_channel *second) {
    const size_t shared =
        first->layer_length < second->layer_length ? first->layer_length : second->layer_length;
    const int order = memcmp(first->entry->name.str, second->entry->name.str, shared);
    return order ? order : (first->layer_length > shared) - (second->layer_length > shared);
}

// Whether red's layer has green and blue as well, sampled alike.
static bool find_colors(const dwa_reader *reader, dwa_channel *red, dwa_channel *colors[3]) {
    colors[0] = red;
    colors[1] = colors[2] = NULL;
    for (dwa_channel *other = reader->channels; other < reader->channels + reader->channel_count; other++) {
        if (other->color > 0 && other->scheme == DWA_LOSSY && compare_layers(red, other) == 0 &&
            other->entry->x_sampling == red->entry->x_sampling &&
            other->entry->y_sampling == red->entry->y_sampling) {
            colors[other->color] = other;
        }
    }
    return colors[1] && colors[2];
}

static bool decode_group(const dwa_reader *reader, dct_decoder *decoder, dwa_channel *const *members,
                         int count) {
    const exr_attr_chlist_entry_t *entry = members[0]->entry;
    dct_group group = {count, reader->chunk->width / entry->x_sampling, exr_row_count(reader->chunk, entry),
                       .is_linear = count == 1 && entry->p_linear};
    for (int i = 0; i < count; i++) {
        group.planes[i] = members[i]->plane;
        group.sample_sizes[i] = exr_sample_size(members[i]->entry);
        members[i]->is_done = true;
    }
    return check(reader, exr_dct_decode(decoder, &group));
}

// The red of the first layer, by name, whose three colours are still to be decoded.
static dwa_channel *next_red(const dwa_reader *reader) {
    dwa_channel *first = NULL;
    for (dwa_channel *red = reader->channels; red < reader->channels + reader->channel_count; red++) {
        dwa_channel *colors[3];
        if (red->color == 0 && red->scheme == DWA_LOSSY && !red->is_done &&
            (!first || compare_layers(red, first) < 0) && find_colors(reader, red, colors)) {
            first = red;
        }
    }
    return first;
}

static bool decode_lossy(const dwa_reader *reader, dct_decoder *decoder) {
    bool done = true;
    for (dwa_channel *red; done && (red = next_red(reader));) {
        dwa_channel *colors[3];
        done = find_colors(reader, red, colors) && decode_group(reader, decoder, colors, 3);
    }
    for (dwa_channel *channel = reader->channels; done && channel < reader->channels + reader->channel_count;
         channel++) {
        done = channel->scheme != DWA_LOSSY || channel->is_done || decode_group(reader, decoder, &channel, 1);
    }
    return done;
}

// Moves each plane on as its rows are taken.
static void interleave(const dwa_reader *reader, uint8_t *unpacked) {
    for (int line = 0; line < reader->chunk->height; line++) {
        for (dwa_channel *channel = reader->channels; channel < reader->channels + reader->channel_count;
             channel++) {
            const size_t size = exr_has_row(reader->chunk, channel->entry, line)
                                    ? exr_row_size(reader->chunk, channel->entry)
                                    : 0;
            const size_t pieces = channel->scheme == DWA_RUNS ? exr_sample_size(channel->entry) : 1;
            if (pieces == 1) {
                memcpy(unpacked, channel->plane, size);
            }
            for (size_t piece = 0; pieces > 1 && piece < pieces; piece++) {
                const uint8_t *bytes = channel->plane + piece * (channel->size / pieces);
                for (size_t i = piece; i < size; i += pieces) {
                    unpacked[i] = *bytes++;
                }
            }
            channel->plane += size / pieces;
            unpacked += size;
        }
    }
}

bool exr_dwa_unpack(dwa_tables **tables, const exr_chunk *chunk, byte_span packed, uint8_t *unpacked,
                    tsr_error *error) {
    *tables = *tables ? *tables : calloc(1, sizeof **tables);
    dwa_reader reader = {*tables,
                         chunk,
                         packed,
                         .channel_count = chunk->channels->num_channels,
                         .inflater = libdeflate_alloc_decompressor(),
                         .error = error};
    dct_decoder decoder = {.linear = *tables ? (*tables)->linear : NULL};
    const bool done = reader.tables && reader.inflater
                          ? read_header(&reader) &&
                                inflate_next(&reader, reader.header.deflated_packed,
                                             reader.planes[DWA_DEFLATE], reader.sizes[DWA_DEFLATE]) &&
                                read_ac(&reader, &decoder.ac) && read_dc(&reader, &decoder.dc) &&
                                read_runs(&reader) && decode_lossy(&reader, &decoder)
                          : FAIL(error, "out of memory");
    if (done) {
        interleave(&reader, unpacked);
    }
    libdeflate_free_decompressor(reader.inflater);
    arena_free(&reader.scratch);
    return done;
}
