#include "host/base/array.h"

#include <stdint.h>
#include <string.h>

bool array_grow(void *data_address, size_t *capacity, size_t wanted, size_t element_size) {
    const size_t limit = PTRDIFF_MAX / element_size;
    if (wanted > limit)
        return false;
    size_t grown = *capacity + *capacity / 2 + 8;
    if (grown < wanted || grown > limit)
        grown = wanted;
    void *data;
    memcpy((void *)&data, data_address, sizeof data);
    data = realloc(data, grown * element_size);
    if (!data)
        return false;
    memcpy(data_address, (void *)&data, sizeof data);
    *capacity = grown;
    return true;
}

void *allocate_array(size_t count, size_t size) {
    if (size && count > PTRDIFF_MAX / size)
        return NULL;
    const size_t bytes = count * size;
    return malloc(bytes ? bytes : 1);
}

void *shrink_block(void *block, size_t size) {
    void *smaller = block ? realloc(block, size ? size : 1) : NULL;
    return smaller ? smaller : block;
}

void *blocks_keep(block_list *list, void *block) {
    if (ARRAY_PUSH(list, block))
        return block;
    free(block);
    return NULL;
}

void blocks_free(block_list *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->data[i]);
    ARRAY_FREE(list);
}

static int compare_numbers(const void *first, const void *second) {
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

void sort_numbers(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_numbers);
}
