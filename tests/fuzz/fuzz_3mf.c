// 3MF files: whole archives, or else the text of their parts, since no change would get past a checksum.
#include "fuzz/harness.h"

#include <string.h>
#include <zip.h>

static void add_part(zip_t *archive, const char *name, zip_source_t *source) {
    const zip_int64_t index = zip_file_add(archive, name, source, 0);
    if (index < 0) {
        zip_source_free(source);
    } else {
        zip_set_file_compression(archive, (zip_uint64_t)index, ZIP_CM_STORE, 0);
    }
}

void fuzz(file_contents input) {
    static const char *const NAMES[] = {"3D/3dmodel.model", "3D/other.model",
                                        "Metadata/model_settings.config"};
    if (input.size >= 2 && memcmp(input.bytes, "PK", 2) == 0) {
        fuzz_model("input.3mf", input);
        return;
    }
    zip_t *archive = zip_open("input.3mf", ZIP_CREATE | ZIP_TRUNCATE, NULL);
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        const file_contents rest = fuzz_split(&input);
        add_part(archive, NAMES[i], zip_source_buffer(archive, input.bytes, input.size, 0));
        input = rest;
    }
    add_part(archive, "3D/tile.png", zip_source_file(archive, "tile.png", 0, -1));
    zip_close(archive);
    tsr_context *context = fuzz_context(NULL);
    fuzz_draw(context, "input.3mf", NULL, 0);
    tsr_context_free(context);
}
