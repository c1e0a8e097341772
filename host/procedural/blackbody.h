/* The colour of a glowing body. */
#ifndef HOST_PROCEDURAL_BLACKBODY_H
#define HOST_PROCEDURAL_BLACKBODY_H

#include "host/base/space.h"

/* Linear Rec. 709 with a luminance of 1, so 6500 K is nearly white. What lies outside the gamut is cut. */
vector blackbody_color(double kelvin);

#endif
