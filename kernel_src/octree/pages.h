/* Finds pages in the cache, and notes for the host which were used and which are missed.
 * The page table holds one more than a page's slot, or 0. It changes only while no kernel runs. */
#ifndef KERNEL_OCTREE_PAGES_H
#define KERNEL_OCTREE_PAGES_H

#include "kernel_src/base/call.h"
#include "kernel_src/octree/layout.h"

typedef struct rs_pages {
    const RS_GLOBAL uint32_t *table;
    const RS_GLOBAL char *cache[RS_CACHE_BUFFERS];
    uint32_t buffer_slots;
    RS_GLOBAL uint32_t *used;   /* For each slot, whether a ray of this queue has entered it. */
    RS_GLOBAL uint32_t *demand; /* For each page, how many rays of this queue want it. */
} rs_pages;

RS_DEVICE rs_pages pages_of(const RS_PRIVATE rs_call *call) {
    rs_pages pages;
    pages.table = (const RS_GLOBAL uint32_t *)call->buffers[RS_BUFFER_PAGE_TABLE];
    for (uint32_t i = 0; i < RS_CACHE_BUFFERS; i++)
        pages.cache[i] = (const RS_GLOBAL char *)call->buffers[RS_BUFFER_CACHE + i];
    pages.buffer_slots = call->values.trace.buffer_slots;
    pages.used = (RS_GLOBAL uint32_t *)call->buffers[RS_BUFFER_USED];
    pages.demand = (RS_GLOBAL uint32_t *)call->buffers[RS_BUFFER_DEMAND];
    return pages;
}

RS_DEVICE const RS_GLOBAL rs_page_header *page_in_slot(const RS_PRIVATE rs_pages *pages, uint32_t slot) {
    const RS_GLOBAL char *buffer = pages->cache[0];
    for (uint32_t i = 1; i < RS_CACHE_BUFFERS && slot >= pages->buffer_slots;
         i++, slot -= pages->buffer_slots)
        buffer = pages->cache[i];
    return (const RS_GLOBAL rs_page_header *)(const RS_GLOBAL void *)(buffer +
                                                                      (uint64_t)slot * RS_PAGE_BYTES);
}

RS_DEVICE const RS_GLOBAL rs_voxel_node *page_node(const RS_GLOBAL rs_page_header *page, uint32_t node) {
    return (const RS_GLOBAL rs_voxel_node *)(const RS_GLOBAL void *)(page + 1) + node;
}

/* How many of a node's cells come before cell `bit`. */
RS_DEVICE uint32_t cells_before(uint64_t mask, uint32_t bit) {
    const uint64_t below = mask & (((uint64_t)1 << bit) - 1);
    return rs_count_bits((uint32_t)below) + rs_count_bits((uint32_t)(below >> 32));
}

/* A cell's sRGB colour in the low three bytes, and its material in the fourth. */
RS_DEVICE uint32_t cell_paint(const RS_GLOBAL rs_page_header *page, uint32_t cell) {
    const RS_GLOBAL uint8_t *bytes = (const RS_GLOBAL uint8_t *)page;
    const RS_GLOBAL uint8_t *color = bytes + page->colors + (uint64_t)cell * 3;
    const uint32_t rgb =
        page->colors ? color[0] | (uint32_t)color[1] << 8 | (uint32_t)color[2] << 16 : 0xffffffu;
    return page->materials ? rgb | (uint32_t)bytes[page->materials + cell] << 24 : rgb;
}

RS_DEVICE uint32_t cell_normal(const RS_GLOBAL rs_page_header *page, uint32_t cell) {
    const RS_GLOBAL uint8_t *normal = (const RS_GLOBAL uint8_t *)page + page->normals + (uint64_t)cell * 2;
    return page->normals ? normal[0] | (uint32_t)normal[1] << 8 : RS_NO_NORMAL;
}

#endif
