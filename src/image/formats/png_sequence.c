// Animated PNG files (W3C, "Portable Network Graphics Specification", third edition), and streams of PNGs.
// A frame after the first holds only the rectangle that has changed, encoded as a PNG of its own whose data
// chunks are then renamed.
#include "image/formats/formats.h"
#include "image/formats/png.h"
#include "tessera/sequence.h"

#include <errno.h>
#include <math.h>

enum { FRAME_CONTROL_SIZE = 26 };

typedef struct frame_area {
    int x, y, width, height;
} frame_area;

struct tsr_apng {
    byte_array file;  // all but the count of frames and the end
    tsr_image *shown; // the last frame
    uint32_t frame_count;
    uint32_t chunk_count;                        // fcTL and fdAT chunks share one numbering
    uint32_t delay_numerator, delay_denominator; // seconds a frame; each fits 16 bits
};

// The closest of all fractions, and of equal ones the simplest.
static void choose_delay(double fps, tsr_apng *animation) {
    double least = (double)INFINITY;
    for (uint32_t seconds = 1; seconds <= UINT16_MAX; seconds++) {
        const double frames = rint(fps * seconds);
        const double miss = fabs(frames / seconds - fps);
        if (frames >= 1 && frames <= UINT16_MAX && miss < least) {
            least = miss;
            animation->delay_numerator = seconds;
            animation->delay_denominator = (uint32_t)frames;
        }
    }
}

tsr_apng *tsr_apng_create(double fps, tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    if (!(fps >= 1.0 / UINT16_MAX && fps <= UINT16_MAX)) {
        error_set(error, "an animated PNG cannot play at %g frames a second", fps);
        return NULL;
    }
    tsr_apng *animation = calloc(1, sizeof *animation);
    if (!animation) {
        error_set(error, "out of memory");
        return NULL;
    }
    choose_delay(fps, animation);
    return animation;
}

void tsr_apng_free(tsr_apng *animation) {
    if (animation) {
        ARRAY_FREE(animation->file);
        tsr_image_free(animation->shown);
        free(animation);
    }
}

// A frame cannot be empty, so without a change this is one pixel.
static frame_area changed_area(const tsr_image *before, const tsr_image *after) {
    const size_t size = image_row_size(after);
    size_t left = size;
    size_t right = 0;
    int top = -1;
    int bottom = 0;
    for (int y = 0; y < after->height; y++) {
        const uint8_t *old = image_row(before, y);
        const uint8_t *row = image_row(after, y);
        if (memcmp(old, row, size) == 0) {
            continue;
        }
        top = top < 0 ? y : top;
        bottom = y;
        for (size_t at = 0; at < left; at++) {
            left = old[at] != row[at] ? at : left;
        }
        for (size_t at = size - 1; at > right; at--) {
            right = old[at] != row[at] ? at : right;
        }
    }
    const int x = (int)(left / image_pixel_size(after));
    return top < 0 ? (frame_area){0, 0, 1, 1}
                   : (frame_area){x, top, (int)(right / image_pixel_size(after)) - x + 1, bottom - top + 1};
}

// The last two bytes stay 0: the frame replaces what it covers, alpha too, and is left in place.
static bool insert_frame_control(tsr_apng *animation, size_t place, frame_area area, tsr_error *error) {
    const uint32_t fields[(FRAME_CONTROL_SIZE + 3) / 4] = {
        htonl(animation->chunk_count++),
        htonl((uint32_t)area.width),
        htonl((uint32_t)area.height),
        htonl((uint32_t)area.x),
        htonl((uint32_t)area.y),
        htonl(animation->delay_numerator << 16 | animation->delay_denominator),
    };
    return png_insert_chunk(&animation->file, place, "fcTL", fields, FRAME_CONTROL_SIZE, error);
}

// The first frame is also the still picture that other programs show. ffmpeg allows no chunk between a
// frame's control and its data.
static bool add_first(tsr_apng *animation, const tsr_image *frame, tsr_error *error) {
    animation->shown = tsr_image_create(frame->width, frame->height, frame->channels, frame->type, error);
    if (!animation->shown || !image_encode(frame, ".png", &animation->file, error)) {
        return false;
    }
    animation->file.count -= PNG_CHUNK_OVERHEAD; // IEND
    size_t data = PNG_AFTER_HEADER;
    while (memcmp(animation->file.items + data + 4, "IDAT", 4) != 0) {
        data += png_number_at(animation->file.items + data) + PNG_CHUNK_OVERHEAD;
    }
    return insert_frame_control(animation, data, (frame_area){0, 0, frame->width, frame->height}, error);
}

// An fdAT chunk is an IDAT chunk with a number before its data, which here takes the place of the old name.
static bool append_frame_data(tsr_apng *animation, byte_array png, tsr_error *error) {
    for (size_t at = PNG_AFTER_HEADER; at < png.count;) {
        const size_t size = png_number_at(png.items + at);
        uint8_t *name = png.items + at + 4;
        at += size + PNG_CHUNK_OVERHEAD;
        if (memcmp(name, "IDAT", 4) == 0) {
            memcpy(name, &(uint32_t){htonl(animation->chunk_count++)}, 4);
            if (!png_insert_chunk(&animation->file, animation->file.count, "fdAT", name, size + 4, error)) {
                return false;
            }
        }
    }
    return true;
}

static bool add_later(tsr_apng *animation, const tsr_image *frame, tsr_error *error) {
    const tsr_image *shown = animation->shown;
    if (frame->width != shown->width || frame->height != shown->height ||
        frame->channels != shown->channels || frame->type != shown->type) {
        return FAIL(error, "the frames of an animated PNG must all have the same size and channels");
    }
    const frame_area area = changed_area(shown, frame);
    tsr_image *part = tsr_image_create(area.width, area.height, frame->channels, frame->type, error);
    for (int y = 0; part && y < area.height; y++) {
        memcpy(image_row(part, y),
               (const char *)image_row(frame, area.y + y) + area.x * image_pixel_size(frame),
               image_row_size(part));
    }
    byte_array png = {0};
    const bool done = part && png_encode(NULL, part, &png, error) &&
                      insert_frame_control(animation, animation->file.count, area, error) &&
                      append_frame_data(animation, png, error);
    ARRAY_FREE(png);
    tsr_image_free(part);
    return done;
}

bool tsr_apng_add(tsr_apng *animation, const tsr_image *frame, tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    if (!(animation->shown ? add_later : add_first)(animation, frame, error)) {
        return false;
    }
    memcpy(animation->shown->pixels, frame->pixels, image_pixel_count(frame) * image_pixel_size(frame));
    animation->frame_count++;
    return animation->file.count <= (size_t)TSR_MAX_APNG_MIB << 20 ||
           FAIL(error, "the animated PNG has passed the limit of %d MiB; write the frames as separate files",
                TSR_MAX_APNG_MIB);
}

bool tsr_apng_write(tsr_apng *animation, const char *path, tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    if (animation->frame_count == 0) {
        return FAIL(error, "%s: an animated PNG needs at least one frame", path);
    }
    byte_array *file = &animation->file;
    const size_t size = file->count;
    const uint32_t control[] = {htonl(animation->frame_count), 0}; // 0 plays: for ever
    if (!png_insert_chunk(file, PNG_AFTER_HEADER, "acTL", control, sizeof control, error)) {
        return false;
    }
    const bool done = png_insert_chunk(file, file->count, "IEND", "", 0, error) &&
                      tsr_write_file(path, file->items, file->count, error);
    // Both chunks go again, so that more frames can follow.
    uint8_t *rest = file->items + PNG_AFTER_HEADER;
    memmove(rest, rest + PNG_CHUNK_OVERHEAD + sizeof control, size - PNG_AFTER_HEADER);
    file->count = size;
    return done;
}

bool tsr_stream_png(const tsr_image *frame, FILE *stream, tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    byte_array png = {0};
    const bool done = image_encode(frame, ".png", &png, error) &&
                      ((fwrite(png.items, 1, png.count, stream) == png.count && fflush(stream) == 0) ||
                       FAIL_AS(TSR_ERROR_WRITE, error, "cannot write the frame: %s", strerror(errno)));
    ARRAY_FREE(png);
    return done;
}
