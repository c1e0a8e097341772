/* The way out of a walk under a surface: light leaves as from a white Lambertian one. */
#ifndef KERNEL_STAGES_INDIRECT_SUBSURFACE_H
#define KERNEL_STAGES_INDIRECT_SUBSURFACE_H

#include "kernel_src/geometry/surface.h"

/* The surface as seen from outside. */
RS_DEVICE rs_surface indirect_subsurface(rs_surface from_within) {
    from_within.normal = negate3(from_within.normal);
    from_within.shading_normal = negate3(from_within.shading_normal);
    from_within.from_outside = !from_within.from_outside;
    return from_within;
}

#endif
