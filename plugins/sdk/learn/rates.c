/* Decides how many rays each cell is worth. The time to equal noise is least when each estimate is taken in
 * proportion to its noise in the pixel, over the root of its cost (Rath et al. 2022). Cost is counted in
 * rays. */
#include "plugins/sdk/learn/lesson.h"
#include <stdio.h>

/* The rates are scaled so that a sample traces about this many scattered rays. */
#define RAYS_PER_SAMPLE 3.0f
/* In scattered rays, each with the vertex at its end. */
#define SHADOW_RAY_COST 0.3f
#define LIGHT_SAMPLE_COST 0.6f

static const rs_noise *noise_of_record(const rs_lesson *lesson, uint32_t record) {
    return &lesson->noise[(size_t)lesson->regions[lesson->region_of_record[record]].cell * RS_ESTIMATES];
}

static float deviation(const rs_noise *noise) {
    return safe_sqrt(noise->warped_square - square(noise->mean));
}

/* The sum, along an average path, of the scattered rays' noise over the pixel's value. */
static double path_noise(rs_lesson *lesson) {
    __attribute__((unused)) double sum = 0, plain = 0, plain_rays = 0, light = 0, means = 0;
    float weight = 0, squared = 0, thin = 1, throughput = 1;
    for (uint32_t i = 0; i < lesson->record_count; i++) {
        const rs_record *record = &lesson->records[i];
        if (record->depth == 0) {
            const float value =
                record->arrived * record->albedo * lesson->radiance[lesson->region_of_record[i]];
            weight = 1 / sqrtf(1 + min_f(square(value / lesson->header.darkest), 1e12f));
            thin = throughput = 1;
        }
        weight *= record->arrived;
        throughput *= record->arrived;
        const rs_noise *noise = noise_of_record(lesson, i);
        sum += weight * record->albedo * sqrtf(noise[RS_ESTIMATE_SCATTER].warped_square);
        means += weight * record->albedo * noise[RS_ESTIMATE_SCATTER].mean;
        light += weight * record->albedo * (deviation(noise) + deviation(noise + 2));
        const float survival = min_f(throughput / thin / 0.33f, 1);
        plain_rays += thin * survival;
        squared = square(weight * record->albedo) / thin / max_f(survival, 1e-3f);
        for (int e = 0; e < RS_ESTIMATES; e++)
            plain += squared * max_f(noise[e].plain_square - square(noise[e].mean), 0);
        thin *= record->thinning[RS_ESTIMATE_SCATTER] > 0 ? record->thinning[RS_ESTIMATE_SCATTER] : 1;
    }
    const double n = max_u(lesson->path_count, 1);
    return sum / n;
}

/* `rate` is the number of scattered rays for each unit of noise. */
static rs_cell cell_of(const rs_noise *noise, float radiance, float darkest, float rate) {
    const rs_noise *emitters = &noise[RS_ESTIMATE_EMITTERS], *world = &noise[RS_ESTIMATE_WORLD];
    const rs_noise *scatter = &noise[RS_ESTIMATE_SCATTER];
    /* More copies would not help a sun, whose noise is that from place to place. */
    const float light_deviation = max_f(deviation(emitters), deviation(world)) / sqrtf(LIGHT_SAMPLE_COST);
    rs_cell cell = {
        .radiance = radiance,
        .copy_rate = rate * darkest * max_f(deviation(scatter), light_deviation),
        .scatter_rate = rate * darkest * sqrtf(scatter->warped_square),
        .diffuse_share =
            1 /
            powf(max_f((world->plain_square > emitters->plain_square ? world : emitters)->concentration, 1),
                 1.0f)};
    for (int i = 0; i < RS_LIGHT_ESTIMATES; i++)
        cell.shadow_rates[i] = rate * sqrtf(noise[i].visibility / SHADOW_RAY_COST);
    return cell;
}

bool rs_set_rates(rs_lesson *lesson, rs_error *error) {
    lesson->cells = rs_allocate(lesson->cell_count, sizeof *lesson->cells, "learning", error);
    if (!lesson->cells)
        return false;
    const float rate = RAYS_PER_SAMPLE / max_f((float)path_noise(lesson), 0.1f);
    for (uint32_t region = 0; region < lesson->region_count; region++) {
        const size_t cell = lesson->regions[region].cell;
        if (cell != RS_NO_INDEX)
            lesson->cells[cell] = cell_of(&lesson->noise[cell * RS_ESTIMATES], lesson->radiance[region],
                                          lesson->header.darkest, rate);
    }
    return true;
}
