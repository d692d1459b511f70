#include "review/shard/shard.h"

#include "base/file.h"

#include <limits.h>
#include <stdio.h>

#define SIGNATURE "Tessera shard\n"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are stored as they lie in memory");

void shard_require(shard_file *file, bool holds) {
    if (!holds && !file->failed) {
        file->failed = true;
        error_set(file->error, "%s: the shard is damaged; run it again", file->path);
    }
}

// NULL after a failure.
static const uint8_t *transfer_bytes(shard_file *file, const void *bytes, size_t size) {
    if (!file->reading) {
        file->failed = file->failed || !bytes_append(&file->written, bytes, size, file->error);
        return file->failed ? NULL : bytes;
    }
    shard_require(file, size <= file->unread.size);
    return file->failed ? NULL : span_take(&file->unread, size);
}

uint64_t transfer_bits(shard_file *file, uint64_t bits) {
    const uint8_t *bytes = transfer_bytes(file, &bits, sizeof bits);
    uint64_t result = 0;
    if (bytes) {
        memcpy(&result, bytes, sizeof result);
    }
    return result;
}

int transfer_integer(shard_file *file, int value, int low, int high) {
    const int64_t result = (int64_t)transfer_bits(file, (uint64_t)value);
    shard_require(file, result >= low && result <= high);
    return file->failed ? low : (int)result;
}

double transfer_real(shard_file *file, double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    bits = transfer_bits(file, bits);
    memcpy(&value, &bits, sizeof value);
    return value;
}

size_t transfer_count(shard_file *file, size_t count) {
    const uint64_t result = transfer_bits(file, count);
    shard_require(file, !file->reading || result <= file->unread.size / sizeof result);
    return file->failed ? 0 : result;
}

picture transfer_picture(shard_file *file, picture shown) {
    const size_t size = transfer_bits(file, shown.size);
    const uint8_t *bytes = transfer_bytes(file, shown.bytes, size);
    return (picture){bytes, bytes ? size : 0};
}

const char *transfer_text_or_null(shard_file *file, const char *text) {
    const picture stored =
        transfer_picture(file, (picture){(const uint8_t *)text, text ? strlen(text) + 1 : 0});
    shard_require(file, stored.size == 0 || stored.bytes[stored.size - 1] == '\0');
    return file->failed || stored.size == 0 ? NULL : (const char *)stored.bytes;
}

const char *transfer_text(shard_file *file, const char *text) {
    const char *result = transfer_text_or_null(file, text);
    shard_require(file, result != NULL);
    return result ? result : "";
}

static void transfer_header(shard_file *file) {
    char release[64];
    snprintf(release, sizeof release, "%s with pixel revision %d", TSR_VERSION, TSR_PIXEL_REVISION);
    transfer_bytes(file, SIGNATURE, strlen(SIGNATURE));
    const char *writer = transfer_text(file, release);
    if (!file->failed && strcmp(writer, release) != 0) {
        file->failed = true;
        error_set(file->error, "%s: came from Tessera %s, and this is %s", file->path, writer, release);
    }
    file->kind = transfer_integer(file, (int)file->kind, SHARD_OF_TESTS, SHARD_OF_PICTURE);
    file->part.shard_count = transfer_integer(file, file->part.shard_count, 1, INT_MAX);
    file->part.shard = transfer_integer(file, file->part.shard, 1, file->part.shard_count);
    file->part.run = transfer_bits(file, file->part.run);
}

shard_file shard_begin(const char *path, shard_kind kind, run_part part, tsr_error *error) {
    shard_file file = {path, kind, part, .error = error};
    transfer_header(&file);
    return file;
}

bool shard_save(shard_file *file) {
    transfer_bits(file, hash_bytes(0, file->written.items, file->written.count));
    const bool done =
        !file->failed && tsr_write_file(file->path, file->written.items, file->written.count, file->error);
    ARRAY_FREE(file->written);
    return done;
}

bool shard_open(arena *memory, const char *path, shard_file *file, tsr_error *error) {
    file_contents contents;
    if (!file_read(memory, path, &contents, error)) {
        return false;
    }
    if (strncmp(contents.bytes, SIGNATURE, strlen(SIGNATURE)) != 0) {
        return FAIL(error, "%s: is not a shard; 'test' and 'sweep' write those when given --shard", path);
    }
    const size_t size = contents.size - sizeof(uint64_t);
    const uint64_t hash = hash_bytes(0, contents.bytes, size);
    *file = (shard_file){path, .reading = true, .unread = {(const uint8_t *)contents.bytes, size},
                         .error = error};
    shard_require(file, memcmp(contents.bytes + size, &hash, sizeof hash) == 0);
    transfer_header(file);
    return !file->failed;
}
