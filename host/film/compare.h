/* Compares two images of one size, as linear light. */
#ifndef HOST_FILM_COMPARE_H
#define HOST_FILM_COMPARE_H

#include "host/image/image.h"

/* Means are over the red, green and blue of the pixels that are finite in both. */
typedef struct image_errors {
    uint64_t differing_pixels; /* In any bit of colour or alpha. */
    uint64_t non_finite_pixels;
    double max_error; /* Of colour or alpha. */
    double mean_error;
    double rmse;
    double relative_mse; /* Each square over the reference's square plus 0.01. */
    double psnr;         /* Decibels, for a peak of 1; infinite for equal images. */
    double mean_ratio;   /* The first image's mean over the reference's. */
} image_errors;

/* Both are RS_FORMAT_FLOAT. */
image_errors compare_images(const image *picture, const image *reference);

/* Fills four bytes for each pixel: black where they agree, and from there through blue, red and yellow to
 * white for relative errors from 0.1% to 100%. */
void draw_error_map(const image *picture, const image *reference, uint8_t *pixels);

#endif
