// Shard files: all that one part of a golden run or a sweep found, so that the parts can be merged elsewhere.
//
// A file is a signature, a header, the values of a report or a sweep, and a hash of all that. The same
// functions write and read the values, so the two cannot disagree: each transfer_ function takes a value and
// returns it, or returns the one that it has read.
#ifndef REVIEW_SHARD_SHARD_H
#define REVIEW_SHARD_SHARD_H

#include "image/formats/formats.h"
#include "review/picture.h"
#include "review/shard/part.h"
#include "tessera/review.h"

typedef enum shard_kind { SHARD_OF_TESTS, SHARD_OF_SWEEP, SHARD_OF_PICTURE } shard_kind;

typedef struct shard_file {
    const char *path;
    shard_kind kind;
    run_part part;
    bool reading;
    byte_array written;
    byte_span unread; // texts and pictures that are read point into the file
    bool failed;      // with the reason in `error`; what is read after that is 0, empty or the least allowed
    tsr_error *error;
} shard_file;

shard_file shard_begin(const char *path, shard_kind kind, run_part part, tsr_error *error);
bool shard_save(shard_file *file);

// Reads as far as the header.
bool shard_open(arena *memory, const char *path, shard_file *file, tsr_error *error);

// Fails the file, as damaged, unless `holds`.
void shard_require(shard_file *file, bool holds);

uint64_t transfer_bits(shard_file *file, uint64_t bits);
int transfer_integer(shard_file *file, int value, int low, int high);
double transfer_real(shard_file *file, double value);
picture transfer_picture(shard_file *file, picture shown);
const char *transfer_text(shard_file *file, const char *text);
const char *transfer_text_or_null(shard_file *file, const char *text);

// Of the items that follow, and so never more than the file has room for.
size_t transfer_count(shard_file *file, size_t count);

// These read a whole run's open shards, in order, into an empty result whose memory holds the files.
bool merge_reports(shard_file *shards, size_t count, tsr_report *report, tsr_error *error);
bool merge_sweeps(shard_file *shards, size_t count, tsr_sweep *sweep, tsr_error *error);

// Writes the images into the folder.
bool merge_pictures(arena *memory, shard_file *shards, size_t count, const char *folder, tsr_merged *merged,
                    tsr_error *error);

#endif
