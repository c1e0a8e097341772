/* Thin films and dispersion against wave optics, written out here for one wavelength at a time. */
#include "tests/unit/kernel/lobes.h"

#include "kernel_src/stages/dispersion.h"

#include <complex.h>

TestSuite(spectral, .fini = fixture_free);

/* By the film's characteristic matrix (Born and Wolf, Principles of Optics, 1.6.2). */
static double layer_reflectance(const double indices[3], double cosine, double thickness, double wavelength) {
    double cosines[3], sum = 0;
    for (int i = 0; i < 3; i++)
        cosines[i] = sqrt(1 - (1 - cosine * cosine) * pow(indices[0] / indices[i], 2));
    const double phase = 2 * M_PI * indices[1] * thickness * cosines[1] / wavelength;
    for (int along = 0; along < 2; along++) {
        double p[3];
        for (int i = 0; i < 3; i++)
            p[i] = along ? cosines[i] / indices[i] : cosines[i] * indices[i];
        const double complex first = (cos(phase) - I * sin(phase) / p[1] * p[2]) * p[0];
        const double complex second = cos(phase) * p[2] - I * p[1] * sin(phase);
        sum += pow(cabs((first - second) / (first + second)), 2) / 2;
    }
    return sum;
}

static double bell(double wavelength, double peak, double below, double above) {
    return exp(-pow((wavelength - peak) / (wavelength < peak ? below : above), 2) / 2);
}

/* In Rec. 709, by another fit of CIE 1931 than the kernel's (Wyman, Sloan and Shirley 2013). */
static rs_vec3 layer_color(const double indices[3], double cosine, double thickness) {
    double seen[3] = {0}, white[3] = {0};
    for (int w = 380; w <= 780; w += 2) {
        const double eye[3] = {1.056 * bell(w, 599.8, 37.9, 31.0) + 0.362 * bell(w, 442.0, 16.0, 26.7) -
                                   0.065 * bell(w, 501.1, 20.4, 26.2),
                               0.821 * bell(w, 568.8, 46.9, 40.5) + 0.286 * bell(w, 530.9, 16.3, 31.1),
                               1.217 * bell(w, 437.0, 11.8, 36.0) + 0.681 * bell(w, 459.0, 26.0, 13.8)};
        for (int i = 0; i < 3; i++) {
            seen[i] += eye[i] * layer_reflectance(indices, cosine, thickness, w);
            white[i] += eye[i];
        }
    }
    const rs_vec3 xyz = vec3((float)(0.9505 * seen[0] / white[0]), (float)(seen[1] / white[1]),
                             (float)(1.089 * seen[2] / white[2]));
    return max3(vec3(dot3(xyz, vec3(3.2406f, -1.5372f, -0.4986f)),
                     dot3(xyz, vec3(-0.9689f, 1.8758f, 0.0415f)),
                     dot3(xyz, vec3(0.0557f, -0.2040f, 1.0570f))),
                splat3(0));
}

Test(spectral, a_film_has_the_colour_of_its_spectrum_at_every_angle) {
    /* A soap bubble, oil on glass, an oxide on a metal that reflects 0.25, and a coated glass from within. */
    const double layers[][3] = {{1, 1.33, 1}, {1, 1.8, 1.5}, {1, 1.6, 3}, {1.2, 1.8, 1}};
    float worst = 0;
    for (size_t i = 0; i < RS_COUNT(layers); i++)
        for (int thickness = 50; thickness < 1000; thickness += 110) {
            const bool is_metal = i == 2, from_outside = i != 3;
            const double color = is_metal ? 0.25 : 0;
            const rs_queue queue = pack_material(
                (rs_node)NODE(pbr, SET(base_color, color, color, color), SET(metallic, is_metal),
                              SET(roughness, 0), SET(transmission, !from_outside),
                              SET(ior, layers[i][from_outside ? 2 : 0]), SET(iridescence, 1),
                              SET(iridescence_ior, layers[i][1]), SET(iridescence_thickness, thickness)));
            for (int step = 0; step < (from_outside ? 5 : 3); step++) {
                const float cosine = 1 - 0.18f * (float)step;
                const rs_bsdf bsdf = lobes_seen(&queue, view_at(cosine, 0), from_outside);
                const float error = largest3(abs3(sub3(split_at_facet(&bsdf, cosine).reflected,
                                                       layer_color(layers[i], cosine, thickness))));
                /* The dense fringes of a thick film show how one Gaussian differs from a sensitivity. */
                cr_expect_lt(error, thickness < 700 ? 0.02f : 0.05f,
                             "layers %zu, %d nm, cosine %g: off by %g", i, thickness, cosine, error);
                worst = max_f(worst, error);
            }
        }
    cr_log_info("the reflectance is off by at most %.4f", worst);
}

Test(spectral, dispersion_is_twenty_over_the_abbe_number) {
    /* Fraunhofer's lines d, F and C. */
    const float yellow = dispersed_index(1.6f, 0.5f, 587.56f);
    cr_expect_float_eq(yellow, 1.6, 1e-5);
    cr_expect_float_eq((yellow - 1) /
                           (dispersed_index(1.6f, 0.5f, 486.13f) - dispersed_index(1.6f, 0.5f, 656.27f)),
                       40, 0.01);
}

Test(spectral, the_hues_add_up_to_white_and_each_colour_lies_at_its_wavelength) {
    rs_vec3 sum = splat3(0), centres = splat3(0);
    for (int i = 0; i < 600; i++) {
        const float hue = ((float)i + 0.5f) / 600;
        sum = add_scaled3(sum, hue_color(hue), 1 / 600.f);
        centres = add_scaled3(centres, hue_color(hue), hue_nanometres(hue) / 600);
    }
    EXPECT_VEC3(sum, 1, 1, 1, 1e-4f);
    EXPECT_VEC3(centres, 612, 549, 465, 6);
}
