/* Writes the bundled scenes' meshes, each a grid over a parametric surface, as PLY files in the working
 * directory. Build the target scene_meshes to renew those in scenes/meshes. */
#include "host/base/array.h"
#include "host/base/output.h"
#include "host/base/space.h"

#include <assert.h>

#define TURN (2 * M_PI)

/* A uniform cubic B-spline through points in the XY plane, which it meets at both ends; t is from 0 to 1. */
static vector spline(const vector *points, size_t count, double t) {
    const double position = t * (double)(count + 1);
    const double f = position - floor(position);
    const double weights[4] = {pow(1 - f, 3), 3 * f * f * (f - 2) + 4, 3 * f * (1 + f - f * f) + 1,
                               pow(f, 3)};
    vector sum = {0};
    for (int i = 0; i < 4; i++) {
        const double index = fmin(fmax(floor(position) + i - 2, 0), (double)count - 1);
        sum = vector_add(sum, vector_scale(points[(size_t)index], weights[i] / 6));
    }
    return sum;
}

/* Turns a point of a profile, whose x is a radius, about Y. */
static vector lathe(vector profile, double u) {
    return (vector){profile.x * sin(TURN * u), profile.y, profile.x * cos(TURN * u)};
}

/* Thrown on a wheel, with flutes that twist up its belly. */
static vector vase(double u, double v) {
    static const vector profile[] = {{0, 0, 0},     {.13, 0, 0},  {.14, 0, 0},     {.17, .06, 0},
                                     {.27, .22, 0}, {.29, .4, 0}, {.2, .58, 0},    {.08, .72, 0},
                                     {.06, .87, 0}, {.1, .99, 0}, {.095, 1.01, 0}, {.075, .99, 0},
                                     {.04, .87, 0}, {0, .7, 0}};
    vector point = spline(profile, COUNT_OF(profile), v);
    const double belly = point.y < 0.7 ? sin(M_PI * point.y / 0.7) : 0;
    point.x *= 1 + 0.035 * belly * cos(18 * TURN * (u + 0.25 * point.y));
    return lathe(point, u);
}

/* A closed solid: the profile runs out along the foot, up the outside and down the inside. */
static vector goblet(double u, double v) {
    static const vector profile[] = {{0, 0, 0},      {.19, 0, 0},     {.21, 0, 0},    {.21, .016, 0},
                                     {.1, .025, 0},  {.025, .05, 0},  {.016, .2, 0},  {.018, .38, 0},
                                     {.06, .44, 0},  {.2, .5, 0},     {.26, .65, 0},  {.22, .85, 0},
                                     {.185, .99, 0}, {.18, 1.004, 0}, {.172, .99, 0}, {.208, .85, 0},
                                     {.246, .65, 0}, {.19, .515, 0},  {.06, .47, 0},  {0, .47, 0}};
    return lathe(spline(profile, COUNT_OF(profile), v), u);
}

/* A closed solid too, 1 high, with a thick bottom. */
static vector tumbler(double u, double v) {
    static const vector profile[] = {{0, 0, 0},     {.3, 0, 0},    {.34, 0, 0},    {.35, .04, 0},
                                     {.375, .5, 0}, {.4, .97, 0},  {.39, 1.01, 0}, {.375, .97, 0},
                                     {.35, .5, 0},  {.33, .17, 0}, {.32, .12, 0},  {.27, .12, 0},
                                     {0, .12, 0}};
    return lathe(spline(profile, COUNT_OF(profile), v), u);
}

/* What fills the tumbler. It reaches into the glass, so that no air is left between the two. */
static vector drink(double u, double v) {
    static const vector profile[] = {{0, .1, 0},    {.28, .1, 0},   {.335, .1, 0},  {.342, .17, 0},
                                     {.362, .5, 0}, {.372, .69, 0}, {.375, .73, 0}, {.355, .71, 0},
                                     {.33, .7, 0},  {0, .7, 0}};
    return lathe(spline(profile, COUNT_OF(profile), v), u);
}

/* A cube with melted edges, 1 wide. */
static vector ice(double u, double v) {
    const vector round = lathe((vector){sin(M_PI * v), -cos(M_PI * v), 0}, u);
    return vector_scale(round, 0.5 / pow(pow(round.x, 10) + pow(round.y, 10) + pow(round.z, 10), 0.1));
}

/* A Doric shaft, 1 high, with twenty flutes. */
static vector column(double u, double v) {
    const double capital = pow(fmax(0, (v - 0.94) / 0.06), 0.7);
    const double flute = capital > 0 ? 0 : 0.07 * fabs(sin(10 * TURN * u));
    return lathe((vector){(0.085 - 0.02 * v * v) * (1 - flute) + 0.032 * capital, v, 0}, u);
}

static vector knot_curve(double t) {
    const double radius = 0.3 + 0.13 * cos(3 * TURN * t);
    return (vector){radius * sin(2 * TURN * t), radius * cos(2 * TURN * t), 0.15 * sin(3 * TURN * t)};
}

/* A tube around a trefoil. */
static vector knot(double u, double v) {
    const vector along = vector_unit(vector_subtract(knot_curve(v + 1e-4), knot_curve(v - 1e-4)));
    const vector side = vector_unit(vector_cross(along, (vector){0, 0, 1}));
    const vector out =
        vector_add(vector_scale(side, cos(TURN * u)), vector_scale(vector_cross(along, side), sin(TURN * u)));
    return vector_add(knot_curve(v), vector_scale(out, 0.085));
}

/* A photographer's floor that curves up into a wall. */
static vector sweep(double u, double v) {
    static const vector profile[] = {{4, 0, 0}, {0, 0, 0}, {-1, 0, 0}, {-2, 0, 0}, {-2, 1, 0}, {-2, 4, 0}};
    const vector point = spline(profile, COUNT_OF(profile), v);
    return (vector){12 * (u - 0.5), point.y, point.x};
}

typedef struct surface {
    const char *path;
    vector (*point)(double u, double v);
    unsigned columns, rows; /* Of vertices. */
    bool wraps_u, wraps_v;
} surface;

static const surface surfaces[] = {
    {"vase.ply", vase, 144, 61, true, false},     {"goblet.ply", goblet, 48, 106, true, false},
    {"column.ply", column, 120, 51, true, false}, {"knot.ply", knot, 24, 240, true, true},
    {"sweep.ply", sweep, 2, 71, false, false},    {"tumbler.ply", tumbler, 48, 71, true, false},
    {"drink.ply", drink, 48, 45, true, false},    {"ice.ply", ice, 48, 25, true, false},
};

static void write_surface(FILE *stream, const surface *grid) {
    assert(grid->columns > 1 && grid->rows > 1 && grid->columns * grid->rows <= UINT16_MAX);
    const unsigned across = grid->columns - !grid->wraps_u;
    const unsigned down = grid->rows - !grid->wraps_v;
    fprintf(stream,
            "ply\nformat binary_%s_endian 1.0\ncomment Made by scenes/make_meshes.c\nelement vertex %u\n"
            "property float x\nproperty float y\nproperty float z\nelement face %u\n"
            "property list uchar ushort vertex_indices\nend_header\n",
            __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? "big" : "little", grid->columns * grid->rows,
            across * down);
    for (unsigned row = 0; row < grid->rows; row++)
        for (unsigned i = 0; i < grid->columns; i++) {
            float position[3];
            vector_store_floats(grid->point((double)i / across, (double)row / down), position);
            fwrite(position, sizeof position, 1, stream);
        }
    for (unsigned row = 0; row < down; row++)
        for (unsigned i = 0; i < across; i++) {
            fputc(4, stream);
            for (unsigned corner = 0; corner < 4; corner++) {
                const unsigned x = corner == 0 || corner == 3 ? i : i + 1 < grid->columns ? i + 1 : 0;
                const unsigned y = corner < 2 ? row : row + 1 < grid->rows ? row + 1 : 0;
                fwrite(&(uint16_t){(uint16_t)(y * grid->columns + x)}, sizeof(uint16_t), 1, stream);
            }
        }
}

static bool write_surfaces(rs_error *error) {
    for (size_t i = 0; i < COUNT_OF(surfaces); i++) {
        output_file output;
        if (!output_open(surfaces[i].path, &output, error))
            return false;
        write_surface(output.stream, &surfaces[i]);
        if (!output_commit(&output, error))
            return false;
    }
    return true;
}

int main(void) {
    rs_error error = NO_ERROR;
    if (write_surfaces(&error))
        return 0;
    fprintf(stderr, "%s\n", error.message);
    return 1;
}
