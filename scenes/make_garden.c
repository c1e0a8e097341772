/* Writes the gallery's garden, as Gaussian splats in a .splat file, to the path given. As in a capture, its
 * light is in its colours, and its sky is splats too. */
#include "host/base/output.h"
#include "scenes/noise.h"

#define TERRACE_RADIUS 2.3
#define SKY_RADIUS 60.0
#define GOLDEN_ANGLE 2.399963229728653

static const vector upward = {0, 1, 0};

typedef struct garden {
    FILE *stream;
    int draws;
} garden;

static double between(garden *made, double low, double high) {
    return low + (high - low) * random_at(made->draws++, 0, 0);
}

static vector on_circle(double angle, double radius, double height) {
    return (vector){radius * sin(angle), height, radius * cos(angle)};
}

static vector any_direction(garden *made) {
    const double height = between(made, -1, 1);
    return on_circle(between(made, 0, 2 * M_PI), sqrt(1 - height * height), height);
}

static vector blend(vector from, vector to, double share) {
    return vector_step(from, vector_subtract(to, from), share);
}

/* A splat that is round about an axis: a disc if it is shorter than wide, and a needle if longer. Files have
 * Y down and Z forward. */
static void put_splat(garden *made, vector centre, vector axis, double width, double length, vector color) {
    const vector z = vector_unit(vector_multiply(axis, (vector){1, -1, -1}));
    const double side = z.z < 0 ? -1 : 1, half = sqrt(2 + 2 * side * z.z);
    const float floats[] = {(float)centre.x, (float)-centre.y, (float)-centre.z,
                            (float)width,    (float)width,     (float)length};
    const double shares[] = {color.x,
                             color.y,
                             color.z,
                             0.95,
                             0.5 + half / 4,
                             0.5 - side * z.y / half / 2,
                             0.5 + side * z.x / half / 2,
                             0.5};
    fwrite(floats, sizeof floats, 1, made->stream);
    for (size_t i = 0; i < sizeof shares / sizeof *shares; i++)
        fputc((int)fmin(fmax(256 * shares[i], 0), 255), made->stream);
}

static void put_sky(garden *made) {
    const int count = 12000;
    for (int i = 0; i < count; i++) {
        const double height = 1 - 1.1 * (i + 0.5) / count;
        const vector toward = on_circle(i * GOLDEN_ANGLE, sqrt(1 - height * height), height);
        const vector clear =
            blend((vector){0.95, 0.93, 0.88}, (vector){0.5, 0.7, 0.98}, ramp(-0.05, 0.45, height));
        const double cloud = ramp(0, 0.6, fractal_noise(vector_scale(toward, 1.6 / (fabs(height) + 0.3)), 4));
        put_splat(made, vector_scale(toward, SKY_RADIUS), toward, 1.4, 0.05,
                  blend(clear, (vector){1, 1, 1}, cloud));
    }
}

/* Rings of stones, with dark joints. */
static vector paving(vector point) {
    const double ring = hypot(point.x, point.z) / 0.46, stones = 3 + 5 * floor(ring);
    const double along = (atan2(point.x, point.z) / (2 * M_PI) + 0.5) * stones + random_at((int)ring, 1, 1);
    const double joint =
        fmin(0.46 * fabs(ring - round(ring)), fabs(along - round(along)) * 2 * M_PI * 0.46 * ring / stones);
    const vector stone = blend((vector){0.8, 0.72, 0.62}, (vector){0.76, 0.58, 0.46},
                               random_at((int)ring, (int)fmod(along, stones), 2));
    return blend((vector){0.3, 0.31, 0.22},
                 vector_scale(stone, 1 + 0.05 * fractal_noise(vector_scale(point, 7), 3)),
                 ramp(0.004, 0.016, joint));
}

static vector lawn(vector point) {
    return blend((vector){0.25, 0.42, 0.13}, (vector){0.5, 0.62, 0.22},
                 0.5 + 0.4 * fractal_noise(vector_scale(point, 0.7), 3));
}

static void put_ground(garden *made) {
    const int stones = 160000, turfs = 30000, blades = 90000;
    for (int i = 0; i < stones; i++) {
        const vector at = on_circle(i * GOLDEN_ANGLE, TERRACE_RADIUS * sqrt((i + 0.5) / stones), 0);
        put_splat(made, at, upward, 0.007, 0.0005, paving(at));
    }
    for (int i = 0; i < turfs; i++) {
        const double radius = TERRACE_RADIUS * pow(SKY_RADIUS / TERRACE_RADIUS, (i + 0.5) / turfs);
        const vector at = on_circle(i * GOLDEN_ANGLE, radius, -0.01);
        put_splat(made, at, upward, 0.025 * radius, 0.001, vector_scale(lawn(at), 0.85));
    }
    for (int i = 0; i < blades; i++) {
        const double radius = TERRACE_RADIUS * pow(4, (i + 0.5) / blades);
        const vector at = on_circle(i * GOLDEN_ANGLE, radius, between(made, 0.01, 0.07));
        put_splat(made, at, vector_step(upward, any_direction(made), 0.4), 0.0018 * radius, 0.03,
                  vector_scale(lawn(at), 0.75 + 7 * at.y));
    }
}

/* A ball of leaves, darker inside and below, of which a share of the outer ones are blossoms. */
static void put_foliage(garden *made, vector centre, double radius, vector blossom, double share) {
    for (int i = 0; i < 2600; i++) {
        const vector outward = any_direction(made);
        const double depth = between(made, 0, 1);
        const vector bumps = vector_step(centre, outward, 2.5);
        const vector at = vector_step(centre, outward, radius * (1 - 0.3 * depth + 0.2 * noise_at(bumps)));
        const double light = (0.82 + 0.25 * outward.y) * (1 - 0.45 * depth) * between(made, 0.85, 1.15);
        const bool blooms = depth < 0.6 && 0.5 + 0.5 * noise_at(vector_scale(at, 7 / radius)) < share;
        put_splat(made, at, vector_step(outward, any_direction(made), 0.8), radius * (0.028 + 0.05 * depth),
                  0.004 * radius,
                  blooms ? vector_scale(blossom, 0.35 + 0.7 * light)
                         : vector_scale((vector){0.36, 0.56, 0.22}, light));
    }
}

static void put_tree(garden *made, vector foot, vector blossom, double share) {
    for (int i = 0; i < 40; i++)
        put_splat(made, vector_step(foot, upward, 0.05 * i), upward, 0.07 - 0.0008 * i, 0.06,
                  vector_scale((vector){0.33, 0.25, 0.2}, between(made, 0.8, 1.1)));
    for (int i = 0; i < 7; i++)
        put_foliage(made,
                    vector_add(vector_step(foot, upward, 2.4),
                               vector_multiply(any_direction(made), (vector){1, 0.5, 1})),
                    between(made, 0.7, 1), blossom, share);
}

static void put_plants(garden *made) {
    static const vector blossoms[] = {
        {0.95, 0.25, 0.3}, {1, 0.85, 0.3}, {0.62, 0.45, 0.92}, {1, 0.97, 0.94}, {1, 0.55, 0.2}};
    for (int i = 0; i < 46; i++) {
        const double radius = between(made, 0.3, 0.55);
        put_foliage(made, on_circle(i * 2 * M_PI / 46, between(made, 4.4, 5.8), 0.6 * radius), radius,
                    blossoms[i % 5], 0.47);
    }
    for (int i = 0; i < 16; i++)
        put_tree(made, on_circle(i * 2 * M_PI / 16 + 0.2, between(made, 9, 14), 0), (vector){1, 0.76, 0.84},
                 i % 3 ? 0.85 : 0);
}

int main(int count, char **arguments) {
    rs_error error = NO_ERROR;
    output_file output;
    if (count == 2 && output_open(arguments[1], &output, &error)) {
        garden made = {output.stream, 0};
        put_sky(&made);
        put_ground(&made);
        put_plants(&made);
        if (output_commit(&output, &error))
            return 0;
    }
    fprintf(stderr, "%s\n", count == 2 ? error.message : "usage: make_garden FILE.splat");
    return 1;
}
