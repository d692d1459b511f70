#include "review/page.h"

#include "image/codec.h"
#include "review/metrics/heat_map.h"

#include <string.h>

typedef struct page {
    const char *template;
    const page_slot *slots;
    const void *subject;
} page;

static void fill_slot(FILE *out, const page_slot *slots, const char *name, size_t length,
                      const void *subject) {
    for (const page_slot *slot = slots; slot->name; slot++) {
        if (strlen(slot->name) != length || memcmp(slot->name, name, length) != 0) {
            continue;
        }
        if (slot->text) {
            fputs(slot->text, out);
        } else {
            slot->write(out, subject);
        }
    }
}

static void write_page(FILE *out, const void *subject) {
    static const page_slot shared[] = {
        {"style", .text = pages_page_css},
        {"viewer", .text = pages_viewer_html},
        {"viewer_script", .text = pages_viewer_js},
        {0},
    };
    const page *filled = subject;
    const char *rest = filled->template;
    for (const char *open = strstr(rest, "{{"); open; open = strstr(rest, "{{")) {
        const char *name = open + 2;
        const size_t length = strcspn(name, "}");
        fwrite(rest, 1, (size_t)(open - rest), out);
        fill_slot(out, shared, name, length, NULL);
        fill_slot(out, filled->slots, name, length, filled->subject);
        rest = name + length + 2;
    }
    fputs(rest, out);
}

bool page_save(const char *path, const char *template, const page_slot *slots, const void *subject,
               tsr_error *error) {
    return text_save(path, write_page, &(page){template, slots, subject}, error);
}

bool picture_make(const tsr_context *context, arena *memory, const tsr_image *image, picture *made,
                  tsr_error *error) {
    tsr_image *converted = image->type == TSR_UINT8 ? NULL : viewable_image(context, image, error);
    const tsr_image *shown = image->type == TSR_UINT8 ? image : converted;
    byte_array file = {0};
    const uint8_t *bytes = shown && image_encode(shown, ".png", &file, error)
                               ? arena_copy(memory, file.items, file.count, 1, error)
                               : NULL;
    *made = (picture){bytes, bytes ? file.count : 0};
    ARRAY_FREE(file);
    tsr_image_free(converted);
    return bytes != NULL;
}

void page_picture(FILE *out, picture shown, const char *role, const char *description) {
    if (shown.size > 0) {
        fprintf(out, "<img data-role=\"%s\" alt=\"%s\" src=\"data:image/png;base64,", role, description);
        text_base64(out, shown.bytes, shown.size);
        fputs("\">\n", out);
    }
}
