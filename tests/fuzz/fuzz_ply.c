// PLY files, in text and in binary.
#include "fuzz/harness.h"

void fuzz(file_contents input) {
    fuzz_model("input.ply", input);
}
