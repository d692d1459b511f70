// What the libFuzzer targets share. Each runs in a scratch folder that holds a copy of the seeds, so that an
// input can name them, and is confined to it.
#ifndef FUZZ_HARNESS_H
#define FUZZ_HARNESS_H

#include "base/file.h"
#include "tessera/scene.h"

// Each target defines this.
void fuzz(file_contents input);

// For a parser that takes two texts: cuts `input` short at its first form feed, and returns what followed.
file_contents fuzz_split(file_contents *input);

void fuzz_write(const char *name, file_contents contents);

// One thread, and the baseline instruction set, so that a finding repeats on any machine.
tsr_context *fuzz_context(const char *cache_folder);

// Loads the file, and if that succeeds and it is small, renders it. A failure must come with a message.
void fuzz_draw(tsr_context *context, const char *name, const char *const *overrides, size_t override_count);

// Writes a model and draws it, in a context of its own.
void fuzz_model(const char *name, file_contents contents);

#endif
