/* Makes and reads the strided arrays of the device ABI. */
#ifndef HOST_BASE_ABI_ARRAY_H
#define HOST_BASE_ABI_ARRAY_H

#include <raysplit/device.h>
#include <string.h>
#include <sys/param.h>

#define ABI_ARRAY(elements, element_count) ((rs_array){elements, element_count, sizeof *(elements)})

/* Borrows an ARRAY() of host/base/array.h. */
#define ABI_ARRAY_OF(array) ABI_ARRAY((array).data, (array).count)

#define ABI_ELEMENT(type, array, index) \
    (*(type const *)(const void *)((const char *)(array).data + (index) * (array).stride))

/* A copy of a struct that starts with `size`, with zeros for what its writer did not know; all zeros for
 * NULL. */
#define ABI_READ(type, pointer) (*(type *)abi_read(&(type){0}, sizeof(type), pointer))

static inline void *abi_read(void *copy, size_t size, const void *given) {
    if (given)
        memcpy(copy, given, MIN(*(const uint32_t *)given, size));
    return copy;
}

/* NULL if the node leaves the parameter at its default. */
static inline const rs_parameter *find_parameter(const rs_node *node, const char *name) {
    for (uint64_t i = 0; i < node->parameters.count; i++)
        if (strcmp(ABI_ELEMENT(rs_parameter, node->parameters, i).name, name) == 0)
            return &ABI_ELEMENT(rs_parameter, node->parameters, i);
    return NULL;
}

#endif
