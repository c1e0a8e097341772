#include "host/film/labels.h"

#include "host/base/json.h"
#include "host/base/system.h"

#include <stdio.h>
#include <string.h>

/* `name` is NULL if memory has run out. */
static bool keep_name(text_array *names, const char *name) {
    return name && ARRAY_PUSH(names, name);
}

bool film_keep_names(film *sums, const compiled_scene *built, rs_error *error) {
    const film_layout *layout = &sums->layout;
    const bool has_mattes = layout_has(layout, GROUP_object_counts);
    const size_t objects = has_mattes || layout_has(layout, GROUP_object_id) ? built->object_names.count : 0;
    const size_t materials = has_mattes || layout_has(layout, GROUP_material_id) ? built->materials.count : 0;
    bool kept = true;
    for (size_t i = 0; kept && i < objects; i++)
        kept = keep_name(&sums->object_names, arena_text(&sums->memory, built->object_names.data[i]));
    for (size_t i = 0; kept && i < materials; i++) {
        const char *name = built->materials.data[i].name;
        kept = keep_name(&sums->material_names, name && *name
                                                    ? arena_text(&sums->memory, name)
                                                    : arena_format(&sums->memory, "material %zu", i + 1));
    }
    for (size_t i = 0; layout_has(layout, GROUP_part_id) && i < built->object_names.count; i++)
        for (size_t part = 0; kept && part < scene_part_count(built, i); part++)
            kept = keep_name(&sums->part_names, scene_part_name(built, i, part, &sums->memory));
    return kept || FAIL_MEMORY(error, "the film");
}

const char *names_as_json(const text_array *names, arena *memory) {
    cJSON *table = cJSON_CreateObject();
    for (size_t i = 0; i < names->count; i++) {
        char id[24];
        snprintf(id, sizeof id, "%zu", i + 1);
        json_add_text(table, id, names->data[i]);
    }
    char *text = json_finish(table);
    const char *kept = text ? arena_text(memory, text) : NULL;
    free(text);
    return kept;
}

typedef struct label_job {
    const film *sums;
    const film_pass *pass;
    float *pixels;
} label_job;

static void copy_bits(const label_job *job, const int64_t *sums, float *pixel) {
    const int64_t *own = sums + job->sums->layout.first[job->pass->group];
    for (size_t i = 0; i < 3 && *job->pass->exr_channels[i]; i++)
        memcpy(pixel + i, &(uint32_t){(uint32_t)own[i]}, sizeof *pixel);
}

static void develop_tile(void *context, size_t index) {
    const label_job *job = context;
    const film_layout *layout = &job->sums->layout;
    const rs_rect tiles = layout->tiles, crop = layout->shape.crop;
    const uint32_t tile = layout_window_tile(layout, tiles, index);
    const rs_rect rect = layout_tile_rect(layout, tile), shown = rect_overlap(rect, crop);
    int64_t loaded[RS_TILE_SIZE * RS_TILE_SIZE * MAX_CHANNELS];
    film_load_tile(job->sums, tile, loaded, (size_t)rect.width * layout->channel_count);
    id_shares nearby[CRYPTOMATTE_KINDS] = {0};
    for (size_t y = shown.y; y < shown.y + shown.height; y++)
        for (size_t x = shown.x; x < shown.x + shown.width; x++) {
            const int64_t *sums = loaded + ((y - rect.y) * rect.width + x - rect.x) * layout->channel_count;
            float *pixel = job->pixels + ((y - crop.y) * crop.width + x - crop.x) * pass_stride(job->pass);
            if (job->pass == &film_passes[PASS_cryptomatte])
                cryptomatte_pixel(job->sums, sums, nearby, pixel);
            else
                copy_bits(job, sums, pixel);
        }
}

void develop_labels(const film *sums, const film_pass *pass, uint32_t threads, float *pixels) {
    label_job job = {.sums = sums, .pass = pass};
    job.pixels = pixels;
    parallel_for(threads, (size_t)sums->layout.tiles.width * sums->layout.tiles.height, develop_tile, &job);
}
