/* What sampling any kind of light gives. */
#ifndef KERNEL_LIGHT_SAMPLE_H
#define KERNEL_LIGHT_SAMPLE_H

#include "kernel_src/base/warp.h"
#include "kernel_src/scene/layout.h"

typedef struct rs_light_sample {
    rs_vec3 direction;
    float distance; /* How far a shadow ray may go without meeting the light itself. */
    rs_vec3 weight; /* Radiance over density; zero if there is no sample. */
    float pdf;      /* By solid angle; 0 for a light that no ray can hit. */
    uint32_t of_world;
} rs_light_sample;

/* Accounts for the chance with which the light was picked. */
RS_DEVICE rs_light_sample light_picked(rs_light_sample sample, float chance) {
    sample.weight = scale3(sample.weight, chance > 0.0f ? 1.0f / chance : 0.0f);
    sample.pdf *= chance;
    return sample;
}

/* The weight of light that a path has run into, beside a light sample of that density. */
RS_DEVICE float weight_of_hit(float scatter_pdf, float light_pdf) {
    return scatter_pdf > 0.0f ? mis_weight(scatter_pdf, light_pdf) : 1.0f;
}

/* The same for the world. Its density leaves out what scattered rays find anyway, and is made for the balance
 * heuristic (Karlik et al. 2019). */
RS_DEVICE float weight_of_world_hit(float scatter_pdf, float light_pdf) {
    return scatter_pdf > 0.0f ? scatter_pdf / (scatter_pdf + light_pdf) : 1.0f;
}

/* The weight of a light sample, beside a scattered ray of that density. */
RS_DEVICE float light_sample_weight(const RS_PRIVATE rs_light_sample *light, float scatter_pdf) {
    if (!(light->pdf > 0.0f))
        return 1.0f;
    return light->of_world ? light->pdf / (light->pdf + scatter_pdf) : mis_weight(light->pdf, scatter_pdf);
}

#endif
