/* How much a smooth boundary reflects, and where the rest goes. `eta` is the far side's index over the
 * near's. */
#ifndef KERNEL_BSDF_FRESNEL_H
#define KERNEL_BSDF_FRESNEL_H

#include "kernel_src/base/vector.h"

/* The squared cosine of the refracted ray; not positive under total reflection. */
RS_DEVICE float refracted_cosine_squared(float cosine, float eta) {
    return 1.0f - (1.0f - cosine * cosine) / (eta * eta);
}

/* Exact, for unpolarised light. `strength` scales it, short of total reflection, as glTF's specular does. */
RS_DEVICE float fresnel_dielectric(float cosine, float eta, float strength) {
    const float inner_squared = refracted_cosine_squared(cosine, eta);
    if (inner_squared <= 0.0f)
        return 1.0f;
    const float inner = sqrtf(inner_squared);
    const float across = (cosine - eta * inner) / (cosine + eta * inner);
    const float along = (eta * cosine - inner) / (eta * cosine + inner);
    return 0.5f * strength * (across * across + along * along);
}

/* The share of the grazing reflectance in Schlick's approximation (1994). */
RS_DEVICE float schlick_weight(float cosine) {
    const float m = 1.0f - cosine;
    return square(square(m)) * m;
}

RS_DEVICE rs_vec3 reflect_about(rs_vec3 view, rs_vec3 normal) {
    return sub3(scale3(normal, 2.0f * dot3(view, normal)), view);
}

RS_DEVICE rs_vec3 mirror_in_plane(rs_vec3 direction, rs_vec3 normal) {
    return negate3(reflect_about(direction, normal));
}

RS_DEVICE rs_vec3 refract_about(rs_vec3 view, rs_vec3 normal, float eta) {
    const float cosine = dot3(view, normal);
    const float inner = safe_sqrt(refracted_cosine_squared(cosine, eta));
    return add_scaled3(scale3(view, -1.0f / eta), normal, cosine / eta - inner);
}

#endif
