// Declares a function of host.js as host_NAME.
#ifndef NPM_HOST_H
#define NPM_HOST_H

#include <emscripten.h>

// It returns a negated errno value if it fails.
#define HOST(name, ...)                                                                                      \
    EM_JS(int, host_##name, (__VA_ARGS__),                                                                   \
          { return require("./host.js").call(#name, wasmMemory, arguments); })

#endif
