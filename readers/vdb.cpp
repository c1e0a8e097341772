/* vdb FILE [GRID]: reads a grid with OpenVDB, and prints it as host/grid/vdb_answer.h says. */
#include "host/grid/vdb_answer.h"
#include "readers/reader.h"

#include <algorithm>
#include <array>
#include <fstream>
#include <openvdb/io/Stream.h>
#include <openvdb/openvdb.h>
#include <openvdb/tools/VolumeToMesh.h>
#include <tbb/global_control.h>

using namespace openvdb;
using Leaf = FloatTree::LeafNodeType;
constexpr int BRICK_SIDE = Leaf::DIM;

[[noreturn]] static void fail(const std::string &cause) {
    fail(cause.c_str());
}

static bool is_scalar(const GridBase &grid) {
    return grid.isType<FloatGrid>() || grid.isType<DoubleGrid>();
}

static bool is_named(const GridBase &grid, const char *name) {
    return strcasecmp(grid.getName().c_str(), name) == 0;
}

/* How well a grid serves when none is named. */
static int rank(const GridBase &grid) {
    return !is_scalar(grid) || grid.empty()        ? 0
           : is_named(grid, "density")             ? 4
           : grid.getGridClass() == GRID_LEVEL_SET ? 3
           : is_named(grid, "temperature")         ? 1
                                                   : 2;
}

static float measure(float value, uint64_t count, vdb_section &section) {
    if (!std::isfinite(value) || (value < 0 && !section.is_level_set)) {
        section.replaced_count += count;
        value = 0;
    }
    const double square = double(value) * value;
    section.sum += double(count) * value;
    section.sum_of_fourth_powers += double(count) * square * square;
    section.least = std::min<double>(section.least, value);
    section.most = std::max<double>(section.most, value);
    section.active_count += count;
    return value;
}

static void put_surface(const FloatGrid &grid, vdb_section &section) {
    for (auto value = grid.cbeginValueOn(); value; ++value)
        measure(*value, value.getVoxelCount(), section);
    if (section.replaced_count)
        fail("its level set has values that are not finite");
    std::vector<Vec3s> points;
    std::vector<Vec4I> quads;
    tools::volumeToMesh(grid, points, quads);
    put(points.data(), sizeof(Vec3s), section.lengths[0] = points.size());
    put(quads.data(), sizeof(Vec4I), section.lengths[1] = quads.size());
}

static vdb_brick brick_at(const Coord &offset, float highest, uint64_t levels) {
    const Coord place = offset >> 3;
    return {{uint32_t(place[0]), uint32_t(place[1]), uint32_t(place[2])}, uint32_t(levels), highest};
}

static void put_smoke(const FloatGrid &grid, const Coord &corner, vdb_section &section) {
    std::vector<vdb_brick> bricks;
    /* All tiles share the first block of levels, which is full. */
    std::array<uint16_t, Leaf::SIZE> levels;
    levels.fill(UINT16_MAX);
    put(&levels, sizeof levels, section.lengths[0] = 1);
    auto tile = grid.cbeginValueOn();
    for (tile.setMaxDepth(tile.getLeafDepth() - 1); tile; ++tile) {
        const CoordBBox box = tile.getBoundingBox();
        const float value = measure(*tile, tile.getVoxelCount(), section);
        const int side = box.dim()[0] / BRICK_SIDE;
        for (int i = 0; value > 0 && i < side * side * side; i++) {
            const Coord offset = Coord(i % side, i / side % side, i / side / side) << 3;
            bricks.push_back(brick_at(box.min() + offset - corner, value, 0));
        }
    }
    for (auto leaf = grid.tree().cbeginLeaf(); leaf; ++leaf) {
        float values[Leaf::SIZE] = {0}, highest = 0;
        for (auto value = leaf->cbeginValueOn(); value; ++value) {
            const Index at = value.pos(); /* In a leaf, z varies fastest. */
            highest =
                std::max(highest, values[at >> 6 | (at & 070) | (at & 7) << 6] = measure(*value, 1, section));
        }
        if (highest == 0)
            continue;
        for (Index i = 0; i < Leaf::SIZE; i++)
            levels[i] = uint16_t(values[i] / highest * UINT16_MAX + 0.5f);
        put(&levels, sizeof levels, 1);
        bricks.push_back(brick_at(leaf->origin() - corner, highest, section.lengths[0]++));
    }
    std::sort(bricks.begin(), bricks.end(), [](const vdb_brick &a, const vdb_brick &b) {
        return std::tie(a.place[2], a.place[1], a.place[0]) < std::tie(b.place[2], b.place[1], b.place[0]);
    });
    put(bricks.data(), sizeof(vdb_brick), section.lengths[1] = bricks.size());
}

static void put_section(const GridBase::Ptr &source, const std::string &all_names) {
    const std::string title = "its grid '" + source->getName() + "' ";
    if (!is_scalar(*source))
        fail(title + "holds values of the type " + source->valueType() + ", not floats");
    if (!source->transform().isLinear())
        fail(title + "lies in a frustum; resample it to plain voxels");
    const FloatGrid::Ptr grid = source->isType<FloatGrid>()
                                    ? gridPtrCast<FloatGrid>(source)
                                    : std::make_shared<FloatGrid>(*gridPtrCast<DoubleGrid>(source));
    CoordBBox box;
    if (!grid->tree().evalActiveVoxelBoundingBox(box) || box.empty())
        fail(title + "has no active voxels");
    vdb_section section = {};
    Coord corner;
    for (size_t axis = 0; axis < 3; axis++) {
        const int64_t low = box.min()[axis], size = box.max()[axis] - low + 1;
        if (size > VDB_MAX_SIDE || std::abs(low) > 1 << 30)
            fail(title + "is past the limit of 65536 voxels a side");
        corner[axis] = int32_t(low - 1) & -BRICK_SIDE;
        section.first[axis] = uint32_t(low - corner[axis]);
        section.size[axis] = uint32_t(size);
        section.counts[axis] = section.first[axis] + section.size[axis] + 1;
    }
    /* OpenVDB's whole coordinates are the centres of voxels. */
    const Mat4d map = grid->transform().baseMap()->getAffineMap()->getMat4();
    const Vec3d origin = grid->indexToWorld(corner.asVec3d() - Vec3d(0.5));
    for (int i = 0; i < 12; i++)
        section.to_file[i / 4][i % 4] = i % 4 < 3 ? map(i % 4, i / 4) : origin[i / 4];
    section.least = INFINITY;
    section.most = -INFINITY;
    section.is_level_set = grid->getGridClass() == GRID_LEVEL_SET;
    source->getName().copy(section.name, sizeof section.name - 1);
    all_names.copy(section.all_names, sizeof section.all_names - 1);
    if (section.is_level_set)
        put_surface(*grid, section);
    else
        put_smoke(*grid, corner, section);
    put(&section, sizeof section, 1);
}

int main(int argument_count, char **arguments) try {
    if (argument_count != 2 && argument_count != 3)
        fail("usage: vdb FILE [GRID]");
    limit_memory(arguments[1]);
    /* On several threads, the order of a surface's points would vary. */
    const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
    initialize();
    /* io::File could read one grid alone, but it does not notice the end of a file that is cut off. */
    std::ifstream input(arguments[1], std::ios::binary);
    input.exceptions(std::ios::failbit | std::ios::badbit);
    const GridPtrVec grids = *io::Stream(input, false).getGrids();
    const char *wanted = argument_count == 3 ? arguments[2] : nullptr;
    GridBase::Ptr chosen, heat;
    std::string names;
    for (const GridBase::Ptr &grid : grids) {
        names += (names.empty() ? "" : ", ") + grid->getName();
        if (wanted ? !chosen && is_named(*grid, wanted) : rank(*grid) > (chosen ? rank(*chosen) : 0))
            chosen = grid;
        heat = !heat && rank(*grid) == 1 ? grid : heat;
    }
    if (!chosen)
        fail((wanted ? "it has no grid named '" + std::string(wanted) + "'"
                     : std::string("it has no grid of floats with active voxels")) +
             (names.empty() ? "" : "; its grids are " + names));
    put_section(chosen, names);
    if (heat && !wanted && heat != chosen && chosen->getGridClass() != GRID_LEVEL_SET)
        put_section(heat, names);
    _Exit(finish()); /* To free the trees would only take time. */
} catch (const std::bad_alloc &) {
    fail(PAST_MEMORY_LIMIT);
} catch (const std::ios::failure &) {
    fail("it is damaged or cut off");
} catch (const std::exception &cause) {
    std::string said = std::string(cause.what()).substr(0, 200);
    std::replace_if(
        said.begin(), said.end(), [](char c) { return c < ' ' || c > '~'; }, '?');
    fail("it is damaged (" + said + ")");
}
