#include "ao/field_cache.h"

#include "base/cache_folder.h"
#include "base/hash.h"

enum { FORMAT_VERSION = 3 };

// A file is this, then each receiver's key and values, then the cells.
typedef struct file_header {
    uint32_t receiver_count, cell_count;
} file_header;

typedef struct cell_record {
    store_key key;
    uint32_t corners[4]; // 1 + the receiver's place in the file; 0: none
    float clearance;
    uint16_t is_divided, buried;
} cell_record;

static cache_key key_of(uint64_t hash) {
    return (cache_key){"ao", hash_pair(hash, FORMAT_VERSION)};
}

static size_t values_size(const field *receivers) {
    return offsetof(receiver, channels) - offsetof(receiver, position) +
           (size_t)receivers->method.channel_count * sizeof(float);
}

static size_t file_size(const field *receivers, file_header header) {
    return sizeof header + header.receiver_count * (sizeof(store_key) + values_size(receivers)) +
           header.cell_count * sizeof(cell_record);
}

// `numbered` has room for the header's receivers after a NULL. Stops at a key of the wrong kind, which a
// checksum cannot rule out.
static void load_entries(field *receivers, file_header header, const char *bytes, const receiver **numbered) {
    for (uint32_t i = 0; i < header.receiver_count;
         i++, bytes += sizeof(store_key) + values_size(receivers)) {
        receiver *loaded = store_allocate(&receivers->known, 0, receiver_size(receivers));
        if (!loaded) {
            return;
        }
        memcpy(&loaded->entry.key, bytes, sizeof(store_key));
        if (entry_is_cell(&loaded->entry)) {
            return;
        }
        memcpy((char *)loaded + offsetof(receiver, position), bytes + sizeof(store_key),
               values_size(receivers));
        numbered[i + 1] = store_add(&receivers->known, &loaded->entry);
    }
    for (uint32_t i = 0; i < header.cell_count; i++, bytes += sizeof(cell_record)) {
        cell *loaded = store_allocate(&receivers->known, 0, sizeof *loaded);
        if (!loaded) {
            return;
        }
        cell_record record;
        memcpy(&record, bytes, sizeof record);
        loaded->entry.key = record.key;
        loaded->clearance = record.clearance;
        if (!entry_is_cell(&loaded->entry)) {
            return;
        }
        loaded->is_divided = record.is_divided != 0;
        loaded->buried = (uint8_t)record.buried;
        for (int corner = 0; corner < 4; corner++) {
            loaded->corners[corner] =
                record.corners[corner] <= header.receiver_count ? numbered[record.corners[corner]] : NULL;
        }
        store_add(&receivers->known, &loaded->entry);
    }
    receivers->saved_count = (size_t)header.receiver_count + header.cell_count;
}

void field_load(const tsr_context *context, field *receivers, uint64_t hash) {
    arena scratch = {0};
    file_contents file;
    file_header header;
    if (cache_folder_read(context, &scratch, key_of(hash), &file) && file.size >= sizeof header) {
        memcpy(&header, file.bytes, sizeof header);
        tsr_error ignored;
        const receiver **numbered =
            file.size == file_size(receivers, header)
                ? ARENA_NEW(&scratch, const receiver *, (size_t)header.receiver_count + 1, &ignored)
                : NULL;
        if (numbered) {
            load_entries(receivers, header, file.bytes + sizeof header, numbered);
        }
    }
    arena_free(&scratch);
}

static void number_entry(void *user, store_entry *entry) {
    file_header *header = user;
    entry->serial = entry_is_cell(entry) ? header->cell_count++ : header->receiver_count++;
}

typedef struct writer {
    size_t values_size;
    char *receivers, *cells;
} writer;

static void write_entry(void *user, store_entry *entry) {
    const writer *out = user;
    if (entry_is_cell(entry)) {
        const cell *square = (const cell *)entry;
        cell_record record = {.key = entry->key,
                              .clearance = square->clearance,
                              .is_divided = square->is_divided,
                              .buried = square->buried};
        for (int corner = 0; corner < 4; corner++) {
            record.corners[corner] = square->corners[corner] ? square->corners[corner]->entry.serial + 1 : 0;
        }
        memcpy(out->cells + entry->serial * sizeof record, &record, sizeof record);
    } else {
        char *place = out->receivers + entry->serial * (sizeof(store_key) + out->values_size);
        memcpy(place, &entry->key, sizeof(store_key));
        memcpy(place + sizeof(store_key), (const char *)entry + offsetof(receiver, position),
               out->values_size);
    }
}

static bool save(const tsr_context *context, field *receivers, uint64_t hash, tsr_error *error) {
    if (!context->options.cache_folder || !receivers->known.roots) {
        return true;
    }
    file_header header = {0};
    store_visit(&receivers->known, number_entry, &header);
    const size_t count = (size_t)header.receiver_count + header.cell_count;
    if (count == receivers->saved_count) {
        return true;
    }
    receivers->saved_count = count;

    arena scratch = {0};
    const size_t size = file_size(receivers, header);
    char *bytes = ARENA_NEW(&scratch, char, size, error);
    if (!bytes) {
        return false;
    }
    memcpy(bytes, &header, sizeof header);
    writer out = {values_size(receivers), bytes + sizeof header,
                  bytes + size - header.cell_count * sizeof(cell_record)};
    store_visit(&receivers->known, write_entry, &out);
    tsr_error cause;
    const bool written = cache_folder_write(context, key_of(hash), bytes, size, &cause);
    arena_free(&scratch);
    return written || context_warn(context, error, WARNING_CACHE_FOLDER, "%s", cause.message);
}

bool field_finish(const tsr_context *context, field *receivers, uint64_t hash, ao_cost *cost,
                  tsr_error *error) {
    cost->bytes += receivers->known.bytes;
    cost->on_demand_ms += field_take_time_ms(receivers);
    return receivers->known.out_of_memory
               ? FAIL(error, "%s: out of memory for ambient occlusion", receivers->occluders->world->path)
               : save(context, receivers, hash, error);
}
