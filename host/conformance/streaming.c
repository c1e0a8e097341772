/* An octree must give the same bits through the smallest cache that the device takes as through one that
 * holds it all, and a page that cannot be read must fail the render. */
#include "host/conformance/fixture.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <string.h>

enum {
    SAMPLES = 2
};

#define SCENE STUDIO "material pbr; place octree resolution=160 turn=30 scale=1.5,1,1.5; streaming lru lod=0;"
#define READ_FAILURE "the page was withheld on purpose"

/* Stands between a device and the octree. */
typedef struct page_counter {
    rs_octree source;
    atomic_uint_least64_t pages_read;
    uint64_t pages_allowed;
} page_counter;

static bool read_counted(void *context, const uint64_t *ids, void *const *pages, uint32_t count,
                         uint64_t *bytes_read, rs_error *error) {
    page_counter *counter = context;
    if (atomic_fetch_add(&counter->pages_read, count) + count > counter->pages_allowed)
        return FAIL_RUNTIME(error, READ_FAILURE);
    return counter->source.read_pages(counter->source.context, ids, pages, count, bytes_read, error);
}

/* Finds the smallest cache by trying each number of pages, since a device refuses one that is too small. */
static bool render_in_smallest_cache(fixture *set, page_counter *counter) {
    rs_octree *octree = &set->scene.octree;
    counter->source = *octree;
    octree->read_pages = read_counted;
    octree->context = counter;
    for (uint64_t pages = 1; pages < octree->page_count; pages++) {
        recipe_set(&set->scene.streaming, "cache", (double)(pages * RS_OCTREE_PAGE_BYTES));
        if (FIXTURE_CALL(set, load_scene, &set->scene.scene, RS_CHANGED_ALL))
            return fixture_render(set, RS_CHANGED_VIEW, SAMPLES);
        if (set->test->error.kind == RS_ERROR_RUNTIME)
            return false;
    }
    return SKIP_CHECK(set->test, "the device takes no cache smaller than the octree's %" PRIu64 " pages",
                      octree->page_count);
}

static bool streams(trial *test, const check *self) {
    page_counter counter = {.pages_allowed = UINT64_MAX};
    fixture whole = {0};
    fixture small = {0};
    bool ok = fixture_open(&whole, test, &test->target, self->recipe, NULL) &&
              fixture_open(&small, test, &test->target, self->recipe, self->options) &&
              fixture_render(&whole, RS_CHANGED_ALL, SAMPLES) && render_in_smallest_cache(&small, &counter) &&
              fixture_same_bits(&whole, &small, "under the smallest cache");
    if (ok && counter.pages_read <= counter.source.page_count)
        ok = FAIL_CHECK(test,
                        "expected the smallest cache to give pages up and read them again, but of %" PRIu64
                        " pages it read only %" PRIu64,
                        counter.source.page_count, (uint64_t)counter.pages_read);
    fixture_close(&whole);
    fixture_close(&small);
    return ok;
}

static bool reports_lost_page(trial *test, const check *self) {
    page_counter counter = {0};
    fixture set;
    bool ok = fixture_open(&set, test, &test->target, self->recipe, NULL);
    counter.pages_allowed = set.scene.octree.page_count / 2;
    if (ok && render_in_smallest_cache(&set, &counter))
        ok = FAIL_CHECK(test, "expected the render to fail when read_pages() did, but it went on");
    else if (ok && !strstr(test->error.message, READ_FAILURE)) {
        error_prefix(&test->error, "expected the error of read_pages() to be passed on, but got: ");
        ok = false;
    }
    fixture_close(&set);
    return ok;
}

const check streaming_checks[] = {
    {.name = "streaming.smallest_cache", .run = streams, .recipe = SCENE},
    {.name = "streaming.small_pool", .run = streams, .recipe = SCENE, .options = "pool=200 threads=3"},
    {.name = "streaming.lost_page", .run = reports_lost_page, .recipe = SCENE},
    {0}};
