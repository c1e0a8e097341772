/* A .vox file's palette, materials, camera, sun and sky. MagicaVoxel does not publish what these numbers mean
 * to its renderer; docs/voxels.md gives the reading that is taken here. */
#include "host/base/space.h"
#include "host/formats/vox/vox.h"

/* The default palette is a cube of six steps a side, from white down and without black, and then ramps of
 * red, green, blue and grey through the steps that the cube leaves out. */
void vox_set_default_look(vox_file *vox) {
    static const uint8_t ramp[10] = {0xee, 0xdd, 0xbb, 0xaa, 0x88, 0x77, 0x55, 0x44, 0x22, 0x11};
    for (size_t i = 0; i < 255; i++) {
        const size_t steps[3] = {i / 36, i / 6 % 6, i % 6}, hue = (i - 215) / 10;
        for (size_t c = 0; c < 3; c++)
            vox->palette[i + 1][c] = i < 215                ? (uint8_t)(255 - 51 * steps[c])
                                     : hue == c || hue == 3 ? ramp[(i - 215) % 10]
                                                            : 0;
    }
    for (size_t index = 0; index < 256; index++)
        vox->materials[index] = SVO_MATTE;
}

static float clamped(double value, double low, double high) {
    return (float)fmin(fmax(value, low), high);
}

typedef struct vox_look {
    double metal, glass, emit, flux, roughness, ior;
} vox_look;

static void set_material(vox_file *vox, uint32_t index, vox_look look) {
    svo_material material = SVO_MATTE;
    if (look.metal > 0 || look.glass > 0)
        material = (svo_material){clamped(look.metal, 0, 1), clamped(look.roughness, 0, 1), 1,
                                  clamped(look.ior, 1, 3),   clamped(look.glass, 0, 1),     {0}};
    for (size_t c = 0; c < 3; c++)
        material.emission[c] = clamped(look.emit, 0, 1) * powf(10, clamped(look.flux, 0, 4));
    if (index < 256)
        vox->materials[index] = material;
}

/* Newer files give each kind's share its own name, and leave out one that is 0. */
static double share_of(byte_cursor entries, const char *name, const char *other_name) {
    double share = 0;
    if (!vox_numbers(entries, name, &share, 1))
        vox_numbers(entries, other_name, &share, 1);
    return share;
}

void vox_read_material(vox_file *vox, byte_cursor *bytes) {
    const uint32_t index = cursor_u32(bytes);
    const byte_cursor entries = vox_take_dictionary(bytes);
    const span type = vox_lookup(entries, "_type");
    const bool is_blend = span_is(type, "_blend");
    vox_look look = {.roughness = 0.1, .ior = 0.3};
    vox_numbers(entries, "_rough", &look.roughness, 1);
    vox_numbers(entries, "_flux", &look.flux, 1);
    vox_numbers(entries, "_ior", &look.ior, 1);
    look.ior += 1;
    vox_numbers(entries, "_ri", &look.ior, 1);
    /* A metal with no share of metal is still glossy. */
    if (is_blend || span_is(type, "_metal"))
        look.metal = fmax(share_of(entries, "_metal", "_weight"), 1e-6);
    if (is_blend || span_is(type, "_glass"))
        look.glass = fmax(share_of(entries, "_trans", "_alpha"), share_of(entries, "_weight", "_weight"));
    if (span_is(type, "_emit"))
        look.emit = share_of(entries, "_emit", "_weight");
    set_material(vox, index, look);
    if (index < 256)
        vox->is_cloud[index] = span_is(type, "_media") || span_is(type, "_cloud");
}

void vox_read_old_material(vox_file *vox, byte_cursor *bytes) {
    enum {
        ROUGHNESS = 1,
        IOR = 3,
        POWER = 5,
        PROPERTY_COUNT
    };
    const uint32_t index = cursor_u32(bytes), type = cursor_u32(bytes);
    const double weight = cursor_f32(bytes);
    const uint32_t present = cursor_u32(bytes);
    double values[PROPERTY_COUNT] = {[ROUGHNESS] = 0.1, [IOR] = 0.3};
    for (size_t i = 0; i < PROPERTY_COUNT; i++)
        values[i] = present >> i & 1 ? cursor_f32(bytes) : values[i];
    set_material(vox, index,
                 (vox_look){type == 1 ? weight : 0, type == 2 ? weight : 0, type == 3 ? weight : 0,
                            values[POWER], values[ROUGHNESS], 1 + values[IOR]});
}

void vox_finish_look(vox_file *vox) {
    for (size_t index = 0; index < 256; index++)
        for (size_t c = 0; c < 3; c++)
            vox->materials[index].emission[c] *= srgb_get_tables()->to_linear[vox->palette[index][c]];
}

/* With Y up. A yaw of 0 looks along the file's +Y, and a positive pitch upwards. */
static vector heading(double pitch_degrees, double yaw_degrees) {
    const double pitch = radians(pitch_degrees), yaw = radians(yaw_degrees);
    return (vector){-sin(yaw) * cos(pitch), sin(pitch), -cos(yaw) * cos(pitch)};
}

/* A file has ten slots for cameras. One in which nothing was saved has a distance of 0 or 1. */
void vox_read_camera(vox_file *vox, byte_cursor *bytes) {
    cursor_take(bytes, 4);
    const byte_cursor entries = vox_take_dictionary(bytes);
    double focus[3] = {0}, angles[3] = {0}, distance = 0, fov = 45;
    vox_numbers(entries, "_focus", focus, 3);
    vox_numbers(entries, "_angle", angles, 3);
    vox_numbers(entries, "_radius", &distance, 1);
    vox_numbers(entries, "_fov", &fov, 1);
    if (vox->has_camera || distance <= 1)
        return;
    vox->has_camera = true;
    const span mode = vox_lookup(entries, "_mode");
    const vector forward = heading(angles[0], angles[1]), level_up = heading(angles[0] + 90, angles[1]);
    const double roll = radians(angles[2]), limited_fov = clamped(fov, 1, 170);
    model_camera *camera = &vox->camera;
    *camera = (model_camera){.fov = span_is(mode, "orth") || span_is(mode, "iso") ? 0 : limited_fov,
                             .height = 2 * distance * tan(radians(limited_fov) / 2),
                             .focus_distance = distance};
    vector_store(forward, camera->forward);
    vector_store(vector_subtract(vector_scale(level_up, cos(roll)),
                                 vector_scale(vector_cross(forward, level_up), sin(roll))),
                 camera->up);
    vector_store(vector_subtract((vector){focus[0], focus[2], -focus[1]}, vector_scale(forward, distance)),
                 camera->position);
}

void vox_read_lighting(vox_file *vox, byte_cursor *bytes) {
    const byte_cursor entries = vox_take_dictionary(bytes);
    const bool is_sun = span_is(vox_lookup(entries, "_type"), "_inf");
    double amount = 0;
    if (span_is(vox_lookup(entries, "_type"), "_env") && vox_numbers(entries, "_mode", &amount, 1))
        vox->has_other_sky = amount != 0;
    if (span_is(vox_lookup(entries, "_type"), "_fog_uni") && vox_numbers(entries, "_d", &amount, 1))
        vox->has_fog = amount > 0;
    if (!is_sun && !span_is(vox_lookup(entries, "_type"), "_uni"))
        return;
    double intensity = 0.7, tint[3] = {255, 255, 255}, angles[2] = {50, 50}, area = 0.07;
    vox_numbers(entries, "_i", &intensity, 1);
    vox_numbers(entries, "_k", tint, 3);
    vox_numbers(entries, "_angle", angles, 2);
    vox_numbers(entries, "_area", &area, 1);
    /* At an intensity of 1, either one makes a white surface that faces it show as 1. */
    for (size_t c = 0; c < 3; c++)
        (is_sun ? vox->sun : vox->sky)[c] =
            fmax(intensity, 0) * (is_sun ? M_PI : 1) * srgb_to_linear(clamped(tint[c] / 255, 0, 1));
    *(is_sun ? &vox->has_sun : &vox->has_sky) = true;
    if (!is_sun)
        return;
    const double degrees_of_full_area = 43.5; /* As opengametools' ogt_vox.h gives it. */
    vox->sun_angle = degrees_of_full_area * clamped(area, 0, 1);
    vector_store(heading(-angles[0], angles[1]), vox->sun_direction);
}
