// OFF files.
#include "fuzz/harness.h"

void fuzz(file_contents input) {
    fuzz_model("input.off", input);
}
