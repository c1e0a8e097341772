#include "host/procedural/blackbody.h"

static double lobe(double nanometres, double centre, double width_below, double width_above) {
    const double offset = (nanometres - centre) / (nanometres < centre ? width_below : width_above);
    return exp(-offset * offset / 2);
}

/* The CIE 1931 observer, by the multi-lobe fit of Wyman, Sloan and Shirley (2013). */
static vector observer(double nm) {
    return (vector){1.056 * lobe(nm, 599.8, 37.9, 31.0) + 0.362 * lobe(nm, 442.0, 16.0, 26.7) -
                        0.065 * lobe(nm, 501.1, 20.4, 26.2),
                    0.821 * lobe(nm, 568.8, 46.9, 40.5) + 0.286 * lobe(nm, 530.9, 16.3, 31.1),
                    1.217 * lobe(nm, 437.0, 11.8, 36.0) + 0.681 * lobe(nm, 459.0, 26.0, 13.8)};
}

vector blackbody_color(double kelvin) {
    static const affine xyz_to_rec709 = {
        {{3.24097, -1.53738, -0.49861}, {-0.96924, 1.87597, 0.04156}, {0.05563, -0.20398, 1.05697}}};
    const vector luminance = {0.2126, 0.7152, 0.0722};
    const double second_radiation_constant = 1.438777e7; /* nm K */
    vector xyz = {0};
    for (int nm = 380; nm <= 780; nm += 5)
        xyz = vector_step(xyz, observer(nm),
                          1 / (pow(nm, 5) * expm1(second_radiation_constant / (nm * kelvin))));
    const vector rgb = affine_direction(&xyz_to_rec709, xyz);
    const vector kept = {fmax(rgb.x, 0), fmax(rgb.y, 0), fmax(rgb.z, 0)};
    return vector_scale(kept, 1 / vector_dot(kept, luminance));
}
