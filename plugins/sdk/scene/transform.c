#include "plugins/sdk/scene/transform.h"

#include "kernel_src/geometry/surface.h"

rs_affine rs_narrow_affine(const double (*map)[4]) {
    rs_vec3 columns[4];
    for (int i = 0; i < 4; i++)
        columns[i] = vec3((float)map[0][i], (float)map[1][i], (float)map[2][i]);
    return (rs_affine){columns[0], columns[1], columns[2], columns[3]};
}

double rs_invert_affine(const double (*map)[4], double (*inverse)[4]) {
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++) {
            const double *a = map[(column + 1) % 3];
            const double *b = map[(column + 2) % 3];
            inverse[row][column] = a[(row + 1) % 3] * b[(row + 2) % 3] - a[(row + 2) % 3] * b[(row + 1) % 3];
        }
    const double determinant =
        inverse[0][0] * map[0][0] + inverse[0][1] * map[1][0] + inverse[0][2] * map[2][0];
    for (int row = 0; row < 3; row++) {
        inverse[row][3] = 0;
        for (int column = 0; column < 3; column++) {
            inverse[row][column] /= determinant;
            inverse[row][3] -= inverse[row][column] * map[column][3];
        }
    }
    return determinant;
}

/* The largest number that carrying one of the mesh's points into the world can involve. */
static double world_reach(const double (*map)[4], const double *reach) {
    double largest = 0;
    for (int row = 0; row < 3; row++)
        largest = fmax(largest, fabs(map[row][0]) * reach[0] + fabs(map[row][1]) * reach[1] +
                                    fabs(map[row][2]) * reach[2] + fabs(map[row][3]));
    return largest;
}

bool rs_pack_transform(const rs_instance *instance, const double *reach, rs_instance_data *data,
                       rs_error *error) {
    double inverse[3][4];
    const double determinant = rs_invert_affine(instance->to_world, inverse);
    const double farthest = world_reach(instance->to_world, reach);
    if (!isfinite(determinant) || determinant == 0 || !(farthest < 1e18))
        return rs_fail(error, RS_ERROR_INPUT, "object %u has a transform that is flat or too large",
                       instance->object_id);
    data->to_world = rs_narrow_affine(instance->to_world);
    data->to_object = rs_narrow_affine((const double(*)[4])inverse);
    data->flags |= determinant < 0 ? RS_INSTANCE_MIRRORED : 0;
    data->transform_error = data->flags & RS_INSTANCE_IN_WORLD ? 0 : (float)(farthest * RS_POSITION_ERROR);
    return true;
}
