/* All device code. An entry file includes its compatibility header, then this, and expands RS_KERNELS into
 * entry points. */
#ifndef KERNEL_KERNELS_H
#define KERNEL_KERNELS_H

#include "kernel_src/film/kernels.h"
#include "kernel_src/kernel_list.h"
#include "kernel_src/octree/feedback.h"
#include "kernel_src/parallel/kernels.h"
#include "kernel_src/self_test/kernels.h"
#include "kernel_src/stages/data_init.h"
#include "kernel_src/stages/do_volume.h"
#include "kernel_src/stages/enqueue_inactive.h"
#include "kernel_src/stages/octree_intersect.h"
#include "kernel_src/stages/path_init.h"
#include "kernel_src/stages/scene_intersect.h"
#include "kernel_src/stages/shade.h"
#include "kernel_src/stages/shader_sort.h"
#include "kernel_src/stages/shadow_blocked_dl.h"
#include "kernel_src/stages/splat_intersect.h"

#endif
