// Self-contained HTML pages, made from the templates in pages/.
#ifndef REVIEW_PAGE_H
#define REVIEW_PAGE_H

#include "base/context.h"
#include "review/text.h"
#include "tessera/image.h"

// The files of pages/, which mk/pages.mk compiles in.
extern const char pages_report_html[], pages_report_js[], pages_sweep_html[], pages_sweep_js[];
extern const char pages_page_css[], pages_viewer_html[], pages_viewer_js[];

// What stands in place of {{name}} in a template: fixed text, or else what `write` prints.
typedef struct page_slot {
    const char *name;
    const char *text;
    text_writer *write;
} page_slot;

// `slots` ends with a NULL name. {{style}}, {{viewer}} and {{viewer_script}} are always known.
bool page_save(const char *path, const char *template, const page_slot *slots, const void *subject,
               tsr_error *error);

// A PNG file in memory; empty where there is no picture.
typedef struct picture {
    const uint8_t *bytes;
    size_t size;
} picture;

// An 8-bit image keeps its pixels exactly.
bool picture_make(const tsr_context *context, arena *memory, const tsr_image *image, picture *made,
                  tsr_error *error);

// An <img> in the role that viewer.js knows it by: "reference", "image" or "heat".
void page_picture(FILE *out, picture shown, const char *role, const char *description);

#endif
