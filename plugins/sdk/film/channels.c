/* Finds the groups of channels that the kernels know among those of a film, and checks their exponents. */
#include "plugins/sdk/film/film.h"

#include "kernel_src/film/pixel.h"
#include "plugins/sdk/base/sized.h"

typedef enum scale_kind {
    SCALE_COUNT,
    SCALE_BITS,
    SCALE_MORE,
    SCALE_LIGHT,
    SCALE_UNIT,
    SCALE_DEPTH,
    SCALE_KINDS
} scale_kind;

typedef struct channel_group {
    const char *names[3]; /* Empty past its last channel. */
    scale_kind scale;
    size_t field; /* Of rs_film_view; 0 for the channels that every film starts with. */
} channel_group;

#define GROUP(field, bit, scale, first, second, third) \
    {{first, second, third}, SCALE_##scale, offsetof(rs_film_view, field)},
static const channel_group groups[] = {{{"samples", "", ""}, SCALE_COUNT, 0},
                                       {{"red", "", ""}, SCALE_LIGHT, 0},
                                       {{"green", "", ""}, SCALE_LIGHT, 0},
                                       {{"blue", "", ""}, SCALE_LIGHT, 0},
                                       RS_FILM_GROUPS(GROUP)};

static uint32_t member_count(const channel_group *group) {
    return *group->names[2] ? 3 : *group->names[1] ? 2 : 1;
}

void rs_film_list_features(void (*add)(const char *stem, const char *separator, const char *ending)) {
    for (size_t i = 0; i < RS_COUNT(groups); i++)
        for (uint32_t member = 0; member < member_count(&groups[i]); member++)
            add("film", ".", groups[i].names[member]);
}

static bool starts_at(const channel_group *group, rs_array channels, uint32_t first) {
    for (uint32_t member = 0; member < member_count(group); member++)
        if (first + member >= channels.count ||
            strcmp(RS_ELEMENT(rs_film_channel, channels, first + member)->name, group->names[member]) != 0)
            return false;
    return true;
}

/* The group that starts at `first`, if it may stand there and has not come before. */
static const channel_group *claim_group(rs_array channels, uint32_t first, rs_film_view *view) {
    if (first < RS_FIXED_CHANNELS)
        return starts_at(&groups[first], channels, first) ? &groups[first] : NULL;
    for (const channel_group *group = groups; group < groups + RS_COUNT(groups); group++) {
        uint8_t *place = (uint8_t *)view + group->field;
        if (group->field && !*place && starts_at(group, channels, first)) {
            *place = (uint8_t)first;
            return group;
        }
    }
    return NULL;
}

/* A row that holds more of the one before it lies right after that, or both are absent. */
static bool rows_are_joined(const rs_film_view *view) {
    const uint8_t *places = (const uint8_t *)view;
    for (size_t i = 1; i < RS_COUNT(groups); i++) {
        const uint32_t before = places[groups[i - 1].field];
        if (groups[i].scale == SCALE_MORE && places[groups[i].field] != (before ? before + 3 : 0))
            return false;
    }
    return true;
}

bool rs_film_read_channels(rs_array channels, rs_device_film *film, rs_error *error) {
    if (channels.count < RS_FIXED_CHANNELS)
        return rs_fail(error, RS_ERROR_INPUT, "a film needs the channels samples, red, green and blue");
    int32_t exponents[SCALE_KINDS] = {0};
    bool known[SCALE_KINDS] = {[SCALE_COUNT] = true, [SCALE_BITS] = true, [SCALE_MORE] = true};
    for (uint32_t i = 0; i < channels.count;) {
        const channel_group *group = claim_group(channels, i, &film->view);
        if (!group)
            return rs_fail(error, RS_ERROR_UNSUPPORTED, "this device cannot put '%s' in channel %u",
                           RS_ELEMENT(rs_film_channel, channels, i)->name, i);
        for (const uint32_t end = i + member_count(group); i < end; i++) {
            const rs_film_channel *channel = RS_ELEMENT(rs_film_channel, channels, i);
            if (channel->exponent < -100 || channel->exponent > 100 ||
                (known[group->scale] && channel->exponent != exponents[group->scale]))
                return rs_fail(error, RS_ERROR_INPUT, "the film's channel '%s' has a wrong exponent",
                               channel->name);
            film->exponents[i] = exponents[group->scale] = channel->exponent;
            known[group->scale] = true;
        }
    }
    if (!rows_are_joined(&film->view))
        return rs_fail(error, RS_ERROR_INPUT, "the channels that count ids must all come together, in order");
    film->view.channels = (uint32_t)channels.count;
    film->view.radiance_scale = ldexpf(1, exponents[SCALE_LIGHT]);
    film->view.unit_scale = ldexpf(1, exponents[SCALE_UNIT]);
    film->view.depth_scale = ldexpf(1, exponents[SCALE_DEPTH]);
    return true;
}
