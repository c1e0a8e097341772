/* What a scene uses, and so pays for in state and time. */
#ifndef KERNEL_SCENE_USES_H
#define KERNEL_SCENE_USES_H

#define RS_USES_ALWAYS 0u

#define RS_USES_EMITTERS 0x1u     /* Emissive surfaces or lamps. */
#define RS_USES_LIGHT_TREE 0x2u   /* More than one of them. */
#define RS_USES_SPHERE_LAMPS 0x4u /* Lamps that a ray can hit. */
#define RS_USES_SUNS 0x8u
#define RS_USES_WORLD_LIGHT 0x10u /* A world that is uneven enough to be sampled. */
#define RS_USES_REFRACTION 0x20u
#define RS_USES_OCTREES 0x40u
#define RS_USES_CAUSTIC_TARGETS 0x80u /* Polished objects whose caustics are worth aiming at. */
#define RS_USES_GLASS 0x1000u         /* Glass so smooth that shadow rays pass it. */
#define RS_USES_CUT_OUTS 0x1000000u   /* Holes that traversal decides: see geometry/hit_filter.h. */

#define RS_USES_LEARNING 0x10000000u /* Paths go by what has been learned: see learn/layout.h. */
#define RS_USES_TRAINING 0x20000000u /* They write records for that, and no film. */
/* The lean build of a kernel serves scenes that use no more than these, and has no code for the rest. */
#define RS_USES_LEAN (0x10ffu | RS_USES_CUT_OUTS | RS_USES_LEARNING | RS_USES_TRAINING)

#define RS_USES_MAPS 0x200000u         /* Basic materials that are unlit, or map more than their colours. */
#define RS_USES_RICH_MATERIALS 0x100u  /* Other materials that are more than plain glass. */
#define RS_USES_RICH_LIGHTS 0x200u     /* Lamps other than points and spheres. */
#define RS_USES_LIGHT_GROUPS 0x400000u /* Instances that share their emitters: see light/groups.h. */
#define RS_USES_ALPHA 0x400u           /* Surfaces that rays may pass straight through after a hit. */
#define RS_USES_SUBSURFACE 0x800u
#define RS_USES_SINGLE_SIDED 0x2000u
#define RS_USES_SPLATS 0x8000000u
#define RS_USES_VOLUMES 0x4000u
#define RS_USES_GRIDS 0x8000u            /* Heterogeneous volumes. */
#define RS_USES_NESTING 0x10000u         /* Solids of glass that may touch, overlap or lie in each other. */
#define RS_USES_RARE_MATERIALS 0x800000u /* Thin films, diffuse transmission or dispersion. */

#define RS_USES_MATTES 0x20000u /* Holdouts, shadow catchers or transparent_glass. */
#define RS_USES_PASSES 0x40000u /* Film channels after the first four. */
#define RS_USES_OCCLUSION 0x80000u
#define RS_USES_BLURRING 0x100000u
#define RS_USES_MOTION 0x40000000u /* Instances or lights that move while the shutter is open. */
/* The product build adds what the picture of an ordinary glTF model needs, and all kinds of lamp. */
#define RS_USES_PRODUCT                                                                          \
    (RS_USES_LEAN | RS_USES_MAPS | RS_USES_RICH_LIGHTS | RS_USES_SINGLE_SIDED | RS_USES_MATTES | \
     RS_USES_PASSES)
#define RS_USES_ALL 0xffffffffu

#endif
