// How a folder spells a name that a model has in another letter case.
#ifndef LOAD_FORMATS_SPELLING_H
#define LOAD_FORMATS_SPELLING_H

#include "base/context.h"

// Respells `name` in place. Of several spellings, the first in byte order wins. A folder is read once, until
// it changes.
bool spelling_correct(tsr_context *context, const char *folder, char *name);

#endif
