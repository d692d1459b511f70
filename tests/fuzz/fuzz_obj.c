// An OBJ file, then a form feed, then its MTL file.
#include "fuzz/harness.h"

void fuzz(file_contents input) {
    fuzz_write("house.mtl", fuzz_split(&input));
    fuzz_model("input.obj", input);
}
