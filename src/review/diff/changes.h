// What differs between two scenes, in words: their bounds, counts and materials.
#ifndef REVIEW_DIFF_CHANGES_H
#define REVIEW_DIFF_CHANGES_H

#include "base/arena.h"
#include "base/array.h"
#include "tessera/review.h"

// The texts are in `memory`; free `notes` with ARRAY_FREE.
typedef struct note_list {
    arena *memory;
    ARRAY(tsr_note) notes;
    tsr_error *error;
} note_list;

// changes.c

bool notes_add(note_list *list, tsr_note_kind kind, const char *format, ...) PRINTF_LIKE(3);

// These add a note for each thing that differs.
bool notes_compare_counts(note_list *list, const char *name, uint64_t before, uint64_t after);
bool notes_compare_scenes(note_list *list, const tsr_scene *before, const tsr_scene *after);

// Two numbers or two vectors, "A -> B", with the fewest digits that tell them apart.
typedef struct change_text {
    char text[192];
} change_text;

change_text describe_change(const double *before, const double *after, int count);

// materials.c

// Materials are matched by name; those that share one, or have none, in the order of their first use.
bool notes_compare_materials(note_list *list, const tsr_scene *before, const tsr_scene *after);

#endif
