/* Growable arrays, and allocation whose size cannot overflow. */
#ifndef HOST_BASE_ARRAY_H
#define HOST_BASE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <sys/param.h>

#define COUNT_OF(fixed_array) (sizeof(fixed_array) / sizeof((fixed_array)[0]))

/* An array of `type`; all zeros is an empty one. The macros take its address, and evaluate it repeatedly. */
#define ARRAY(type)             \
    struct {                    \
        type *data;             \
        size_t count, capacity; \
    }

typedef ARRAY(const char *) text_array;

/* These are false, and leave the array as it was, when memory runs out. */
#define ARRAY_RESERVE(array, wanted)  \
    ((wanted) <= (array)->capacity || \
     array_grow((void *)&(array)->data, &(array)->capacity, wanted, sizeof *(array)->data))
#define ARRAY_PUSH(array, ...)                   \
    (ARRAY_RESERVE(array, (array)->count + 1) && \
     ((array)->data[(array)->count] = (__VA_ARGS__), ++(array)->count))

#define ARRAY_FREE(array) \
    (free((void *)(array)->data), (array)->data = NULL, (array)->count = (array)->capacity = 0)

/* Serves ARRAY_RESERVE: makes room for at least `wanted` elements behind the pointer at `data_address`. */
bool array_grow(void *data_address, size_t *capacity, size_t wanted, size_t element_size);

/* Like malloc(count * size), but NULL if that overflows, and never NULL merely because it is 0. */
void *allocate_array(size_t count, size_t size);

/* Gives back the memory past a block's first `size` bytes. Cannot fail. */
void *shrink_block(void *block, size_t size);

/* Into rising order. None may be NaN. */
void sort_numbers(double *values, size_t count);

/* Blocks from malloc() that are freed together. Unlike an arena's, each keeps its own bounds for a sanitizer.
 */
typedef ARRAY(void *) block_list;

/* Takes over a block, which may be NULL, and returns it; or NULL when memory runs out. */
void *blocks_keep(block_list *list, void *block);
void blocks_free(block_list *list);

#endif
