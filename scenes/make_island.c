/* Writes the gallery's island, as a MagicaVoxel file, to the path given. Z is up, and the front is at low Y.
 */
#include "host/base/array.h"
#include "host/base/output.h"
#include "scenes/noise.h"

#include <string.h>

enum {
    WIDTH = 256,
    DEPTH = 176,
    HEIGHT = 128,
    SEA_LEVEL = 16,
    SHADES = 6 /* Of each paint, in the palette. */
};

typedef enum paint {
    AIR,
    SAND,
    ROCK,
    PALE_ROCK,
    GRASS,
    MEADOW,
    BARK,
    PINE,
    LEAVES,
    GOLD_LEAVES,
    RED_LEAVES,
    WHITE,
    RED,
    OCHRE,
    BLUE,
    TILES,
    SLATE,
    PLANKS,
    GLOW,
    PAINT_COUNT
} paint;

static const uint32_t srgb[PAINT_COUNT] = {
    [SAND] = 0xe6d2a4,        [ROCK] = 0x7d7670,       [PALE_ROCK] = 0xa2988a, [GRASS] = 0x628a34,
    [MEADOW] = 0x8da33e,      [BARK] = 0x58402c,       [PINE] = 0x2c5c38,      [LEAVES] = 0x5f9434,
    [GOLD_LEAVES] = 0xe8a82c, [RED_LEAVES] = 0xd2582a, [WHITE] = 0xf0ece2,     [RED] = 0xc2322a,
    [OCHRE] = 0xe6bc62,       [BLUE] = 0x6c9cc0,       [TILES] = 0xb85636,     [SLATE] = 0x454c58,
    [PLANKS] = 0x94704a,      [GLOW] = 0xffb050};

static uint8_t cells[HEIGHT][DEPTH][WIDTH]; /* Indices into the palette, or 0. */
static int ground[DEPTH][WIDTH];            /* The first cell of air. */
static bool is_taken[DEPTH][WIDTH];

static const struct cottage {
    int x, y, half_width, half_depth, height;
    paint walls, roof;
} cottages[] = {{112, 58, 8, 5, 8, WHITE, TILES}, {136, 66, 6, 5, 12, OCHRE, SLATE},
                {90, 64, 6, 4, 7, RED, SLATE},    {118, 82, 7, 5, 12, BLUE, TILES},
                {156, 78, 7, 4, 8, WHITE, TILES}, {97, 84, 5, 4, 8, WHITE, TILES},
                {187, 92, 6, 4, 7, WHITE, SLATE}};

static const int lighthouse[2] = {205, 84};

static void put(int x, int y, int z, paint color) {
    const bool is_built = color >= WHITE && color != TILES && color != PLANKS;
    const int shade = is_built ? SHADES / 2 : (int)(SHADES * random_at(x, y, z));
    if (x >= 0 && x < WIDTH && y >= 0 && y < DEPTH && z >= 0 && z < HEIGHT)
        cells[z][y][x] = (uint8_t)(color == AIR ? 0 : (int)color * SHADES + shade);
}

static void put_box(int x0, int x1, int y0, int y1, int z0, int z1, paint color) {
    for (int z = z0; z <= z1; z++)
        for (int y = y0; y <= y1; y++)
            for (int x = x0; x <= x1; x++)
                put(x, y, z, color);
}

/* With a rim that noise frays by up to `fraying`. */
static void put_disc(int x, int y, int z, double radius, double fraying, paint color) {
    const int reach = (int)(radius + fraying) + 1;
    for (int j = -reach; j <= reach; j++)
        for (int i = -reach; i <= reach; i++)
            if (hypot(i, j) <= radius + fraying * noise_at((vector){(x + i) / 2.0, (y + j) / 2.0, z / 2.0}))
                put(x + i, y + j, z, color);
}

/* 1 at the centre of an ellipse, and 0 at its rim. */
static double inside(vector point, double x, double y, double half_width, double half_depth) {
    return 1 - hypot((point.x - x) / half_width, (point.y - y) / half_depth);
}

static double land_height(int x, int y) {
    const vector flat = {x / 22.0, y / 22.0, 0};
    const vector at = {x + 7 * fractal_noise(flat, 3), y + 7 * fractal_noise((vector){flat.x, flat.y, 9}, 3),
                       0};
    const double shore = inside(at, 124, 90, 120, 82);
    const double hill = inside(at, 72, 108, 56, 46);
    double height = 2 + 14 * ramp(0, 0.42, shore) + 9 * ramp(0.36, 0.8, shore);
    height += 15 * ramp(0.05, 0.2, hill) + 30 * ramp(0.2, 1.05, hill);
    height += 17 * ramp(0, 0.6, inside(at, 140, 116, 62, 30));
    height = fmax(height, 2 + 38 * ramp(-0.12, 0.28, inside(at, 198, 88, 36, 26)));
    height = fmax(height, 30 * ramp(-0.5, 0.6, inside(at, 226, 48, 7, 7)));
    height = fmax(height, 23 * ramp(-0.5, 0.6, inside(at, 208, 38, 5, 5)));
    height = fmax(height, 26 * ramp(-0.5, 0.6, inside(at, 36, 50, 8, 7)));
    return height + 1.2 * fractal_noise(vector_scale(flat, 1.7), 3);
}

static int steepness(int x, int y) {
    int low = HEIGHT;
    int high = 0;
    for (int j = y > 0 ? y - 1 : y; j <= y + 1 && j < DEPTH; j++)
        for (int i = x > 0 ? x - 1 : x; i <= x + 1 && i < WIDTH; i++) {
            low = ground[j][i] < low ? ground[j][i] : low;
            high = ground[j][i] > high ? ground[j][i] : high;
        }
    return high - low;
}

static void build_column(int x, int y) {
    const int top = ground[y][x] - 1;
    const double patch = fractal_noise((vector){x / 14.0, y / 14.0, 3}, 2);
    const bool is_cliff = steepness(x, y) > 4;
    const bool is_beach = top < SEA_LEVEL + 3 + patch;
    for (int z = 0; z <= top; z++) {
        const paint stone = noise_at((vector){x / 30.0, y / 30.0, z / 1.7}) > 0 ? ROCK : PALE_ROCK;
        put(x, y, z, is_cliff || z < top - 2 ? stone : is_beach ? SAND : patch > 0 ? GRASS : MEADOW);
    }
    is_taken[y][x] = is_cliff || is_beach || y < 58;
}

static void claim(int x, int y, int half_width, int half_depth) {
    for (int j = y - half_depth; j <= y + half_depth; j++)
        for (int i = x - half_width; i <= x + half_width; i++)
            if (i >= 0 && i < WIDTH && j >= 0 && j < DEPTH)
                is_taken[j][i] = true;
}

static void build_cottage(const struct cottage *plan) {
    const int left = plan->x - plan->half_width;
    const int right = plan->x + plan->half_width;
    const int front = plan->y - plan->half_depth;
    const int back = plan->y + plan->half_depth;
    const int floor = ground[plan->y][plan->x] + 1;
    const int eaves = floor + plan->height;
    put_box(left - 1, right + 1, front - 2, back + 1, floor - 8, floor - 1, PALE_ROCK);
    put_box(left, right, front, back, floor, eaves, plan->walls);
    for (int step = 0; step <= plan->half_depth + 1; step++) {
        put_box(left - 1, right + 1, front - 1 + step, back + 1 - step, eaves + step, eaves + step,
                plan->roof);
        put_box(left - 1, right + 1, front + 1 + step, back - 1 - step, eaves + step, eaves + step, AIR);
        put_box(left, right, front + 1 + step, back - 1 - step, eaves + step, eaves + step, plan->walls);
    }
    put_box(right - 3, right - 2, plan->y + 1, plan->y + 2, eaves, eaves + plan->half_depth + 3, ROCK);
    for (int z = floor + 3; z + 2 < eaves; z += 5) {
        for (int x = left + 2; x + 1 < right; x += 4)
            put_box(x, x + 1, front, front, z, z + 1, random_at(x, front, z) < 0.7 ? GLOW : SLATE);
        put_box(left, left, plan->y - 1, plan->y, z, z + 1, GLOW);
        put_box(right, right, plan->y - 1, plan->y, z, z + 1, GLOW);
    }
    put_box(left + 6, left + 7, front, front, floor, floor + 4, BARK);
    claim(plan->x, plan->y - 4, plan->half_width + 5, plan->half_depth + 9);
}

static void build_lighthouse(int x, int y) {
    const int floor = ground[y][x];
    const int gallery = floor + 40;
    for (int z = floor - 6; z < gallery; z++)
        put_disc(x, y, z, z < floor + 2 ? 8.5 : 6.6 - 2.3 * (z - floor) / 40, 0,
                 z < floor + 2         ? PALE_ROCK
                 : (z - floor) / 8 % 2 ? RED
                                       : WHITE);
    put_disc(x, y, gallery, 6.5, 0, SLATE);
    put_disc(x, y, gallery + 1, 6.5, 0, SLATE);
    put_disc(x, y, gallery + 1, 5.4, 0, AIR);
    for (int z = gallery + 1; z <= gallery + 7; z++)
        put_disc(x, y, z, 3.2, 0, z < gallery + 3 ? WHITE : GLOW);
    for (int step = 0; step < 7; step++)
        put_disc(x, y, gallery + 8 + step, fmax(4.8 - step, 0.5), 0, RED);
    claim(x, y - 4, 14, 18);
}

static void build_boat(int x, int y, paint hull, int mast) {
    for (int i = -8; i <= 8; i++) {
        const int beam = (int)(3.4 * sqrt(1 - i * i / 70.0));
        put_box(x + i, x + i, y - beam, y + beam, SEA_LEVEL - 1, SEA_LEVEL + 1, hull);
        put_box(x + i, x + i, y - beam + 1, y + beam - 1, SEA_LEVEL + 1, SEA_LEVEL + 1, PLANKS);
        const int sail = i > 1 ? (9 - i) * mast / 9 : (i + 9) * mast / 10;
        put_box(x + i, x + i, y, y, SEA_LEVEL + (i == 1 ? 1 : 4), SEA_LEVEL + sail, i == 1 ? BARK : WHITE);
    }
}

static void build_pier(int x, int end) {
    int y = end;
    for (; ground[y][x] <= SEA_LEVEL + 2; y++) {
        put_box(x - 2, x + 2, y, y, SEA_LEVEL + 2, SEA_LEVEL + 2, PLANKS);
        for (int side = -3; side <= 3 && (y - end) % 6 == 0; side += 6)
            put_box(x + side, x + side, y, y, 0, SEA_LEVEL + 4, BARK);
    }
    put_box(x - 3, x - 3, end, end, SEA_LEVEL, SEA_LEVEL + 8, BARK);
    put(x - 3, end, SEA_LEVEL + 9, GLOW);
}

static void build_tree(int x, int y) {
    static const paint crowns[] = {LEAVES, GOLD_LEAVES, RED_LEAVES, LEAVES, GOLD_LEAVES};
    const int foot = ground[y][x];
    const double size = random_at(x, y, 201);
    put_box(x, x, y, y, foot - 1, foot + 6, BARK);
    if (foot + 22 * random_at(x, y, 202) > 52) {
        const int height = 11 + (int)(9 * size);
        for (int z = 0; z < height; z++)
            put_disc(x, y, foot + 3 + z, (height - z) * (z % 3 == 0 ? 0.27 : 0.17), 0.3, PINE);
    } else {
        const int radius = 4 + (int)(2.5 * size);
        const paint crown = crowns[(size_t)(random_at(x, y, 203) * 5)];
        for (int z = 1 - radius; z < radius; z++)
            put_disc(x, y, foot + 3 + radius + z, sqrt(radius * radius - z * z) - 0.4, 1.2, crown);
    }
    claim(x, y, 6, 6);
}

static void build_island(void) {
    for (int i = 0; i < WIDTH * DEPTH; i++)
        ground[i / WIDTH][i % WIDTH] = (int)fmax(1, land_height(i % WIDTH, i / WIDTH));
    for (int i = 0; i < WIDTH * DEPTH; i++)
        build_column(i % WIDTH, i / WIDTH);
    for (size_t i = 0; i < COUNT_OF(cottages); i++)
        build_cottage(&cottages[i]);
    build_lighthouse(lighthouse[0], lighthouse[1]);
    build_pier(126, 14);
    build_boat(141, 18, RED, 20);
    build_boat(78, 12, BLUE, 25);
    for (int attempt = 0; attempt < 2500; attempt++) {
        const int x = (int)(WIDTH * random_at(attempt, 0, 200));
        const int y = (int)(DEPTH * random_at(attempt, 1, 200));
        if (!is_taken[y][x])
            build_tree(x, y);
    }
}

static void write_word(FILE *stream, size_t word) {
    for (int shift = 0; shift < 32; shift += 8)
        fputc((int)(word >> shift & 0xff), stream);
}

static void write_chunk(FILE *stream, const char *name, size_t size, size_t children_size) {
    fputs(name, stream);
    write_word(stream, size);
    write_word(stream, children_size);
}

static void write_palette(FILE *stream) {
    write_chunk(stream, "RGBA", 1024, 0);
    for (int index = 1; index <= 256; index++) {
        const uint32_t color = index / SHADES < PAINT_COUNT ? srgb[index / SHADES] : 0;
        for (int shift = 16; shift >= 0; shift -= 8)
            fputc((int)((color >> shift & 0xff) * (0.9 + 0.02 * (index % SHADES))), stream);
        fputc(0xff, stream);
    }
}

static void write_model(FILE *stream) {
    static const char *const glow[] = {"_type", "_emit", "_emit", "1", "_flux", "1"};
    size_t material_size = 8;
    for (size_t i = 0; i < COUNT_OF(glow); i++)
        material_size += 4 + strlen(glow[i]);
    const uint8_t *cell = (const uint8_t *)cells;
    size_t count = 0;
    for (size_t i = 0; i < sizeof cells; i++)
        count += cell[i] != 0;
    fputs("VOX ", stream);
    write_word(stream, 150);
    write_chunk(stream, "MAIN", 0, 24 + 16 + 4 * count + 12 + 1024 + 12 + material_size);
    write_chunk(stream, "SIZE", 12, 0);
    write_word(stream, WIDTH);
    write_word(stream, DEPTH);
    write_word(stream, HEIGHT);
    write_chunk(stream, "XYZI", 4 + 4 * count, 0);
    write_word(stream, count);
    for (size_t i = 0; i < sizeof cells; i++)
        if (cell[i])
            write_word(stream,
                       i % WIDTH | i / WIDTH % DEPTH << 8 | i / WIDTH / DEPTH << 16 | (size_t)cell[i] << 24);
    write_palette(stream);
    write_chunk(stream, "MATL", material_size, 0);
    write_word(stream, GLOW * SHADES + SHADES / 2);
    write_word(stream, COUNT_OF(glow) / 2);
    for (size_t i = 0; i < COUNT_OF(glow); i++) {
        write_word(stream, strlen(glow[i]));
        fputs(glow[i], stream);
    }
}

int main(int count, char **arguments) {
    rs_error error = NO_ERROR;
    output_file output;
    if (count == 2 && output_open(arguments[1], &output, &error)) {
        build_island();
        write_model(output.stream);
        if (output_commit(&output, &error))
            return 0;
    }
    fprintf(stderr, "%s\n", count == 2 ? error.message : "usage: make_island FILE.vox");
    return 1;
}
