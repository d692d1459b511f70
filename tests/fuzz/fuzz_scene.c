// A scene file, then a form feed, then a --set on each line.
#include "fuzz/harness.h"

#include <string.h>

enum { MOST_OVERRIDES = 8, INPUTS_A_CONTEXT = 2000 };

static const char *const quickly[] = {"image.width=8", "image.height=8", "image.shadow_atlas=64",
                                      "ao={method: none}"};

// Built-in patterns and panoramas take long to make, so a context serves many inputs.
static tsr_context *lasting_context(void) {
    static tsr_context *context;
    static unsigned uses;
    if (uses++ % INPUTS_A_CONTEXT == 0) {
        tsr_context_free(context);
        context = fuzz_context(NULL);
    }
    return context;
}

void fuzz(file_contents input) {
    const file_contents settings = fuzz_split(&input);
    char lines[1024] = {0};
    memcpy(lines, settings.bytes, settings.size < sizeof lines ? settings.size : sizeof lines - 1);

    const char *overrides[MOST_OVERRIDES + COUNT_OF(quickly)];
    size_t count = 0;
    for (char *line = strtok(lines, "\n"); line && count < MOST_OVERRIDES; line = strtok(NULL, "\n")) {
        overrides[count++] = line;
    }
    memcpy(overrides + count, quickly, sizeof quickly);
    fuzz_write("input.yaml", input);
    fuzz_draw(lasting_context(), "input.yaml", overrides, count + COUNT_OF(quickly));
}
