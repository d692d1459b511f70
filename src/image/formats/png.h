// What reading and writing PNG files share (W3C, "Portable Network Graphics Specification").
#ifndef IMAGE_FORMATS_PNG_H
#define IMAGE_FORMATS_PNG_H

// The keyword of the tEXt chunk that holds the pixel revision in decimal.
#define PNG_REVISION_KEYWORD "Tessera pixel revision"

enum {
    PNG_SIGNATURE_SIZE = 8,
    PNG_HEADER_SIZE = 13,
    PNG_CHUNK_OVERHEAD = 12, // length, name and checksum
    PNG_DEFLATE_LEVEL = 1,
};

typedef enum png_filter {
    PNG_FILTER_NONE,
    PNG_FILTER_SUB,
    PNG_FILTER_UP,
    PNG_FILTER_AVERAGE,
    PNG_FILTER_PAETH,
} png_filter;

// The header's colour type for 1 to 4 channels.
static inline int png_color_type(int channels) {
    return (channels >= 3 ? 2 : 0) | (channels % 2 == 0 ? 4 : 0);
}

#endif
