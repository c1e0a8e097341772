/* Ear clipping (Meisters 1975), in the coordinate plane that the polygon faces most. */
#include "host/formats/common/triangulate.h"

#include <stddef.h>

vector polygon_area_vector(const polygon_corner *corners, uint32_t count) {
    vector sum = {0};
    for (uint32_t i = 2; i < count; i++)
        sum = vector_add(sum, vector_cross(vector_subtract(corners[i - 1].position, corners[0].position),
                                           vector_subtract(corners[i].position, corners[0].position)));
    return sum;
}

/* Lays the corners out as an anticlockwise ring in the plane. */
static void project(polygon_corner *corners, uint32_t count) {
    double normal[3], position[3];
    vector_store(polygon_area_vector(corners, count), normal);
    size_t facing = 0;
    for (size_t axis = 1; axis < 3; axis++)
        if (fabs(normal[axis]) > fabs(normal[facing]))
            facing = axis;
    for (uint32_t i = 0; i < count; i++) {
        vector_store(corners[i].position, position);
        corners[i].x = position[(facing + 1) % 3];
        corners[i].y = position[(facing + 2) % 3] * copysign(1, normal[facing]);
        corners[i].previous = i ? i - 1 : count - 1;
        corners[i].next = i + 1 < count ? i + 1 : 0;
    }
}

/* Positive if the way from a through b to c turns left. */
static double turn(const polygon_corner *a, const polygon_corner *b, const polygon_corner *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static bool coincide(const polygon_corner *a, const polygon_corner *b) {
    return a->x == b->x && a->y == b->y;
}

/* Whether a fan from the first corner covers the polygon once, as it does any convex one. */
static bool is_fan(const polygon_corner *corners, uint32_t count) {
    for (uint32_t i = 2; i < count; i++)
        if (turn(&corners[0], &corners[i - 1], &corners[i]) < 0)
            return false;
    return true;
}

/* A corner that repeats one of the ear's own does not block it: that is how a bridge to a hole looks. */
static bool is_ear(const polygon_corner *corners, uint32_t tip) {
    const polygon_corner *b = &corners[tip], *a = &corners[b->previous], *c = &corners[b->next];
    const double area = turn(a, b, c);
    if (area <= 0)
        return area == 0;
    for (uint32_t i = c->next; i != b->previous; i = corners[i].next) {
        const polygon_corner *p = &corners[i];
        if (turn(c, a, p) >= 0 && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && !coincide(p, a) &&
            !coincide(p, b) && !coincide(p, c))
            return false;
    }
    return true;
}

static uint32_t *clip(polygon_corner *corners, uint32_t tip, uint32_t *triangle) {
    const polygon_corner *ear = &corners[tip];
    corners[ear->previous].next = ear->next;
    corners[ear->next].previous = ear->previous;
    triangle[0] = ear->previous;
    triangle[1] = tip;
    triangle[2] = ear->next;
    return triangle + 3;
}

bool triangulate(polygon_corner *corners, uint32_t count, uint32_t *triangles) {
    project(corners, count);
    uint32_t tip = 1, left = count;
    if (!is_fan(corners, count)) {
        if (count > CONCAVE_MAX_CORNERS)
            return false;
        for (uint32_t misses = 0; left > 3 && misses < left;) {
            if (is_ear(corners, tip)) {
                triangles = clip(corners, tip, triangles);
                left--;
                misses = 0;
                /* Stepping back finds the ear that this one uncovered without another lap. */
                tip = corners[tip].previous;
            } else {
                misses++;
                tip = corners[tip].next;
            }
        }
    }
    /* What is left is a fan, or crosses itself and has no right answer. */
    for (; left >= 3; left--, tip = corners[tip].next)
        triangles = clip(corners, tip, triangles);
    return true;
}
