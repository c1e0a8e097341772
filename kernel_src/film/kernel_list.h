/* The kernels that read the film. */
#ifndef KERNEL_FILM_KERNEL_LIST_H
#define KERNEL_FILM_KERNEL_LIST_H

#define RS_FILM_KERNELS(X) \
    X(convert_to_byte) X(convert_to_short) X(convert_to_half_float) X(convert_to_float) X(measure_pixels)

#endif
