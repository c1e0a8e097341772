/* Lists an octree's cells by following its links as a device would, with nothing but device.h's rules. */
#ifndef TESTS_SUPPORT_OCTREE_WALK_H
#define TESTS_SUPPORT_OCTREE_WALK_H

#include "host/base/array.h"
#include "host/octree/svo.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

typedef ARRAY(voxel) voxel_list;

static inline void walk_node(uint8_t *const *pages, uint32_t id, uint32_t index, uint64_t key, uint32_t level,
                             voxel_list *out) {
    const uint8_t *bytes = pages[id];
    const rs_octree_page *page = (const void *)bytes;
    if (index >= page->node_count)
        cr_assert_fail("a link leads past the nodes of page %u", id);
    const rs_octree_node node = ((const rs_octree_node *)(page + 1))[index];
    for (uint32_t bit = 0, rank = 0; bit < 64; bit++) {
        if (!(node.mask >> bit & 1))
            continue;
        const size_t cell = node.first_cell + rank;
        voxel found = {.key = key << 6 | bit, .value = {.normal = {NO_NORMAL, 0}}};
        if (page->colors)
            memcpy(found.value.color, bytes + page->colors + 3 * cell, 3);
        if (page->normals)
            memcpy(found.value.normal, bytes + page->normals + 2 * cell, 2);
        found.value.material = page->materials ? bytes[page->materials + cell] : 0;
        if (page->level < level)
            walk_node(pages, node.child_page, node.first_child + rank, found.key, level, out);
        else if (!ARRAY_PUSH(out, found))
            cr_assert_fail("out of memory");
        rank++;
    }
}

/* The cells of the nodes at one level, in the order of their keys. The caller frees them. */
static inline voxel_list walk_level(svo *tree, uint32_t level) {
    const rs_octree view = svo_view(tree);
    uint8_t **pages = calloc(view.page_count, sizeof *pages);
    rs_error error = NO_ERROR;
    for (uint64_t id = 0, bytes_read = 0; id < view.page_count; id++) {
        void *page = pages[id] = aligned_alloc(16, RS_OCTREE_PAGE_BYTES);
        cr_assert(view.read_pages(view.context, &id, &page, 1, &bytes_read, &error), "%s", error.message);
    }
    voxel_list found = {0};
    walk_node(pages, 0, 0, 0, level, &found);
    for (uint64_t id = 0; id < view.page_count; id++)
        free(pages[id]);
    free((void *)pages);
    return found;
}

#endif
