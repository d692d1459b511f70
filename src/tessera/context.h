// Errors, and the context that owns the threads and whatever is kept between scenes.
#ifndef TESSERA_CONTEXT_H
#define TESSERA_CONTEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TSR_API __attribute__((visibility("default")))

#define TSR_VERSION "0.1.0"

// Rises when a release changes the pixels of any existing scene. Every PNG records it.
#define TSR_PIXEL_REVISION 2

enum { TSR_MAX_THREADS = 1024, TSR_DEFAULT_CACHE_BYTES = 128 << 20 };

// One line that names the file, the place and the cause.
typedef struct tsr_error {
    char message[2048];
} tsr_error;

// Later versions may add codes.
typedef enum tsr_error_code {
    TSR_ERROR_INVALID = 1, // a scene, a model, an image or a value is wrong, or cannot be used
    TSR_ERROR_ARGUMENT,    // the call is wrong: reserved words, unknown bits, an index past the end
    TSR_ERROR_READ,        // a file is missing, unreadable or outside the confining folder
    TSR_ERROR_WRITE,
    TSR_ERROR_LIMIT, // the input is past a stated limit
    TSR_ERROR_MEMORY,
    TSR_ERROR_CANCELLED,
    TSR_ERROR_WARNING, // in a strict context
} tsr_error_code;

// Of an error that a call has filled in, or a copy of the whole struct.
TSR_API tsr_error_code tsr_error_code_of(const tsr_error *error);

// Of the library that is running, which may be later than these headers.
TSR_API const char *tsr_version(void);
TSR_API int tsr_pixel_revision(void);

// Begin with tsr_default_context_options() and edit. Callbacks run on the thread that called the library.
typedef struct tsr_context_options {
    int threads;                // 0: one for each processor
    const char *isa;            // "baseline", "avx2" or "avx512"; NULL: the best that the CPU has
    bool strict;                // warnings are errors
    const char *cache_folder;   // keeps precomputed AO between runs; NULL: nothing is stored
    const char *confine_folder; // scenes, and all that they name, must be within it; NULL: anywhere
    void (*on_warning)(void *user, const char *message);
    void (*on_progress)(void *user, const char *stage, size_t done, size_t total);
    void *user;
    uint64_t cache_bytes;                // the budget of the cache in memory; 0: TSR_DEFAULT_CACHE_BYTES
    const char *const *allowed_warnings; // codes that stay warnings when strict, and then NULL
    const char *helper_folder;           // where to look first for tessera-draco and tessera-assimp
    bool keep_warnings;                  // for tsr_context_take_warning
    uint64_t reserved[12];
} tsr_context_options;

// One thread at a time may use a context; separate contexts are independent.
typedef struct tsr_context tsr_context;

TSR_API tsr_context_options tsr_default_context_options(void);

// Each warning ends with one of these in brackets: "[missing-texture]". NULL past the last.
TSR_API const char *tsr_warning_code(size_t index);

// Pixels are exact only in the default floating-point environment, which loading a library that was linked
// with -ffast-math changes. This restores it in the calling thread, from which a new context's threads take
// theirs.
TSR_API void tsr_reset_float_environment(void);

// NULL options are the default ones.
TSR_API tsr_context *tsr_context_create(const tsr_context_options *options, tsr_error *error);

// Free the context's scenes first: they share its models and textures.
TSR_API void tsr_context_free(tsr_context *context);

TSR_API int tsr_context_threads(const tsr_context *context);
TSR_API const char *tsr_context_isa(const tsr_context *context);

// For callers that can take no callback: the oldest warning that the context has kept and not yet given, or
// NULL. It lasts until the next call with the context.
TSR_API const char *tsr_context_take_warning(tsr_context *context);

// The context caches models, textures, trees, shadow maps, AO and simulations, and drops the least recently
// used when they pass its budget. What a scene is using, or the last load or render used, always stays.
// This drops whatever no scene is using, until at most `bytes` are left. Returns the bytes that are left.
TSR_API uint64_t tsr_context_trim(tsr_context *context, uint64_t bytes);

// Whether the file is a model or an image that one of the context's scenes has named. Ask before replacing
// it. Any thread may call this at any time.
TSR_API bool tsr_context_has_read(const tsr_context *context, const char *path);

// Makes the running call, and every later load or render, fail with the message "cancelled" until the context
// is resumed. Any thread may call these at any time, and so may a callback or a signal handler.
TSR_API void tsr_context_cancel(tsr_context *context);
TSR_API void tsr_context_resume(tsr_context *context);

// Replaces the file at `path` whole or not at all, and creates missing folders. It keeps its permissions.
// A device, a pipe or a descriptor, such as /dev/fd/1, is written through.
TSR_API bool tsr_write_file(const char *path, const void *bytes, size_t size, tsr_error *error);

// Fails as tsr_write_file would, as far as that can be known beforehand, and changes nothing.
TSR_API bool tsr_check_writable(const char *path, tsr_error *error);

#endif
