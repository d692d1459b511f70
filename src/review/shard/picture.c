// Shards of one path-traced picture. Each holds its own bands of rows of every image that the picture goes
// to.
#include "base/file.h"
#include "image/image.h"
#include "render/frame.h"
#include "review/folder.h"
#include "review/shard/shard.h"

typedef struct image_header {
    const char *name;
    int width, height, channels;
    tsr_channel_type type;
} image_header;

static image_header transfer_image_header(shard_file *file, image_header header) {
    header.name = transfer_text(file, header.name);
    shard_require(file, header.name[0] && !strchr(header.name, '/'));
    header.width = transfer_integer(file, header.width, 1, TSR_MAX_IMAGE_SIDE);
    header.height = transfer_integer(file, header.height, 1, TSR_MAX_IMAGE_SIDE);
    header.channels = transfer_integer(file, header.channels, 1, 4);
    header.type = (tsr_channel_type)transfer_integer(file, (int)header.type, TSR_UINT8, TSR_FLOAT);
    return header;
}

// `top` is the image's first row in the whole picture.
static void transfer_rows(shard_file *file, const tsr_image *image, int top) {
    top = transfer_integer(file, top, 0, TSR_MAX_IMAGE_SIDE);
    for (int y = 0; y < image->height; y++) {
        if (part_takes(file->part, (size_t)(top + y) / TSR_SHARD_ROWS)) {
            const picture row = transfer_picture(file, (picture){image_row(image, y), image_row_size(image)});
            shard_require(file, row.size == image_row_size(image));
            if (file->reading && !file->failed) {
                memcpy(image_row(image, y), row.bytes, row.size);
            }
        }
    }
}

bool tsr_frame_write_shard(const tsr_frame *frame, const tsr_named_image *images, size_t count,
                           const char *path, tsr_error *error) {
    ERROR_MAY_BE_NULL(error);
    const frame_shard *taken = frame_shard_of(frame);
    if (taken->count == 0) {
        return FAIL(error, "%s: the frame was not rendered as a shard", path);
    }
    run_part part = {taken->number, taken->count, taken->fingerprint};
    for (size_t i = 0; i < count; i++) {
        part.run = hash_text(hash_pair(part.run, images[i].image->type), path_file_name(images[i].name));
    }
    shard_file file = shard_begin(path, SHARD_OF_PICTURE, part, error);
    transfer_count(&file, count);
    for (size_t i = 0; i < count; i++) {
        const tsr_image *image = images[i].image;
        transfer_image_header(&file, (image_header){path_file_name(images[i].name), image->width,
                                                    image->height, image->channels, image->type});
        transfer_rows(&file, image, taken->top);
    }
    return shard_save(&file);
}

static bool merge_image(arena *memory, shard_file *shards, size_t count, const char *folder,
                        tsr_error *error) {
    const image_header first = transfer_image_header(shards, (image_header){0});
    tsr_image *image = shards->failed
                           ? NULL
                           : tsr_image_create(first.width, first.height, first.channels, first.type, error);
    bool done = image != NULL;
    for (size_t i = 0; done && i < count; i++) {
        shard_require(&shards[i],
                      i == 0 || strcmp(transfer_image_header(&shards[i], first).name, first.name) == 0);
        transfer_rows(&shards[i], image, 0);
        done = !shards[i].failed;
    }
    if (done) {
        image->pixel_revision = TSR_PIXEL_REVISION;
        const char *path = path_join(memory, folder, first.name, error);
        done = path && tsr_image_write(image, path, error);
    }
    tsr_image_free(image);
    return done;
}

bool merge_pictures(arena *memory, shard_file *shards, size_t count, const char *folder, tsr_merged *merged,
                    tsr_error *error) {
    if (!folder) {
        return FAIL(error, "%s: the shards of a picture need a folder to be merged into", shards->path);
    }
    merged->image_count = transfer_count(shards, 0);
    bool done = !shards->failed;
    for (size_t i = 1; done && i < count; i++) {
        shard_require(&shards[i], transfer_count(&shards[i], 0) == merged->image_count);
        done = !shards[i].failed;
    }
    for (size_t i = 0; done && i < merged->image_count; i++) {
        done = merge_image(memory, shards, count, folder, error);
    }
    return done;
}
