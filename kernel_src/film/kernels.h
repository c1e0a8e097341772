/* The code of RS_FILM_KERNELS. */
#ifndef KERNEL_FILM_KERNELS_H
#define KERNEL_FILM_KERNELS_H

#include "kernel_src/film/measure.h"
#include "kernel_src/stages/convert_to_byte.h"
#include "kernel_src/stages/convert_to_half_float.h"

#endif
