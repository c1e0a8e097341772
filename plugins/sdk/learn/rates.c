/* Decides how many rays each cell is worth. The time to equal noise is least when each estimate is taken in
 * proportion to its noise in the pixel, over the root of its cost (Rath et al. 2022). Cost is counted in
 * rays. */
#include "plugins/sdk/learn/lesson.h"

#include "kernel_src/stages/path_termination.h"

/* In scattered rays, each with the vertex at its end: a shadow ray, and one with a copy of the vertex that
 * sends it. */
#define SHADOW_RAY_COST 0.3f
#define LIGHT_SAMPLE_COST 0.6f

/* A sample's rays are scaled to this many times what the first few bounces would take without learning. As
 * those are not all, it ends up with about a quarter more, which spreads the cost of training. */
#define EFFORT 2.0
/* In the open, stratified numbers remove much of the noise, and roulette would undo that. So only the light
 * samples that bring next to nothing are skipped. */
#define OPEN_EFFORT 5.0

static float deviation(const rs_noise *noise) {
    return safe_sqrt(noise->warped_square - square(noise->mean));
}

/* The noise that more copies of a vertex would lessen. They would not help a sun, whose noise is that from
 * place to place. */
static float light_deviation(const rs_noise *noise) {
    return max_f(deviation(&noise[RS_ESTIMATE_EMITTERS]), deviation(&noise[RS_ESTIMATE_WORLD]));
}

/* Sums over all training paths, with noise relative to each path's pixel. */
typedef struct forecast {
    double plain_rays, plain_variance; /* Without learning. */
    double noise;                      /* With it, the rays go as this. */
    double skipped;
} forecast;

/* Of the light samples that a vertex takes without learning. */
static float skipped_samples(const rs_lesson *lesson, const rs_cell *cell, float importance) {
    const float emitters = 1 - min_f(importance * cell->light_rates[RS_ESTIMATE_EMITTERS], 1);
    const float world = 1 - min_f(importance * cell->light_rates[RS_ESTIMATE_WORLD], 1);
    return (lesson->uses & RS_USES_EMITTERS ? emitters : 0) +
           (lesson->uses & RS_USES_WORLD_LIGHT ? world : 0);
}

/* The skipped samples follow from the lesson's cells, and so mean nothing until those have their rates. */
static forecast make_forecast(const rs_lesson *lesson) {
    forecast sums = {0};
    /* Of the path as it would be without warps: how likely it is beside the one that was traced, and its
     * throughput. */
    float worth = 0, likelihood = 1, throughput = 1;
    for (uint32_t i = 0; i < lesson->record_count; i++) {
        const rs_record *record = &lesson->records[i];
        const uint32_t region = lesson->region_of_record[i];
        if (record->depth == 0) {
            worth = lesson->header.darkest *
                    pixel_worth(record->arrived * record->albedo * lesson->radiance[region],
                                lesson->header.darkest);
            likelihood = throughput = 1;
        }
        throughput *= record->arrived;
        const rs_noise *noise = &lesson->noise[(size_t)lesson->regions[region].cell * RS_ESTIMATES];
        const rs_noise *scatter = &noise[RS_ESTIMATE_SCATTER];
        const float importance = throughput * record->albedo * worth;
        const float survival = clamp_f(throughput * record->albedo / RS_ROULETTE_THROUGHPUT, 1e-6f, 1);
        sums.noise += likelihood * importance *
                      max_f(sqrtf(scatter->warped_square), light_deviation(noise) * sqrtf(LIGHT_SAMPLE_COST));
        sums.skipped += likelihood * survival *
                        skipped_samples(lesson, &lesson->cells[lesson->regions[region].cell],
                                        importance / lesson->header.darkest);
        sums.plain_rays += likelihood * survival;
        for (const rs_noise *each = noise; each <= scatter; each++)
            sums.plain_variance += likelihood * square(importance) *
                                   max_f(each->plain_square / survival - square(each->mean), 0);
        const float thinning =
            record->thinning[RS_ESTIMATE_SCATTER] > 0 ? record->thinning[RS_ESTIMATE_SCATTER] : 1;
        likelihood *= thinning;
        throughput /= thinning;
    }
    return sums;
}

/* Noise is in units of the darkest value. */
static rs_cell cell_of(const rs_noise *noise, float radiance, float darkest, float rate) {
    const rs_noise *emitters = &noise[RS_ESTIMATE_EMITTERS], *world = &noise[RS_ESTIMATE_WORLD];
    const rs_noise *scatter = &noise[RS_ESTIMATE_SCATTER];
    const rs_noise *main_light = world->plain_square > emitters->plain_square ? world : emitters;
    rs_cell cell = {.radiance = radiance,
                    .copy_rate = rate * darkest *
                                 max_f(deviation(scatter), light_deviation(noise) / sqrtf(LIGHT_SAMPLE_COST)),
                    .scatter_rate = rate * darkest * sqrtf(scatter->warped_square),
                    .diffuse_share = 1 / max_f(main_light->concentration, 1)};
    for (int i = 0; i < RS_LIGHT_ESTIMATES; i++) {
        cell.light_rates[i] =
            rate * darkest * sqrtf((noise[i].warped_square + noise[i].unseen_square) / SHADOW_RAY_COST);
        cell.shadow_rates[i] = rate * sqrtf(noise[i].visibility / SHADOW_RAY_COST);
    }
    /* A sun costs little to sample, and only the sample tells whether it makes a highlight. */
    cell.light_rates[RS_ESTIMATE_SUNS] = RS_FAR;
    for (int i = 0; i < RS_ESTIMATES; i++)
        cell.warped |= (uint32_t)noise[i].warped << i;
    return cell;
}

bool rs_set_rates(rs_lesson *lesson, rs_error *error) {
    lesson->cells = rs_allocate(lesson->cell_count, sizeof *lesson->cells, "learning", error);
    if (!lesson->cells)
        return false;
    const forecast sums = make_forecast(lesson);
    const float rate =
        sums.noise > 0 ? (float)((lesson->is_open ? OPEN_EFFORT : EFFORT) * sums.plain_rays / sums.noise) : 0;
    lesson->plain_variance = (float)(sums.plain_variance / max_u(lesson->path_count, 1));
    for (uint32_t region = 0; region < lesson->region_count; region++) {
        const size_t cell = lesson->regions[region].cell;
        if (cell == RS_NO_INDEX)
            continue;
        const rs_noise *noise = &lesson->noise[cell * RS_ESTIMATES];
        lesson->cells[cell] = rate > 0 && noise[RS_ESTIMATE_SCATTER].is_known
                                  ? cell_of(noise, lesson->radiance[region], lesson->header.darkest, rate)
                                  : (rs_cell){.light_rates = {RS_FAR, RS_FAR, RS_FAR},
                                              .shadow_rates = {RS_FAR, RS_FAR, RS_FAR},
                                              .diffuse_share = 1};
        if (lesson->is_open)
            lesson->cells[cell].copy_rate = lesson->cells[cell].scatter_rate = 0;
    }
    if (lesson->is_open && sums.plain_rays > 0)
        lesson->spared_samples = (float)(make_forecast(lesson).skipped / sums.plain_rays);
    return true;
}
