/* The film's channels, and the passes that are made of them. The kernels, the SDK with its list of features,
 * the host and the check of the docs all follow from these rows. A new pass needs its rows here, and a stage
 * that adds to its channels. This file holds only macros, since the host includes it too. */
#ifndef COMMON_CHANNELS_H
#define COMMON_CHANNELS_H

/* The channels that may follow `samples`, `red`, `green` and `blue`: X(field, bit, scale, up to three names).
 *   field   The member of rs_film_view that tells a kernel where the first of them lies.
 *   bit     Says in a checkpoint that the film has them. It never changes, so a new row takes the next.
 *   scale   The exponent of their sums. It is that of LIGHT, of DEPTH, of values up to 1 (UNIT), or else 0:
 *           for a COUNT, for the BITS of a float, and for a row that holds MORE of the one before it. */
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
    X(catcher_behind,     10, LIGHT, "catcher.behind.r", "catcher.behind.g", "catcher.behind.b") \
    X(position,           11, BITS,  "position.x", "position.y", "position.z")        \
    X(surface_normal,     12, BITS,  "surface_normal.x", "surface_normal.y", "surface_normal.z") \
    X(uv,                 13, BITS,  "uv.u", "uv.v", "")                              \
    X(flow,               14, BITS,  "flow.x", "flow.y", "")                          \
    X(part_id,            15, COUNT, "part_id", "", "")                               \
    X(material_id,        16, COUNT, "material_id", "", "")                           \
    X(class_id,           17, COUNT, "class_id", "", "")                              \
    RS_ID_GROUP(X, object_counts, 18)                                                 \
    RS_ID_GROUP(X, material_counts, 18)

/* Counts the ids that a pixel's samples meet: see stages/labels.h. */
#define RS_ID_GROUP(X, field, bit)                                     \
    X(field,      bit, COUNT, #field ".0", #field ".1", #field ".2")   \
    X(field##_3,  bit, MORE,  #field ".3", #field ".4", #field ".5")   \
    X(field##_6,  bit, MORE,  #field ".6", #field ".7", #field ".8")   \
    X(field##_9,  bit, MORE,  #field ".9", #field ".10", #field ".11") \
    X(field##_12, bit, MORE,  #field ".12", #field ".13", #field ".14")
/* clang-format on */

/* Such a group tells up to RS_ID_RANKS ids apart, by the sums of their first powers modulo a prime. Its last
 * channels list the ids of as many first samples. */
#define RS_ID_RANKS 6u
#define RS_ID_POWERS (2 * RS_ID_RANKS + 1)
#define RS_ID_PRIME 2147483647u
#define RS_ID_BITS 21u
#define RS_IDS_PER_CHANNEL 3u
#define RS_ID_CHANNELS (RS_ID_POWERS + RS_ID_RANKS / RS_IDS_PER_CHANNEL)

/* The passes that a user can ask for: X(name, the field of its channels, rule, up to three names in an EXR).
 * The rule is a function of host/film/passes.c: `mean` divides by the sample count, and `sum` does not.
 * A `label` is left to host/film/labels.c. The word `all` stands for the passes up to `samples`. */
/* clang-format off */
#define RS_FILM_PASSES(X)                                                        \
    X(albedo,    albedo,    mean,     "albedo.R", "albedo.G", "albedo.B")        \
    X(normal,    normal,    mean,     "normal.X", "normal.Y", "normal.Z")        \
    X(depth,     depth,     sum,      "depth.Z", "", "")                         \
    X(object_id, object_id, sum,      "object_id.X", "", "")                     \
    X(occlusion, occlusion, mean,     "occlusion.Y", "", "")                     \
    X(direct,    direct,    light,    "direct.R", "direct.G", "direct.B")        \
    X(indirect,  direct,    indirect, "indirect.R", "indirect.G", "indirect.B")  \
    X(samples,   samples,   sum,      "samples.X", "", "")                       \
    X(position,       position,       label, "position.X", "position.Y", "position.Z") \
    X(surface_normal, surface_normal, label, "surface_normal.X", "surface_normal.Y", "surface_normal.Z") \
    X(uv,             uv,             label, "uv.U", "uv.V", "")                 \
    X(flow,           flow,           label, "flow.X", "flow.Y", "")             \
    X(part_id,        part_id,        sum,   "part_id.X", "", "")                \
    X(material_id,    material_id,    sum,   "material_id.X", "", "")            \
    X(class_id,       class_id,       sum,   "class_id.X", "", "")               \
    X(cryptomatte,    object_counts,  label, "CryptoObject00.r", "", "")
/* clang-format on */

#endif
