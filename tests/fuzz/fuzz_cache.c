// The AO cache's entry for cached.yaml, which `make fuzz` leaves in the folder "cache". Each input is given a
// right checksum, as a forged entry would have.
#include "fuzz/harness.h"
#include "support/cache_entry.h"

#include <glob.h>

static void replace_entry(const char *path, file_contents input) {
    char *bytes = malloc(input.size);
    if (bytes) {
        memcpy(bytes, input.bytes, input.size);
        cache_entry_seal(path, bytes, input.size);
        fuzz_write(path, (file_contents){bytes, input.size});
    }
    free(bytes);
}

void fuzz(file_contents input) {
    glob_t entries;
    if (glob("cache/*.ao", 0, NULL, &entries) != 0) {
        abort();
    }
    if (input.size >= sizeof(uint64_t)) {
        replace_entry(entries.gl_pathv[0], input);
        tsr_context *context = fuzz_context("cache");
        fuzz_draw(context, "cached.yaml", NULL, 0);
        tsr_context_free(context);
    }
    globfree(&entries);
}
