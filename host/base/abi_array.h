/* Makes and reads the strided arrays of the device ABI. */
#ifndef HOST_BASE_ABI_ARRAY_H
#define HOST_BASE_ABI_ARRAY_H

#include <raysplit/device.h>

#define ABI_ARRAY(elements, element_count) ((rs_array){elements, element_count, sizeof *(elements)})

/* Borrows an ARRAY() of host/base/array.h. */
#define ABI_ARRAY_OF(array) ABI_ARRAY((array).data, (array).count)

#define ABI_ELEMENT(type, array, index) \
    (*(type const *)(const void *)((const char *)(array).data + (index) * (array).stride))

#endif
