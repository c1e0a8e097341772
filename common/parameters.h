/* The one table of the parameters that a host sends to a device; docs/device-abi.md says what each means.
 * From it follow the SDK's checks and features (sdk/scene/nodes.h), the keys and defaults of scene files
 * (host/scene/schema.c), and the test that the manual lists them. Each side defines the three kinds of row:
 *
 *   RS_VALUE(name, type, (default), the device's range, the key's range, the SDK's field, node types)
 *   RS_INPUT(name, type, type of its texture, (default), the device's range, the key's range)
 *   RS_WORD(name, default, RS_KEY or RS_NO_KEY, the SDK's field, node types, words...)
 *
 * A parameter with a range for its key can be set in a scene file, under its own name. The host works out the
 * others. An input belongs to a material, and has a second key for its texture, such as `roughness_texture`.
 * One number as a default stands for all components. NULL for the node types means all of them. */
#ifndef COMMON_PARAMETERS_H
#define COMMON_PARAMETERS_H

/* clang-format off */
#define RS_RANGE(low, high) {low, high}
#define RS_ANY          RS_RANGE(-1e30, 1e30)
#define RS_NOT_NEGATIVE RS_RANGE(0, 1e30)
#define RS_POSITIVE     RS_RANGE(1e-30, 1e30)
#define RS_UNIT         RS_RANGE(0, 1)
#define RS_INDEX        RS_RANGE(0, 4294967295.0)
#define RS_ANY_INDEX    RS_RANGE(-1, 4294967294.0) /* -1 stands for none. */
#define RS_PLACE        RS_RANGE(-1e18, 1e18)

/* Devices compute in floats, where the square of a larger length overflows. */
#define RS_LENGTH       RS_RANGE(0, 1e15)
#define RS_SIZE         RS_RANGE(1e-15, 1e15)
#define RS_ANGLE        RS_RANGE(-1e9, 1e9)
#define RS_COEFFICIENT  RS_RANGE(-1e6, 1e6)
#define RS_NANOMETRES   RS_RANGE(0, 1e6)
#define RS_KEY          RS_UNIT
#define RS_NO_KEY       RS_RANGE(1, 0)

/* The default of max_bounces is no limit: roulette ends all paths sooner, but for one in 65,536 of those in a
 * closed room that absorbs nothing. */
#define RS_INTEGRATOR_PARAMETERS \
    RS_VALUE(seed,               INTEGER, (0),     RS_INDEX,         RS_INDEX,        seed,               NULL) \
    RS_VALUE(max_bounces,        INTEGER, (65536), RS_RANGE(0, 1e6), RS_NO_KEY,       max_bounces,        NULL) \
    RS_VALUE(clamp,              NUMBER,  (0),     RS_NOT_NEGATIVE,  RS_NOT_NEGATIVE, clamp,              NULL) \
    RS_VALUE(blur_glossy,        NUMBER,  (0),     RS_UNIT,          RS_UNIT,         blur_glossy,        NULL) \
    RS_VALUE(occlusion_distance, NUMBER,  (1),     RS_NOT_NEGATIVE,  RS_SIZE,         occlusion_distance, NULL) \
    RS_VALUE(learn,              INTEGER, (0),     RS_RANGE(0, 2),   RS_NO_KEY,       learn,              NULL) \
    RS_VALUE(transparent_glass,  SWITCH,  (0),     RS_UNIT,          RS_NO_KEY,       transparent_glass,  NULL) \
    RS_VALUE(transparent,        SWITCH,  (0),     RS_UNIT,          RS_NO_KEY,       transparent,        NULL)

#define RS_CAMERA_PARAMETERS \
    RS_VALUE(position,        TRIPLE, (0),        RS_ANY,              RS_NO_KEY, position,        NULL) \
    RS_VALUE(forward,         TRIPLE, (0, 0, -1), RS_ANY,              RS_NO_KEY, forward,         NULL) \
    RS_VALUE(up,              TRIPLE, (0, 1, 0),  RS_ANY,              RS_NO_KEY, up,              NULL) \
    RS_VALUE(near,            NUMBER, (0),        RS_NOT_NEGATIVE,     RS_NO_KEY, near_depth,      NULL) \
    RS_VALUE(far,             NUMBER, (0),        RS_NOT_NEGATIVE,     RS_NO_KEY, far_depth,       NULL) \
    RS_VALUE(fov,             NUMBER, (40),       RS_RANGE(0, 180),    RS_NO_KEY, half_height,     "perspective") \
    RS_VALUE(fov,             NUMBER, (40),       RS_NOT_NEGATIVE,     RS_NO_KEY, half_height,     "fisheye") \
    RS_VALUE(aperture_radius, NUMBER, (0),        RS_NOT_NEGATIVE,     RS_NO_KEY, aperture_radius, "perspective") \
    RS_VALUE(focus_distance,  NUMBER, (1),        RS_POSITIVE,         RS_NO_KEY, focus_distance,  "perspective") \
    RS_VALUE(pixel_aspect,    NUMBER, (1),        RS_RANGE(1e-6, 1e6), RS_NO_KEY, pixel_aspect,    "perspective or fisheye") \
    RS_VALUE(shift,           PAIR,   (0),        RS_RANGE(-1e6, 1e6), RS_NO_KEY, shift,           "perspective or fisheye") \
    RS_VALUE(k1,              NUMBER, (0),        RS_COEFFICIENT, RS_COEFFICIENT, lens.k1,         "perspective or fisheye") \
    RS_VALUE(k2,              NUMBER, (0),        RS_COEFFICIENT, RS_COEFFICIENT, lens.k2,         "perspective or fisheye") \
    RS_VALUE(k3,              NUMBER, (0),        RS_COEFFICIENT, RS_COEFFICIENT, lens.k3,         "perspective or fisheye") \
    RS_VALUE(k4,              NUMBER, (0),        RS_COEFFICIENT, RS_COEFFICIENT, lens.k4,         "perspective or fisheye") \
    RS_VALUE(k5,              NUMBER, (0),        RS_COEFFICIENT, RS_COEFFICIENT, lens.k5,         "perspective") \
    RS_VALUE(k6,              NUMBER, (0),        RS_COEFFICIENT, RS_COEFFICIENT, lens.k6,         "perspective") \
    RS_VALUE(p1,              NUMBER, (0),        RS_COEFFICIENT, RS_COEFFICIENT, lens.p1,         "perspective") \
    RS_VALUE(p2,              NUMBER, (0),        RS_COEFFICIENT, RS_COEFFICIENT, lens.p2,         "perspective") \
    RS_VALUE(height,          NUMBER, (1),        RS_POSITIVE,         RS_NO_KEY, half_height,     "orthographic")

#define RS_WORLD_PARAMETERS \
    RS_VALUE(hidden,   SWITCH,  (0),       RS_UNIT,         RS_KEY,          data.hidden,   NULL) \
    RS_VALUE(backdrop, TRIPLE,  (0),       RS_NOT_NEGATIVE, RS_NOT_NEGATIVE, data.backdrop, NULL) \
    RS_VALUE(volume,   INTEGER, (-1),      RS_ANY_INDEX,    RS_NO_KEY,       data.volume,   NULL) \
    RS_VALUE(radiance, TRIPLE,  (0),       RS_NOT_NEGATIVE, RS_NO_KEY,       data.radiance, "constant") \
    RS_VALUE(image,    INTEGER, (0),       RS_INDEX,        RS_NO_KEY,       image,         "image") \
    RS_VALUE(strength, NUMBER,  (1),       RS_NOT_NEGATIVE, RS_NO_KEY,       strength,      "image") \
    RS_VALUE(x_axis,   TRIPLE,  (1, 0, 0), RS_ANY,          RS_NO_KEY,       data.axes.x,   "image") \
    RS_VALUE(y_axis,   TRIPLE,  (0, 1, 0), RS_ANY,          RS_NO_KEY,       data.axes.y,   "image")

#define RS_LIGHT_PARAMETERS \
    RS_VALUE(position,    TRIPLE, (0),        RS_PLACE,          RS_NO_KEY,          position,      "point, spot, rectangle or disc") \
    RS_VALUE(direction,   TRIPLE, (0, -1, 0), RS_PLACE,          RS_NO_KEY,          direction,     "spot or sun") \
    RS_VALUE(intensity,   TRIPLE, (1),        RS_NOT_NEGATIVE,   RS_NOT_NEGATIVE,    strength,      "point or spot") \
    RS_VALUE(range,       NUMBER, (0),        RS_NOT_NEGATIVE,   RS_NO_KEY,          range,         "point or spot") \
    RS_VALUE(radius,      NUMBER, (0),        RS_RANGE(0, 1e18), RS_NO_KEY,          radius,        "point or spot") \
    RS_VALUE(inner_angle, NUMBER, (0),        RS_RANGE(0, 180),  RS_RANGE(0, 90),    inner_degrees, "spot") \
    RS_VALUE(outer_angle, NUMBER, (45),       RS_RANGE(0, 180),  RS_RANGE(0.01, 90), angle_degrees, "spot") \
    RS_VALUE(edge_u,      TRIPLE, (1, 0, 0),  RS_PLACE,          RS_NO_KEY,          edge_u,        "rectangle or disc") \
    RS_VALUE(edge_v,      TRIPLE, (0, 0, 1),  RS_PLACE,          RS_NO_KEY,          edge_v,        "rectangle or disc") \
    RS_VALUE(radiance,    TRIPLE, (1),        RS_NOT_NEGATIVE,   RS_NO_KEY,          strength,      "rectangle or disc") \
    RS_VALUE(irradiance,  TRIPLE, (1),        RS_NOT_NEGATIVE,   RS_NOT_NEGATIVE,    strength,      "sun") \
    RS_VALUE(angle,       NUMBER, (0.53),     RS_RANGE(0, 180),  RS_RANGE(0, 180),   angle_degrees, "sun")

#define RS_MATERIAL_PARAMETERS \
    RS_INPUT(base_color,           TRIPLE, COLOR,  (0.8), RS_NOT_NEGATIVE, RS_UNIT) \
    RS_INPUT(metallic,             NUMBER, NUMBER, (0),   RS_UNIT,         RS_UNIT) \
    RS_INPUT(roughness,            NUMBER, NUMBER, (0.5), RS_UNIT,         RS_UNIT) \
    RS_INPUT(specular,             NUMBER, NUMBER, (1),   RS_UNIT,         RS_UNIT) \
    RS_INPUT(specular_color,       TRIPLE, COLOR,  (1),   RS_NOT_NEGATIVE, RS_RANGE(0, 100)) \
    RS_INPUT(transmission,         NUMBER, NUMBER, (0),   RS_UNIT,         RS_UNIT) \
    RS_INPUT(emission,             TRIPLE, COLOR,  (0),   RS_NOT_NEGATIVE, RS_NOT_NEGATIVE) \
    RS_INPUT(alpha,                NUMBER, NUMBER, (1),   RS_UNIT,         RS_UNIT) \
    RS_INPUT(clearcoat,            NUMBER, NUMBER, (0),   RS_UNIT,         RS_UNIT) \
    RS_INPUT(clearcoat_roughness,  NUMBER, NUMBER, (0),   RS_UNIT,         RS_UNIT) \
    RS_INPUT(sheen_color,          TRIPLE, COLOR,  (0),   RS_NOT_NEGATIVE, RS_UNIT) \
    RS_INPUT(sheen_roughness,      NUMBER, NUMBER, (0),   RS_UNIT,         RS_UNIT) \
    RS_INPUT(anisotropy,           NUMBER, NUMBER, (0),   RS_UNIT,         RS_UNIT) \
    RS_INPUT(subsurface,           NUMBER, NUMBER, (0),   RS_UNIT,         RS_UNIT) \
    RS_INPUT(iridescence,          NUMBER, NUMBER, (0),   RS_UNIT,         RS_UNIT) \
    RS_INPUT(iridescence_thickness, NUMBER, NUMBER, (400), RS_NANOMETRES,  RS_NANOMETRES) \
    RS_INPUT(diffuse_transmission, NUMBER, NUMBER, (0),   RS_UNIT,         RS_UNIT) \
    RS_INPUT(diffuse_transmission_color, TRIPLE, COLOR, (1), RS_UNIT,      RS_UNIT) \
    RS_INPUT(anisotropy_direction, PAIR,   VECTOR, (1),   RS_ANY,          RS_NO_KEY) \
    RS_INPUT(normal,               TRIPLE, VECTOR, (1),   RS_ANY,          RS_NO_KEY) \
    RS_INPUT(clearcoat_normal,     TRIPLE, VECTOR, (1),   RS_ANY,          RS_NO_KEY) \
    RS_VALUE(ior,                  NUMBER, (1.5), RS_RANGE(0, 1e6), RS_RANGE(1, 10), data.ior,               "pbr") \
    RS_VALUE(dispersion,           NUMBER, (0),   RS_RANGE(0, 100), RS_RANGE(0, 100), data.dispersion,       "pbr") \
    RS_VALUE(iridescence_ior,      NUMBER, (1.3), RS_RANGE(1, 10),  RS_RANGE(1, 10), data.iridescence_ior,   "pbr") \
    RS_VALUE(iridescence_thickness_minimum, NUMBER, (100), RS_NANOMETRES, RS_NANOMETRES, data.iridescence_thickness_minimum, "pbr") \
    RS_VALUE(thin,                 SWITCH, (0),   RS_UNIT,          RS_KEY,          thin,                   "pbr") \
    RS_VALUE(attenuation_color,    TRIPLE, (1),   RS_UNIT,          RS_UNIT,         attenuation_color,      "pbr") \
    RS_VALUE(attenuation_distance, NUMBER, (1),   RS_POSITIVE,      RS_SIZE,         attenuation_distance,   "pbr") \
    RS_VALUE(unlit,                SWITCH, (0),   RS_UNIT,          RS_KEY,          unlit,                  "pbr") \
    RS_VALUE(alpha_cutoff,         NUMBER, (0),   RS_NOT_NEGATIVE,  RS_UNIT,         data.alpha_cutoff,      "pbr") \
    RS_VALUE(single_sided,         SWITCH, (0),   RS_UNIT,          RS_KEY,          single_sided,           "pbr") \
    RS_VALUE(anisotropy_rotation,  NUMBER, (0),   RS_ANY,           RS_ANGLE,        anisotropy_degrees,     "pbr") \
    RS_VALUE(subsurface_radius,    TRIPLE, (0.1), RS_NOT_NEGATIVE,  RS_SIZE,         data.subsurface_radius, "pbr")

/* Words are in the order of the kernels' constants. */
#define RS_WRAP_WORDS "repeat", "clamp", "mirror"
#define RS_CHANNEL_WORDS "r", "g", "b", "a", "rgb"
#define RS_TEXTURE_PARAMETERS \
    RS_VALUE(uv_set,  INTEGER, (0),       RS_RANGE(0, 3),  RS_RANGE(0, 3),  data.uv_set,  NULL) \
    RS_VALUE(u_row,   TRIPLE,  (1, 0, 0), RS_ANY,          RS_NO_KEY,       data.u_row,   NULL) \
    RS_VALUE(v_row,   TRIPLE,  (0, 1, 0), RS_ANY,          RS_NO_KEY,       data.v_row,   NULL) \
    RS_VALUE(image,   INTEGER, (0),       RS_INDEX,        RS_NO_KEY,       image,        "image") \
    RS_VALUE(srgb,    SWITCH,  (0),       RS_UNIT,         RS_NO_KEY,       data.srgb,    "image") \
    RS_VALUE(invert,  NUMBER,  (0),       RS_ANY,          RS_NO_KEY,       data.invert,  "image") \
    RS_VALUE(color_a, TRIPLE,  (0),       RS_NOT_NEGATIVE, RS_UNIT,         data.color_a, "checker or noise") \
    RS_VALUE(color_b, TRIPLE,  (1),       RS_NOT_NEGATIVE, RS_UNIT,         data.color_b, "checker or noise") \
    RS_VALUE(scale,   NUMBER,  (1),       RS_ANY,          RS_SIZE,         data.scale,   "checker or noise") \
    RS_VALUE(octaves, INTEGER, (4),       RS_RANGE(1, 16), RS_RANGE(1, 12), data.octaves, "noise") \
    RS_WORD(channel, "rgb",    RS_NO_KEY, data.channel,  "image",            RS_CHANNEL_WORDS) \
    RS_WORD(wrap_u,  "repeat", RS_NO_KEY, data.wrap_u,   "image",            RS_WRAP_WORDS) \
    RS_WORD(wrap_v,  "repeat", RS_NO_KEY, data.wrap_v,   "image",            RS_WRAP_WORDS) \
    RS_WORD(filter,  "linear", RS_KEY,    data.nearest,  "image",            "linear", "nearest") \
    RS_WORD(space,   "uv",     RS_KEY,    data.in_world, "checker or noise", "uv", "world")

#define RS_VOLUME_PARAMETERS \
    RS_VALUE(absorption, TRIPLE,  (0),          RS_NOT_NEGATIVE,           RS_LENGTH,               data.absorption, NULL) \
    RS_VALUE(scattering, TRIPLE,  (0),          RS_NOT_NEGATIVE,           RS_LENGTH,               data.scattering, NULL) \
    RS_VALUE(anisotropy, NUMBER,  (0),          RS_RANGE(-1, 1),           RS_RANGE(-0.999, 0.999), data.anisotropy, NULL) \
    RS_VALUE(emission,   TRIPLE,  (0),          RS_NOT_NEGATIVE,           RS_NOT_NEGATIVE,         data.emission,   NULL) \
    RS_VALUE(grid,       INTEGER, (0),          RS_RANGE(0, 4294967294.0), RS_NO_KEY,               grid,            "grid") \
    RS_VALUE(hottest,    NUMBER,  (0),          RS_NOT_NEGATIVE,           RS_NO_KEY,               data.hottest,    "grid") \
    RS_VALUE(reddening,  TRIPLE,  (0),          RS_RANGE(0, 20),           RS_NO_KEY,               data.reddening,  "grid") \
    RS_VALUE(x_row,      ROW,     (1, 0, 0, 0), RS_ANY,                    RS_NO_KEY,               rows[0],         "grid") \
    RS_VALUE(y_row,      ROW,     (0, 1, 0, 0), RS_ANY,                    RS_NO_KEY,               rows[1],         "grid") \
    RS_VALUE(z_row,      ROW,     (0, 0, 1, 0), RS_ANY,                    RS_NO_KEY,               rows[2],         "grid")

#define RS_OBJECT_PARAMETERS \
    RS_VALUE(interior,       INTEGER, (-1), RS_ANY_INDEX, RS_NO_KEY, interior,       NULL) \
    RS_VALUE(holdout,        SWITCH,  (0),  RS_UNIT,      RS_KEY,    holdout,        NULL) \
    RS_VALUE(shadow_catcher, SWITCH,  (0),  RS_UNIT,      RS_KEY,    shadow_catcher, NULL) \
    RS_VALUE(no_camera,      SWITCH,  (0),  RS_UNIT,      RS_NO_KEY, no_camera,      NULL) \
    RS_VALUE(no_shadows,     SWITCH,  (0),  RS_UNIT,      RS_NO_KEY, no_shadows,     NULL) \
    RS_VALUE(no_bounces,     SWITCH,  (0),  RS_UNIT,      RS_NO_KEY, no_bounces,     NULL)

#define RS_STREAMING_PARAMETERS \
    RS_VALUE(cache,   BYTES,  (0), RS_RANGE(0, 1e19), RS_RANGE(1, 1e15), cache_bytes, NULL) \
    RS_VALUE(lod,     NUMBER, (1), RS_RANGE(0, 1e9),  RS_RANGE(0, 1024), lod,         NULL) \
    RS_VALUE(preview, SWITCH, (0), RS_UNIT,           RS_KEY,            preview,     NULL)

/* The [device] options that mean the same on every back end. They are sent as text, when a device is opened.
 * A default outside the key's range leaves the choice to the device. */
#define RS_POOL_RANGE RS_RANGE(1, 1 << 30)
#define RS_DEVICE_OPTIONS \
    RS_VALUE(pool,           INTEGER, (0),  RS_POOL_RANGE,     RS_POOL_RANGE,     pool,           NULL) \
    RS_VALUE(sort,           SWITCH,  (-1), RS_UNIT,           RS_KEY,            sort,           NULL) \
    RS_VALUE(max_allocation, BYTES,   (0),  RS_RANGE(1, 1e19), RS_RANGE(1, 1e15), max_allocation, NULL) \
    RS_WORD(accelerator, "auto", RS_KEY, accelerator, NULL, "auto", "portable", "own")
/* clang-format on */

#endif
