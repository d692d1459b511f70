// Image files of every format.
#include "fuzz/harness.h"
#include "image/codec.h"
#include "image/formats/png.h"

#include <arpa/inet.h>
#include <libdeflate.h>
#include <string.h>

// Otherwise no change to a PNG would get past its checksums.
static void mend_chunks(char *png, size_t size) {
    uint32_t word;
    for (size_t at = PNG_SIGNATURE_SIZE; at + 3 * sizeof word <= size;) {
        memcpy(&word, png + at, sizeof word);
        const size_t covered = sizeof word + ntohl(word);
        const size_t checksum_at = at + sizeof word + covered;
        at = checksum_at + sizeof word;
        if (at <= size) {
            word = htonl(libdeflate_crc32(0, png + checksum_at - covered, covered));
            memcpy(png + checksum_at, &word, sizeof word);
        }
    }
}

void fuzz(file_contents input) {
    char *bytes = malloc(input.size); // of the exact size, so that any read past the end is seen
    if (!bytes) {
        return;
    }
    memcpy(bytes, input.bytes, input.size);
    if (input.size > 0 && bytes[0] == '\x89') {
        mend_chunks(bytes, input.size);
    }
    tsr_error error;
    tsr_image *image = image_decode(bytes, input.size, &error);
    if (image) {
        tsr_image_hash(image);
    }
    tsr_image_free(image);
    free(bytes);
}
