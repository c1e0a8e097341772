/* Colour primaries other than those of Rec. 709, as EXR and HDR headers and ICC profiles give them. */
#include "host/base/cursor.h"
#include "host/base/space.h"
#include "host/image/decoders.h"

static vector xyz_of(const float *xy) {
    return (vector){xy[0], xy[1], 1.0 - xy[0] - xy[1]};
}

static vector white_of(const float *xy) {
    return vector_scale(xyz_of(xy), 1.0 / xy[1]);
}

static affine scaling(vector factors) {
    return (affine){{{factors.x}, {0, factors.y}, {0, 0, factors.z}}};
}

/* The primaries are scaled so that equal amounts of them give the white, at a luminance of 1. */
static affine rgb_to_xyz(const float chromaticities[8]) {
    const vector r = xyz_of(chromaticities), g = xyz_of(chromaticities + 2), b = xyz_of(chromaticities + 4);
    const affine primaries = {{{r.x, g.x, b.x}, {r.y, g.y, b.y}, {r.z, g.z, b.z}}};
    const affine inverse = affine_inverse(&primaries);
    const affine amounts = scaling(affine_direction(&inverse, white_of(chromaticities + 6)));
    return affine_compose(&primaries, &amounts);
}

/* Bradford's chromatic adaptation, in XYZ. */
static affine adaptation(const float from_white[2], const float to_white[2]) {
    const affine to_cones = {
        {{0.8951, 0.2664, -0.1614}, {-0.7502, 1.7135, 0.0367}, {0.0389, -0.0685, 1.0296}}};
    const vector from = affine_direction(&to_cones, white_of(from_white));
    const vector to = affine_direction(&to_cones, white_of(to_white));
    const affine gains = scaling((vector){to.x / from.x, to.y / from.y, to.z / from.z});
    const affine from_cones = affine_inverse(&to_cones), scaled = affine_compose(&gains, &to_cones);
    return affine_compose(&from_cones, &scaled);
}

void image_set_primaries(image *picture, const float chromaticities[8], const float neutral[2]) {
    static const float rec709[8] = {0.64F, 0.33F, 0.3F, 0.6F, 0.15F, 0.06F, 0.3127F, 0.329F};
    const affine to_xyz = rgb_to_xyz(chromaticities), from_rec709 = rgb_to_xyz(rec709);
    const affine adapt = adaptation(neutral ? neutral : rec709 + 6, rec709 + 6);
    const affine adapted = affine_compose(&adapt, &to_xyz), to_rec709 = affine_inverse(&from_rec709);
    const affine whole = affine_compose(&to_rec709, &adapted);
    double departure = 0;
    for (size_t i = 0; i < 9; i++) {
        picture->tags.to_rec709[i / 3][i % 3] = (float)fmin(fmax(whole.rows[i / 3][i % 3], -1e3), 1e3);
        departure += fabs(whole.rows[i / 3][i % 3] - (i % 4 == 0));
    }
    /* Writers round Rec. 709's own numbers, and some write zeros for "not known". */
    picture->tags.has_primaries =
        departure > 5e-3 && departure < 1e3 && fabs(affine_determinant(&whole)) > 1e-3;
}

/* The X of the primary whose tag has that name, or NaN. */
static double profile_primary(byte_cursor profile, const char *name) {
    byte_cursor tags = profile;
    cursor_take(&tags, 128);
    for (uint32_t left = cursor_u32(&tags); left > 0 && !tags.overrun; left--) {
        const uint8_t *tag = cursor_take(&tags, 4);
        const uint64_t offset = cursor_u32(&tags);
        cursor_take(&tags, 4);
        if (tag && memcmp(tag, name, 4) == 0 && cursor_take(&profile, offset + 8))
            return (int32_t)cursor_u32(&profile) / 65536.0;
    }
    return NAN;
}

bool profile_is_srgb(const void *bytes, size_t size) {
    const size_t space_at = 16;
    const double srgb_red = 0.436, srgb_green = 0.385; /* With the D50 white that every profile uses. */
    byte_cursor profile = cursor_over(bytes, size);
    profile.big_endian = true;
    if (size >= space_at + 4 && memcmp(profile.at + space_at, "GRAY", 4) == 0)
        return true;
    return fabs(profile_primary(profile, "rXYZ") - srgb_red) < 0.01 &&
           fabs(profile_primary(profile, "gXYZ") - srgb_green) < 0.01;
}
