/* Embree, the CPU's list of large triangles and the portable BVH against brute force, through the depth and
 * the object id of each pixel's centre. */
#include "tests/support/brute_force.h"
#include "tests/support/program.h"

#include <stdio.h>

TestSuite(intersect, .init = workspace_enter, .fini = workspace_leave);

enum {
    MANY = 4500, /* Too many to be copied for each object, so that both levels of the trees serve. */
    FEW = 20,    /* Three times as many fit in the list of large triangles. */
    OBJECTS = 3,
    SIDE = 24
};

typedef struct soup {
    const char *path;
    int count;
    double triangles[MANY][3][3];
} soup;

static soup fine = {.path = "fine.obj", .count = MANY}, coarse = {.path = "coarse.obj", .count = FEW};
static const double scales[OBJECTS][3] = {{1, 1, 1}, {-1, 0.5, 1}, {0.5, 2, -1}};
static const double moves[OBJECTS][3] = {{0, 0, 0}, {0.5, 0.5, -1}, {-0.5, 0, 1}};

static void write_soup(soup *mesh, double size) {
    FILE *file = fopen(mesh->path, "w");
    uint64_t state = 7;
    for (int i = 0; i < mesh->count; i++) {
        double centre[3];
        random_in_cube(&state, 1, centre);
        for (int corner = 0; corner < 3; corner++) {
            double *p = mesh->triangles[i][corner];
            random_in_cube(&state, size, p);
            for (int axis = 0; axis < 3; axis++)
                p[axis] = (float)(p[axis] + centre[axis]);
            (void)fprintf(file, "v %.9g %.9g %.9g\n", p[0], p[1], p[2]);
        }
        (void)fprintf(file, "f -3 -2 -1\n");
    }
    cr_assert_eq(fclose(file), 0);
}

static void write_scene(const soup *const *meshes) {
    write_soup(&fine, 0.04);
    write_soup(&coarse, 0.6);
    FILE *file = fopen("soup.ini", "w");
    (void)fprintf(file,
                  "[render]\nwidth=%d\nheight=%d\nsamples=1\n[film]\npasses=depth "
                  "object_id\n[world]\ncolor=1\n[camera]\nposition=0 0 4\nlook_at=0 0 0\nfov=30\n",
                  SIDE, SIDE);
    for (int i = 0; i < OBJECTS; i++)
        (void)fprintf(file, "[object o%d]\nfile=%s\nscale=%g %g %g\ntranslate=%g %g %g\n", i, meshes[i]->path,
                      scales[i][0], scales[i][1], scales[i][2], moves[i][0], moves[i][1], moves[i][2]);
    cr_assert_eq(fclose(file), 0);
}

/* The direction's z is -1, so the distance is the depth. Gives the object's id, or 0. */
static int brute_force(const soup *const *meshes, int x, int y, double *depth) {
    const double slope = tan(15 * M_PI / 180) * 2 / SIDE;
    const double in_world[3] = {(x + 0.5 - SIDE / 2.0) * slope, (SIDE / 2.0 - y - 0.5) * slope, -1};
    int id = 0;
    for (int object = 0; object < OBJECTS; object++) {
        double origin[3], direction[3], uv[2];
        for (int axis = 0; axis < 3; axis++) {
            origin[axis] = ((axis == 2 ? 4 : 0) - moves[object][axis]) / scales[object][axis];
            direction[axis] = in_world[axis] / scales[object][axis];
        }
        for (int i = 0; i < meshes[object]->count; i++) {
            const double t = triangle_distance_exactly(origin, direction, meshes[object]->triangles[i], uv);
            if (t > 0 && (id == 0 || t < *depth)) {
                *depth = t;
                id = object + 1;
            }
        }
    }
    return id;
}

static void expect_as_brute_force(const soup *const *meshes) {
    write_scene(meshes);
    for (int portable = 0; portable < 2; portable++) {
        RENDER("soup.ini", "-o", "soup.exr", "--set",
               portable ? "device.accelerator=portable" : "device.accelerator=own");
        size_t count;
        float *depths = read_channel("soup.exr", "depth.Z", &count);
        float *ids = read_channel("soup.exr", "object_id.X", &count);
        int seen[OBJECTS + 1] = {0};
        for (int i = 0; i < SIDE * SIDE; i++) {
            double depth = 0;
            const int id = brute_force(meshes, i % SIDE, i / SIDE, &depth);
            cr_assert(ids[i] == (float)id && (id == 0 || fabs(depths[i] - depth) < 1e-4),
                      "pixel %d, portable: %d", i, portable);
            seen[id]++;
        }
        cr_assert(seen[0] > 20 && seen[1] > 20 && seen[2] > 10 && seen[3] > 20);
        free(depths);
        free(ids);
    }
}

Test(intersect, in_the_trees) {
    expect_as_brute_force((const soup *[]){&fine, &fine, &fine});
}

Test(intersect, among_large_triangles) {
    expect_as_brute_force((const soup *[]){&coarse, &coarse, &coarse});
}

Test(intersect, among_large_triangles_and_a_tree) {
    expect_as_brute_force((const soup *[]){&coarse, &fine, &coarse});
}
