#include "host/film/stamp.h"

#include "host/base/path.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>

#define UNFINISHED "raysplit: unfinished"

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
    snprintf(made.text, sizeof made.text, "raysplit: frame %" PRIu32 " %016" PRIx64 ", %" PRIu32 " samples",
             sums->frame, digest(sums), samples);
    return made;
}

stamp stamp_of(const film *sums) {
    return !sums->finished ? (stamp){UNFINISHED}
           : sums->frame   ? frame_stamp(sums, sums->samples_done)
                           : (stamp){""};
}

/* Gives 0 unless the path is a file that can be read. */
static size_t read_start(const char *path, char bytes[SEARCHED_BYTES]) {
    FILE *stream = path_is_file(path) ? fopen(path, "rbe") : NULL;
    if (!stream)
        return 0;
    const size_t size = fread(bytes, 1, SEARCHED_BYTES, stream);
    fclose(stream);
    return size;
}

bool stamp_is_finished(const char *path) {
    char bytes[SEARCHED_BYTES];
    const size_t size = read_start(path, bytes);
    return size > 0 && !memmem(bytes, size, UNFINISHED, strlen(UNFINISHED));
}

bool stamp_matches(const char *path, const film *sums, bool any_samples) {
    const stamp wanted = frame_stamp(sums, sums->samples_wanted);
    char bytes[SEARCHED_BYTES];
    const size_t size = read_start(path, bytes);
    return memmem(bytes, size, wanted.text, strcspn(wanted.text, any_samples ? "," : "")) != NULL;
}
