/* Intel's Embree as the CPU's intersector. RAYSPLIT_EMBREE is its major version, 3 or 4. */
#ifndef CPU_EMBREE_H
#define CPU_EMBREE_H

#include <raysplit/backend.h>

extern const rs_intersector rs_embree_intersector;

#endif
