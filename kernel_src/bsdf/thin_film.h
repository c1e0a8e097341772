/* Iridescence: the light that a thin film reflects from its two faces interferes. Airy's sum over the orders
 * of reflection is integrated against the eye's sensitivities in closed form (Belcour and Barla 2017). As in
 * glTF, a metal under the film counts as a dielectric that reflects as much face on. */
#ifndef KERNEL_BSDF_THIN_FILM_H
#define KERNEL_BSDF_THIN_FILM_H

#include "kernel_src/base/power.h"
#include "kernel_src/bsdf/fresnel.h"
#include "kernel_src/bsdf/ggx.h"

typedef struct rs_thin_film {
    float share;           /* Of the surface that has the film. */
    float eta;             /* Its index over that on the view's side. */
    float path_nanometres; /* The optical path to its far face and back, face on. */
    /* For each colour, the index on the view's side over that of the base. */
    rs_vec3 metal_base, dielectric_base;
} rs_thin_film;

typedef struct rs_thin_film_colors {
    rs_vec3 metal, dielectric;
} rs_thin_film_colors;

RS_DEVICE float base_of_reflectance(float reflectance) {
    const float amplitude = sqrtf(min_f(reflectance, 1.0f));
    return (1.0f - amplitude) / (1.0f + amplitude);
}

RS_DEVICE rs_vec3 bases_of_reflectances(rs_vec3 facing) {
    return vec3(base_of_reflectance(facing.x), base_of_reflectance(facing.y), base_of_reflectance(facing.z));
}

/* The mean cosine of the phase, over a Gaussian band of wavenumbers, after one, two and three times the path.
 */
RS_DEVICE rs_vec3 band_fringes(float nanometres, float wavenumber, float fading) {
    const float cosine = unit_circle(nanometres * wavenumber).x;
    const float contrast = half_to_power(min_f(fading * square(nanometres), 10.0f));
    const float fourth = square(square(contrast));
    return vec3(cosine * contrast, (2.0f * square(cosine) - 1.0f) * fourth,
                (4.0f * square(cosine) - 3.0f) * cosine * square(fourth) * contrast);
}

/* The share of one polarisation that gets through, given the amplitudes that the two faces reflect. */
RS_DEVICE float airy_transmittance(float top, float bottom, rs_vec3 fringes) {
    const float round_trip = -top * bottom;
    return (1.0f - square(top)) * (1.0f - square(bottom)) / max_f(1.0f - square(round_trip), 1e-6f) *
           (1.0f + 2.0f * round_trip * (fringes.x + round_trip * (fringes.y + round_trip * fringes.z)));
}

RS_DEVICE float fresnel_amplitude(float a, float b) {
    return (a - b) / (a + b);
}

/* Of one colour. `outer` and `inner` are the cosines over and in the film. */
RS_DEVICE float airy_reflectance(float outer, float inner, float eta, float base, rs_vec3 fringes) {
    const float under = safe_sqrt(1.0f - (1.0f - square(outer)) * square(base));
    const float across = airy_transmittance(fresnel_amplitude(outer, eta * inner),
                                            fresnel_amplitude(eta * base * inner, under), fringes);
    const float along = airy_transmittance(fresnel_amplitude(eta * outer, inner),
                                           fresnel_amplitude(inner, eta * base * under), fringes);
    return clamp_f(1.0f - 0.5f * (across + along), 0.0f, 1.0f);
}

RS_DEVICE rs_thin_film_colors thin_film_reflectance(const RS_PRIVATE rs_thin_film *film, float cosine) {
    const float outer = max_f(cosine, 1e-4f);
    const float eta = film->eta;
    const float inner = sqrtf(max_f(refracted_cosine_squared(outer, eta), 1e-8f));
    const float path = film->path_nanometres * inner;
    /* The paper's fit of CIE 1931, in nanometres; then Rec. 709, with an even spectrum as its white. */
    const rs_vec3 x =
        mix3(band_fringes(path, 1.6810e-3f, 2.4649e-7f), band_fringes(path, 2.2399e-3f, 2.5790e-7f), 0.154f);
    const rs_vec3 y = band_fringes(path, 1.7953e-3f, 5.2994e-7f);
    const rs_vec3 z = band_fringes(path, 2.2084e-3f, 3.7659e-7f);
    const rs_vec3 red = add_scaled3(add_scaled3(scale3(x, 3.0802f), y, -1.5372f), z, -0.5430f);
    const rs_vec3 green = add_scaled3(add_scaled3(scale3(x, -0.9209f), y, 1.8758f), z, 0.0451f);
    const rs_vec3 blue = add_scaled3(add_scaled3(scale3(x, 0.0529f), y, -0.2040f), z, 1.1511f);
    const rs_thin_film_colors colors = {
        vec3(airy_reflectance(outer, inner, eta, film->metal_base.x, red),
             airy_reflectance(outer, inner, eta, film->metal_base.y, green),
             airy_reflectance(outer, inner, eta, film->metal_base.z, blue)),
        vec3(airy_reflectance(outer, inner, eta, film->dielectric_base.x, red),
             airy_reflectance(outer, inner, eta, film->dielectric_base.y, green),
             airy_reflectance(outer, inner, eta, film->dielectric_base.z, blue))};
    return colors;
}

/* How a film changes the albedos of the lobes under it, for which there are tables. */
typedef struct rs_thin_film_albedo {
    /* What the facets do not reflect, over what they would not if they reflected only Schlick's weight. */
    rs_thin_film_colors missed;
    rs_vec3 glass_gain; /* What rough, solid glass keeps more after one scattering event. */
} rs_thin_film_albedo;

/* Sums over a Fibonacci lattice of the visible facets. `glass_eta` is 0 but for solid glass. */
RS_DEVICE_COLD rs_thin_film_albedo thin_film_albedo(rs_thin_film film, rs_vec3 view, rs_vec2 alpha,
                                                    float glass_eta, float specular) {
    const bool smooth = ggx_is_smooth(alpha);
    rs_thin_film_albedo sum = RS_ZEROED;
    float total = 1e-20f;
    /* Very rough glass needs more points, for the edges at which its rays are lost. */
    const uint32_t count = smooth ? 1 : glass_eta == 0.0f || alpha.x < 0.2f ? 13 : 55;
    const uint32_t stride = count == 13 ? 8 : 34;
    const float each = 1.0f / (float)(int32_t)count;
    for (uint32_t i = 0; i < count; i++) {
        const rs_vec2 random =
            vec2((float)(int32_t)(i * stride % count) * each, ((float)(int32_t)i + 0.5f) * each);
        const rs_vec3 facet =
            smooth ? vec3(0.0f, 0.0f, 1.0f) : ggx_sample_visible_normal(view, alpha, random);
        const float cosine = clamp_f(dot3(view, facet), 1e-4f, 1.0f);
        const rs_vec3 mirrored = reflect_about(view, facet);
        const float seen = mirrored.z > 0.0f ? ggx_unshadowed(view, mirrored, alpha) : 0.0f;
        const rs_thin_film_colors colors = thin_film_reflectance(&film, cosine);
        sum.missed.metal = add_scaled3(sum.missed.metal, sub3(splat3(1.0f), colors.metal), seen);
        sum.missed.dielectric =
            add_scaled3(sum.missed.dielectric, sub3(splat3(1.0f), colors.dielectric), seen);
        total += (1.0f - schlick_weight(cosine)) * seen;
        if (smooth || glass_eta == 0.0f || refracted_cosine_squared(cosine, glass_eta) <= 0.0f)
            continue;
        const rs_vec3 refracted = refract_about(view, facet, glass_eta);
        const float seen_through = refracted.z < 0.0f ? ggx_unshadowed(view, refracted, alpha) : 0.0f;
        sum.glass_gain = add_scaled3(
            sum.glass_gain, sub3(colors.dielectric, splat3(fresnel_dielectric(cosine, glass_eta, 1.0f))),
            specular * (seen - seen_through) * each);
    }
    sum.missed.metal = scale3(sum.missed.metal, 1.0f / total);
    sum.missed.dielectric = scale3(sum.missed.dielectric, 1.0f / total);
    return sum;
}

#endif
