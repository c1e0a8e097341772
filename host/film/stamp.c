#include "host/film/stamp.h"

#include "host/film/film_file.h"
#include "host/image/written.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>

#define UNFINISHED IMAGE_MARK ": unfinished"
#define FINISHED_STILL IMAGE_MARK ": finished"

/* Every writer puts the stamp before anything that can be long. */
#define SEARCHED_BYTES 4096

static uint64_t digest(const film *sums) {
    const film_shape *shape = &sums->layout.shape;
    char text[256];
    snprintf(text, sizeof text, "%u %u %u %u %u %u %u %u/%u %a", shape->width, shape->height, shape->crop.x,
             shape->crop.y, shape->crop.width, shape->crop.height, shape->groups, sums->share.number,
             sums->share.count, sums->noise_threshold);
    uint64_t hash = XXH3_64bits(text, strlen(text));
    for (size_t i = 0; i < sums->fingerprint.count; i++)
        hash = XXH3_64bits_withSeed(&sums->fingerprint.data[i].hash, sizeof(uint64_t), hash);
    for (size_t i = 0; i < sums->look_settings.count; i++)
        hash = XXH3_64bits_withSeed(sums->look_settings.data[i], strlen(sums->look_settings.data[i]), hash);
    return hash;
}

static stamp frame_stamp(const film *sums, uint32_t samples) {
    stamp made;
    snprintf(made.text, sizeof made.text,
             IMAGE_MARK ": frame %" PRIu32 " %016" PRIx64 ", %" PRIu32 " samples", sums->frame, digest(sums),
             samples);
    return made;
}

stamp stamp_of(const film *sums) {
    return !sums->finished ? (stamp){UNFINISHED}
           : sums->frame   ? frame_stamp(sums, sums->samples_done)
                           : (stamp){FINISHED_STILL};
}

static bool holds(const input_file *file, const char *text, size_t length) {
    return memmem(file->data, MIN(file->size, SEARCHED_BYTES), text, length) != NULL;
}

static bool is_ours(const input_file *file) {
    return file_starts_with(file, FILM_MAGIC) || image_is_ours(file);
}

static bool is_whole(const input_file *file) {
    return file_starts_with(file, FILM_MAGIC) ? film_file_is_whole(file) : image_is_whole(file);
}

static bool is_finished(const input_file *file) {
    return !holds(file, UNFINISHED, strlen(UNFINISHED)) && is_whole(file);
}

static bool is_unfinished(const input_file *file) {
    return is_ours(file) && (holds(file, UNFINISHED, strlen(UNFINISHED)) || !is_whole(file));
}

static bool inspect(const char *path, bool (*test)(const input_file *file)) {
    input_file file;
    const bool passes = file_peek(path, &file) && test(&file);
    file_close(&file);
    return passes;
}

bool stamp_is_ours(const char *path) {
    return inspect(path, is_ours);
}

bool stamp_is_finished(const char *path) {
    return inspect(path, is_finished);
}

bool stamp_is_unfinished(const char *path) {
    return inspect(path, is_unfinished);
}

bool stamp_matches(const char *path, const film *sums, bool any_samples) {
    const stamp wanted = frame_stamp(sums, sums->samples_wanted);
    input_file file;
    const bool matches = file_peek(path, &file) &&
                         holds(&file, wanted.text, strcspn(wanted.text, any_samples ? "," : "")) &&
                         is_whole(&file);
    file_close(&file);
    return matches;
}
