/* The film's channels, and the passes that are made of them. The kernels, the SDK with its list of features,
 * the host and the check of the docs all follow from these rows. A new pass needs its rows here, and a stage
 * that adds to its channels. This file holds only macros, since the host includes it too. */
#ifndef KERNEL_FILM_CHANNELS_H
#define KERNEL_FILM_CHANNELS_H

/* The channels that may follow `samples`, `red`, `green` and `blue`: X(field, bit, scale, up to three names).
 *   field   The member of rs_film_view that tells a kernel where the first of them lies.
 *   bit     Says in a checkpoint that the film has them. It never changes, so a new row takes the next.
 *   scale   The exponent of their sums. It is that of LIGHT, of DEPTH, of values up to 1 (UNIT), or else 0
 *           (COUNT). */
/* clang-format off */
#define RS_FILM_GROUPS(X)                                                             \
    X(transparency,       2,  UNIT,  "transparency", "", "")                          \
    X(albedo,             3,  UNIT,  "albedo.r", "albedo.g", "albedo.b")              \
    X(normal,             4,  UNIT,  "normal.x", "normal.y", "normal.z")              \
    X(occlusion,          5,  UNIT,  "occlusion", "", "")                             \
    X(direct,             6,  LIGHT, "direct.r", "direct.g", "direct.b")              \
    X(even,               7,  LIGHT, "even", "", "")                                  \
    X(depth,              8,  DEPTH, "depth", "", "")                                 \
    X(object_id,          9,  COUNT, "object_id", "", "")                             \
    X(catcher_lit,        10, LIGHT, "catcher.lit", "", "")                           \
    X(catcher_unshadowed, 10, LIGHT, "catcher.unshadowed", "", "")                    \
    X(catcher_coverage,   10, UNIT,  "catcher.coverage", "", "")                      \
    X(catcher_behind,     10, LIGHT, "catcher.behind.r", "catcher.behind.g", "catcher.behind.b")
/* clang-format on */

/* The passes that a user can ask for: X(name, the field of its channels, rule, up to three names in an EXR).
 * The rule is a function of host/film/passes.c: `mean` divides by the sample count, and `sum` does not. */
/* clang-format off */
#define RS_FILM_PASSES(X)                                                        \
    X(albedo,    albedo,    mean,     "albedo.R", "albedo.G", "albedo.B")        \
    X(normal,    normal,    mean,     "normal.X", "normal.Y", "normal.Z")        \
    X(depth,     depth,     sum,      "depth.Z", "", "")                         \
    X(object_id, object_id, sum,      "object_id.X", "", "")                     \
    X(occlusion, occlusion, mean,     "occlusion.Y", "", "")                     \
    X(direct,    direct,    light,    "direct.R", "direct.G", "direct.B")        \
    X(indirect,  direct,    indirect, "indirect.R", "indirect.G", "indirect.B")  \
    X(samples,   samples,   sum,      "samples.X", "", "")
/* clang-format on */

#endif
