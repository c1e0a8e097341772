/* The sRGB transfer function (IEC 61966-2-1), for values from 0 to 1. */
#ifndef KERNEL_FILM_SRGB_H
#define KERNEL_FILM_SRGB_H

#include "kernel_src/base/compat.h"

RS_DEVICE float srgb_encode(float linear) {
    return linear <= 0.0031308f ? 12.92f * linear : 1.055f * powf(linear, 1.0f / 2.4f) - 0.055f;
}

RS_DEVICE float srgb_decode(float encoded) {
    return encoded <= 0.04045f ? encoded / 12.92f : powf((encoded + 0.055f) / 1.055f, 2.4f);
}

#endif
