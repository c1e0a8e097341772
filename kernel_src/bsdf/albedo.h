/* Tables of how much light a rough lobe keeps after one scattering event. Dividing by that makes up for the
 * light that would have scattered again (Turquin 2019). The SDK integrates them from the lobes themselves. */
#ifndef KERNEL_BSDF_ALBEDO_H
#define KERNEL_BSDF_ALBEDO_H

#include "kernel_src/base/vector.h"

/* Rows step through roughness, and columns through the view cosine's square root, both from 0 to 1. */
#define RS_ALBEDO_ROWS 33
#define RS_ALBEDO_COLUMNS 32
#define RS_ALBEDO_ENTRIES (RS_ALBEDO_ROWS * RS_ALBEDO_COLUMNS)

/* Tables come in pairs. These are the first; pairs for glass, with the rays that enter it and those that
 * leave, may follow. */
enum {
    RS_ALBEDO_MIRROR,  /* Of a GGX lobe that reflects everything. */
    RS_ALBEDO_GRAZING, /* Of one that reflects Schlick's weight. */
    RS_ALBEDO_SHEEN
};

/* An anisotropic lobe has a pair for each of these steps of anisotropy and, within that, of the cosine
 * between the view's azimuth and the rougher axis. */
#define RS_ALBEDO_ANISOTROPIES 9
#define RS_ALBEDO_AZIMUTHS 6

/* Glass has a pair for each of these steps of the ratio of two indices, without and with its reflection. A
 * list in a table's place gives the first table of each, if a material needs it. */
#define RS_ALBEDO_INDICES 129

/* From 0 to 1. The steps crowd toward a ratio of 1, where the critical angle changes fastest. */
RS_DEVICE float albedo_contrast(float eta) {
    return sqrtf(fabsf(eta - 1.0f) / (eta + 1.0f));
}

/* The first of the two steps, among `steps` from 0 to 1, that a value lies between. */
RS_DEVICE uint32_t albedo_step(float value, uint32_t steps) {
    return min_u((uint32_t)(int32_t)(value * (float)(steps - 1)), steps - 2);
}

RS_DEVICE float albedo_lookup(const RS_GLOBAL float *tables, uint32_t table, float roughness, float cosine) {
    const float x = sqrtf(cosine) * (RS_ALBEDO_COLUMNS - 1);
    const uint32_t column = min_u((uint32_t)(int32_t)x, RS_ALBEDO_COLUMNS - 2);
    const uint32_t row = albedo_step(roughness, RS_ALBEDO_ROWS);
    const RS_GLOBAL float *cell = &tables[table * RS_ALBEDO_ENTRIES + row * RS_ALBEDO_COLUMNS + column];
    const float share = x - (float)column;
    return mix_f(mix_f(cell[0], cell[1], share),
                 mix_f(cell[RS_ALBEDO_COLUMNS], cell[RS_ALBEDO_COLUMNS + 1], share),
                 roughness * (RS_ALBEDO_ROWS - 1) - (float)row);
}

RS_DEVICE_COLD float anisotropic_albedo(const RS_GLOBAL float *tables, uint32_t table, float roughness,
                                        float anisotropy, rs_vec3 view) {
    const float azimuth = fabsf(view.x) / sqrtf(max_f(view.x * view.x + view.y * view.y, 1e-20f));
    const uint32_t level = albedo_step(anisotropy, RS_ALBEDO_ANISOTROPIES);
    const uint32_t turn = albedo_step(azimuth, RS_ALBEDO_AZIMUTHS);
    float corners[4];
    for (uint32_t i = 0; i < 4; i++)
        corners[i] = albedo_lookup(tables, table + 2 * ((level + i / 2) * RS_ALBEDO_AZIMUTHS + turn + i % 2),
                                   roughness, view.z);
    const float share = azimuth * (RS_ALBEDO_AZIMUTHS - 1) - (float)turn;
    return mix_f(mix_f(corners[0], corners[1], share), mix_f(corners[2], corners[3], share),
                 anisotropy * (RS_ALBEDO_ANISOTROPIES - 1) - (float)level);
}

RS_DEVICE float lobe_albedo(const RS_GLOBAL float *tables, uint32_t table, float roughness, float anisotropy,
                            rs_vec3 view) {
    return anisotropy > 0.0f ? anisotropic_albedo(tables, table, roughness, anisotropy, view)
                             : albedo_lookup(tables, table, roughness, view.z);
}

/* The albedo is linear in `specular`, which scales the reflection. */
RS_DEVICE_COLD float glass_albedo(const RS_GLOBAL float *tables, uint32_t list, float eta, float specular,
                                  float roughness, float anisotropy, rs_vec3 view) {
    const float contrast = albedo_contrast(eta);
    const uint32_t step = albedo_step(contrast, RS_ALBEDO_INDICES);
    const float share = contrast * (RS_ALBEDO_INDICES - 1) - (float)step;
    float sum = 0.0f;
    for (uint32_t i = 0; i < 4; i++) {
        const float weight = (i / 2 ? share : 1.0f - share) * (i % 2 ? specular : 1.0f - specular);
        const uint32_t table = (uint32_t)(int32_t)tables[list * RS_ALBEDO_ENTRIES + 2 * step + i];
        if (weight > 0.0f)
            sum += weight * lobe_albedo(tables, table + (eta < 1.0f), roughness, anisotropy, view);
    }
    return sum;
}

#endif
