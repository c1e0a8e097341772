/* Writes the gallery's column of smoke, as an NRRD grid, to the path given. It is a heap of round puffs that
 * grow as they rise, with smaller billows on their surfaces. */
#include "host/base/output.h"
#include "scenes/noise.h"

enum {
    WIDTH = 288,
    HEIGHT = 192,
    DEPTH = 128,
    PUFFS = 90
};

typedef struct puff {
    vector centre;
    double radius;
} puff;

/* The column leans with the wind, and spreads. Lengths are cells. */
static puff make_puff(int index) {
    const double age = (index + 0.5) / PUFFS;
    const double spread = 3 + 30 * age;
    const vector drift = {2 * random_at(index, 1, 0) - 1, 2 * random_at(index, 2, 0) - 1,
                          2 * random_at(index, 3, 0) - 1};
    const vector axis = {42 + 182 * pow(age, 1.7), 4 + 128 * pow(age, 0.75), DEPTH / 2.0};
    return (puff){vector_step(axis, drift, 0.85 * spread), spread * (0.5 + 0.3 * random_at(index, 4, 0)) + 3};
}

/* The distance to the nearest of scattered points, one for each unit cell (Worley 1996). */
static double cell_distance(vector point) {
    double nearest = 1;
    for (int i = 0; i < 27; i++) {
        const int x = (int)floor(point.x) + i % 3 - 1;
        const int y = (int)floor(point.y) + i / 3 % 3 - 1;
        const int z = (int)floor(point.z) + i / 9 - 1;
        const vector seed = {x + random_at(x, y, z), y + random_at(x, y, z + 999),
                             z + random_at(x + 999, y, z)};
        nearest = fmin(nearest, vector_length(vector_subtract(seed, point)));
    }
    return nearest;
}

static double density_at(const puff *puffs, vector point) {
    double depth = -INFINITY;
    for (int i = 0; i < PUFFS; i++)
        depth = fmax(depth, puffs[i].radius - vector_length(vector_subtract(point, puffs[i].centre)));
    const double size = 0.45 + 0.55 * point.y / 130;
    if (depth < -5 * size)
        return 0;
    depth += size * (8 - 10 * cell_distance(vector_scale(point, 1 / 15.0)) -
                     5 * cell_distance(vector_scale(point, 1 / 6.0)));
    const double thinning =
        1 - 0.85 * ramp(130, WIDTH, point.x + 30 * fractal_noise(vector_scale(point, 1 / 25.0), 2));
    return ramp(-0.5, 1.5, depth) * thinning;
}

int main(int count, char **arguments) {
    rs_error error = NO_ERROR;
    output_file output;
    if (count == 2 && output_open(arguments[1], &output, &error)) {
        puff puffs[PUFFS];
        for (int i = 0; i < PUFFS; i++)
            puffs[i] = make_puff(i);
        fprintf(output.stream, "NRRD0004\ntype: uint8\ndimension: 3\nsizes: %d %d %d\nencoding: raw\n\n",
                WIDTH, HEIGHT, DEPTH);
        for (int z = 0; z < DEPTH; z++)
            for (int y = 0; y < HEIGHT; y++)
                for (int x = 0; x < WIDTH; x++)
                    fputc((int)lround(100 * density_at(puffs, (vector){x, y, z})), output.stream);
        if (output_commit(&output, &error))
            return 0;
    }
    fprintf(stderr, "%s\n", count == 2 ? error.message : "usage: make_smoke FILE.nrrd");
    return 1;
}
