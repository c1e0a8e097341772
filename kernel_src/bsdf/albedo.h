/* Tables of how much light a rough lobe keeps after one scattering event. Dividing by that makes up for the
 * light that would have scattered again (Turquin 2019). The SDK integrates them from the lobes themselves. */
#ifndef KERNEL_BSDF_ALBEDO_H
#define KERNEL_BSDF_ALBEDO_H

#include "kernel_src/base/vector.h"

/* Rows step through roughness, and columns through the view cosine's square root, both from 0 to 1. */
#define RS_ALBEDO_ROWS 33
#define RS_ALBEDO_COLUMNS 32
#define RS_ALBEDO_ENTRIES (RS_ALBEDO_ROWS * RS_ALBEDO_COLUMNS)

/* The first tables; those of each kind of glass follow. */
enum {
    RS_ALBEDO_MIRROR,  /* Of a GGX lobe that reflects everything. */
    RS_ALBEDO_GRAZING, /* Of one that reflects Schlick's weight. */
    RS_ALBEDO_SHARED_TABLES
};

RS_DEVICE uint32_t albedo_row(float roughness) {
    return min_u((uint32_t)(int32_t)(roughness * (RS_ALBEDO_ROWS - 1)), RS_ALBEDO_ROWS - 2);
}

RS_DEVICE float albedo_lookup(const RS_GLOBAL float *tables, uint32_t table, float roughness, float cosine) {
    const float x = sqrtf(cosine) * (RS_ALBEDO_COLUMNS - 1);
    const uint32_t column = min_u((uint32_t)(int32_t)x, RS_ALBEDO_COLUMNS - 2);
    const uint32_t row = albedo_row(roughness);
    const RS_GLOBAL float *cell = &tables[table * RS_ALBEDO_ENTRIES + row * RS_ALBEDO_COLUMNS + column];
    const float share = x - (float)column;
    return mix_f(mix_f(cell[0], cell[1], share),
                 mix_f(cell[RS_ALBEDO_COLUMNS], cell[RS_ALBEDO_COLUMNS + 1], share),
                 roughness * (RS_ALBEDO_ROWS - 1) - (float)row);
}

#endif
