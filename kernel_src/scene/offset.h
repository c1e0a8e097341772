/* Tables are found by offsets, since OpenCL 1.2 allows no pointers in device memory. */
#ifndef KERNEL_SCENE_OFFSET_H
#define KERNEL_SCENE_OFFSET_H

#include "kernel_src/base/call.h"

/* Offsets count units of 16 bytes, so that 32 bits reach 64 GB. */
#define RS_OFFSET_UNIT 16
#define RS_OFFSET(type, buffer, offset) RS_AT(const type, buffer, (uint64_t)(offset)*RS_OFFSET_UNIT)
#define RS_SCENE_TABLE(type, scene, table) RS_OFFSET(type, scene, (scene)->table)

#endif
