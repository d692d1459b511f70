// The bytes of a meshopt stream between its header and its tail.
#ifndef LOAD_FORMATS_MESHOPT_STREAM_H
#define LOAD_FORMATS_MESHOPT_STREAM_H

#include "base/file.h"

// Past the end it gives zeros, which stream_is_spent then finds out.
typedef struct byte_stream {
    const uint8_t *bytes;
    size_t position, end;
} byte_stream;

// The file must hold both its head and its tail.
static inline byte_stream stream_between(file_contents encoded, size_t head, size_t tail) {
    return (byte_stream){(const uint8_t *)encoded.bytes, head, encoded.size - tail};
}

static inline uint8_t stream_byte(byte_stream *stream) {
    const size_t position = stream->position++;
    return position < stream->end ? stream->bytes[position] : 0;
}

static inline bool stream_is_overrun(const byte_stream *stream) {
    return stream->position > stream->end;
}

// A sound stream is read exactly to its end.
static inline bool stream_is_spent(const byte_stream *stream) {
    return stream->position == stream->end;
}

static inline uint32_t decode_zigzag(uint32_t value) {
    return value >> 1 ^ (0 - (value & 1));
}

#endif
