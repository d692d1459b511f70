// Telling a model's format: by its first bytes where they are a signature, and otherwise by its name.
#ifndef LOAD_FORMATS_CHOOSE_READER_H
#define LOAD_FORMATS_CHOOSE_READER_H

#include "load/formats/draft.h"

typedef bool model_reader(model_draft *draft);

// `head` is the start of the file, or as much of it as there is.
model_reader *choose_reader(const char *path, file_contents head);

enum { CHOOSE_READER_HEAD_SIZE = 32 };

#endif
