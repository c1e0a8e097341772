/* The film's entries: sums go in and come out unchanged, and become the pixels and measures that they do on
 * the reference. The film is filled with noise that spans 24 stops. */
#include "host/conformance/fixture.h"

#include "host/base/abi_array.h"
#include "host/film/layout.h"
#include "host/loader/features.h"

#include <math.h>
#include <string.h>

#define FILM "film sums size=100,70 exponent=24 "
#define UNTOUCHED 0xa5

/* Crosses the edges of tiles, and starts at none. */
static const rs_rect inner_rect = {5, 3, 90, 66};

static void fill_with_noise(fixture *set) {
    const size_t channels = set->scene.film.channels.count;
    uint64_t random = 4;
    for (int64_t *pixel = set->sums; pixel < set->sums + set->sum_count; pixel += channels) {
        const int64_t samples = pixel[SUM_SAMPLES] = next_random(&random) % 40;
        const uint32_t stops = next_random(&random) % 24;
        for (size_t i = SUM_RED; i < channels; i++)
            pixel[i] = samples * (strcmp(set->scene.channels[i].name, "transparency") == 0
                                      ? next_random(&random) >> 9
                                      : (int64_t)next_random(&random) << 10 >> stops >> (stops < 4 ? 0 : 8));
    }
}

static bool restore(fixture *set) {
    const rs_film *film = &set->scene.film;
    return FIXTURE_CALL(set, clear_film, film) &&
           FIXTURE_CALL(set, restore_film, film->window, set->sums,
                        film->width * film->channels.count * sizeof *set->sums);
}

static bool open_filled(fixture *set, trial *test, const device *which, const check *self) {
    if (!fixture_open(set, test, which, self->recipe, which == &test->target ? self->options : NULL))
        return false;
    fill_with_noise(set);
    return restore(set);
}

/* Restores a rectangle of noise into a cleared film, which must then hold that and zeros. */
static bool keeps_sums(trial *test, const check *self) {
    fixture given = {0};
    fixture held = {0};
    bool ok = open_filled(&given, test, &test->target, self) && open_filled(&held, test, &test->target, self);
    const rs_film *film = &given.scene.film;
    const size_t row = (size_t)film->width * FIXED_SUMS;
    for (size_t i = 0; ok && i < given.sum_count; i++)
        given.sums[i] *= rect_contains(inner_rect, (uint32_t)(i % row / FIXED_SUMS), (uint32_t)(i / row))
                             ? 1 - 2 * (int64_t)(i % 7 == 3)
                             : 0;
    ok =
        ok && FIXTURE_CALL(&held, clear_film, film) &&
        FIXTURE_CALL(&held, restore_film, inner_rect,
                     given.sums + inner_rect.y * row + inner_rect.x * FIXED_SUMS, row * sizeof *given.sums) &&
        fixture_read(&held) &&
        fixture_same_bits(&given, &held, "from read_film() as restore_film() was given");
    fixture_close(&given);
    fixture_close(&held);
    return ok;
}

/* Rows have room for one more pixel, which must be left alone. */
static bool convert(fixture *set, rs_conversion conversion, uint8_t **pixels) {
    conversion.row_stride = (inner_rect.width + 1) * format_bytes(conversion.format) * 4;
    conversion.pixels = *pixels = malloc(conversion.row_stride * inner_rect.height);
    if (!*pixels)
        return FAIL_MEMORY(&set->test->error, "pixels");
    memset(*pixels, UNTOUCHED, conversion.row_stride * inner_rect.height);
    return FIXTURE_CALL(set, convert_film, &conversion);
}

/* Halves and floats that are not negative are ordered as their bits are. */
static int64_t level_at(const uint8_t *pixels, uint32_t format, size_t index) {
    uint32_t level = 0;
    memcpy(&level, pixels + index * format_bytes(format), format_bytes(format));
    return level;
}

static bool converts_alike(fixture *found, fixture *expected, rs_conversion conversion) {
    const char *format_name = (const char *[]){"bytes", "shorts", "halves", "floats"}[conversion.format - 1];
    /* A float has been rounded a few times on its way. */
    const int64_t steps = conversion.format == RS_FORMAT_FLOAT ? 4 : 1;
    const size_t row = ((size_t)inner_rect.width + 1) * 4;
    uint8_t *ours = NULL;
    uint8_t *theirs = NULL;
    bool ok = convert(found, conversion, &ours) && convert(expected, conversion, &theirs);
    for (size_t i = 0; ok && i < row * inner_rect.height; i++) {
        const int64_t level = level_at(ours, conversion.format, i);
        const int64_t wanted = level_at(theirs, conversion.format, i);
        if (llabs(level - wanted) > steps)
            ok = FAIL_CHECK(
                found->test,
                "converting to %s (view %s, dither %u), expected component %zu of pixel (%zu, %zu) to "
                "be 0x%llx, as on %s, but it is 0x%llx",
                format_name, conversion.view_transform, conversion.dither, i % 4, inner_rect.x + i % row / 4,
                inner_rect.y + i / row, (long long)wanted, expected->on.label, (long long)level);
    }
    free(ours);
    free(theirs);
    return ok;
}

static bool converts_each_way(fixture *found, fixture *expected) {
    const bool has_alpha = found->scene.film.channels.count > FIXED_SUMS;
    rs_conversion conversion = {
        .size = sizeof conversion,
        .channels = {SUM_RED, SUM_RED + 1, SUM_RED + 2, has_alpha ? FIXED_SUMS : RS_NONE},
        .rect = inner_rect,
        .gain = 1.5F,
        .view_transform = "standard"};
    for (conversion.format = RS_FORMAT_HALF; conversion.format <= RS_FORMAT_FLOAT; conversion.format++)
        if (!converts_alike(found, expected, conversion))
            return false;
    static const char prefix[] = "view_transform.";
    for (uint64_t i = 0; i < expected->on.info.features.count; i++) {
        const char *feature = ABI_ELEMENT(const char *, expected->on.info.features, i);
        if (strncmp(feature, prefix, strlen(prefix)) != 0)
            continue;
        conversion.view_transform = feature + strlen(prefix);
        if (!features_check(&found->on, &(device_needs){.view_transform = conversion.view_transform},
                            &NO_ERROR))
            continue;
        for (uint32_t variant = 0; variant < 4; variant++) {
            conversion.format = variant < 2 ? RS_FORMAT_U8 : RS_FORMAT_U16;
            conversion.dither = variant % 2;
            if (!converts_alike(found, expected, conversion))
                return false;
        }
    }
    return true;
}

static bool measures_alike(fixture *found, fixture *expected) {
    if (!found->on.plugin.measure_film || !expected->on.plugin.measure_film)
        return SKIP_CHECK(found->test, "the plugin's table has no measure_film()");
    static const uint32_t tiles[] = {11, 0, 5, 3, 8};
    for (uint32_t quantity = RS_MEASURE_NOISE; quantity <= RS_MEASURE_LOG_LUMINANCE; quantity++) {
        double ours[COUNT_OF(tiles)];
        double theirs[COUNT_OF(tiles)];
        rs_measurement asked = {sizeof asked, quantity, 0.01F, ABI_ARRAY(tiles, COUNT_OF(tiles)), ours};
        if (!FIXTURE_CALL(found, measure_film, &asked))
            return false;
        asked.results = theirs;
        if (!FIXTURE_CALL(expected, measure_film, &asked))
            return false;
        for (size_t i = 0; i < COUNT_OF(tiles); i++)
            if (!(fabs(ours[i] - theirs[i]) <= 1e-4 * fabs(theirs[i])))
                return FAIL_CHECK(found->test,
                                  "expected measure %u of tile %u to be %.7g, as on %s, but it is %.7g",
                                  quantity, tiles[i], theirs[i], expected->on.label, ours[i]);
    }
    return true;
}

static bool on_both(trial *test, const check *self) {
    fixture found = {0};
    fixture expected = {0};
    const bool ok = open_filled(&found, test, &test->target, self) &&
                    open_filled(&expected, test, &test->reference, self) && self->agree(&found, &expected) &&
                    fixture_read(&found) && fixture_same_bits(&expected, &found, "in the film afterwards");
    fixture_close(&found);
    fixture_close(&expected);
    return ok;
}

/* A row of tiles fits this, and the film does not. */
#define IN_PIECES "max_allocation=150000"

const check film_checks[] = {
    {.name = "film.restore", .run = keeps_sums, .recipe = FILM ";"},
    {.name = "film.restore_in_pieces", .run = keeps_sums, .recipe = FILM ";", .options = IN_PIECES},
    {.name = "film.convert", .run = on_both, .agree = converts_each_way, .recipe = FILM ";"},
    {.name = "film.convert_alpha",
     .run = on_both,
     .agree = converts_each_way,
     .recipe = FILM "transparency;"},
    {.name = "film.convert_in_pieces",
     .run = on_both,
     .agree = converts_each_way,
     .recipe = FILM ";",
     .options = IN_PIECES},
    {.name = "film.measure", .run = on_both, .agree = measures_alike, .recipe = FILM "transparency even;"},
    {0}};
