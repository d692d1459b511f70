// Self-contained HTML pages, made from the templates in pages/.
#ifndef REVIEW_PAGE_H
#define REVIEW_PAGE_H

#include "review/metrics/heat_map.h"
#include "review/picture.h"
#include "review/text.h"

// The files of pages/, which mk/pages.mk compiles in.
extern const char pages_report_html[], pages_report_js[], pages_sweep_html[], pages_sweep_js[],
    pages_plot_js[];
extern const char pages_page_css[], pages_viewer_html[], pages_viewer_js[];
extern const char pages_address_js[], pages_values_js[], pages_gestures_js[];

// What stands in place of {{name}} in a template: fixed text, or else what `write` prints.
typedef struct page_slot {
    const char *name;
    const char *text;
    text_writer *write;
} page_slot;

// `slots` ends with a NULL name. The files that both pages use, such as {{page.css}}, are always known.
bool page_save(const char *path, const char *template, const page_slot *slots, const void *subject,
               tsr_error *error);

// An <img> in the role that viewer.js knows it by: "reference", "image" or "heat". `values` may be empty.
void page_picture(FILE *out, picture shown, picture values, const char *role, const char *caption);

// For the heat map beside it.
void page_legend(FILE *out, const char *title, heat_scale scale);

#endif
