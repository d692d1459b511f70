#include "review/page.h"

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
        {"page.css", .text = pages_page_css},
        {"viewer.html", .text = pages_viewer_html},
        {"viewer.js", .text = pages_viewer_js},
        {"address.js", .text = pages_address_js},
        {"values.js", .text = pages_values_js},
        {"gestures.js", .text = pages_gestures_js},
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

void page_picture(FILE *out, picture shown, picture values, const char *role, const char *caption) {
    if (shown.size == 0) {
        return;
    }
    fprintf(out, "<img data-role=\"%s\" alt=\"%s\" src=\"data:image/png;base64,", role, caption);
    text_base64(out, shown.bytes, shown.size);
    if (values.size > 0) {
        fputs("\" data-values=\"", out);
        text_base64(out, values.bytes, values.size);
    }
    fputs("\">\n", out);
}

void page_legend(FILE *out, const char *title, heat_scale scale) {
    enum { STEPS = 12 };
    const heat_labels labels = heat_scale_labels(scale);
    fprintf(out, "<span class=\"legend\">%s %s<span class=\"ramp\" style=\"background: linear-gradient(90deg",
            title, labels.low);
    for (int step = 0; step <= STEPS; step++) {
        uint8_t rgb[3];
        heat_color(scale.kind, (float)step / STEPS, rgb);
        fprintf(out, ", #%02x%02x%02x", rgb[0], rgb[1], rgb[2]);
    }
    fprintf(out, ")\"></span>%s</span>\n", labels.high);
}
