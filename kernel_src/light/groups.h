/* Instances of one glowing mesh share its emitters and their tree. In the scene's tree each instance is a
 * single emitter, a group; once that is picked, the receiver is carried into the mesh's space to pick one of
 * its members. A stretched instance makes that choice less apt, but no less valid: an affine map keeps each
 * emitter on its side of the receiver's plane. */
#ifndef KERNEL_LIGHT_GROUPS_H
#define KERNEL_LIGHT_GROUPS_H

#include "kernel_src/base/sampler.h"
#include "kernel_src/light/tree.h"
#include "kernel_src/scene/motion.h"

/* A choice that was less likely than this has used up too many bits of its random number to make another. */
#define RS_LEAST_REUSED_CHANCE (1.0f / 256.0f)

typedef struct rs_light_group {
    const RS_GLOBAL rs_instance_data *instance;
    const RS_GLOBAL rs_emitter_set *set;
} rs_light_group;

RS_DEVICE rs_light_group light_group_of(const RS_GLOBAL rs_scene_data *scene, uint32_t emitter) {
    const RS_GLOBAL rs_emitter *whole = &RS_SCENE_TABLE(rs_emitter, scene, emitters)[emitter];
    const rs_light_group group = {&RS_SCENE_TABLE(rs_instance_data, scene, instances)[whole->instance],
                                  RS_OFFSET(rs_emitter_set, scene, whole->primitive)};
    return group;
}

RS_DEVICE rs_receiver receiver_in_group(rs_scene_buffers buffers, rs_light_group group,
                                        rs_receiver receiver) {
    const rs_vec3 normal = affine_transposed(instance_to_world(buffers, group.instance), receiver.direction);
    return receiver_at(
        scale3(affine_point(instance_to_object(buffers, group.instance), receiver.point), group.set->scale),
        direction_or(scale3(normal, 1.0f / group.set->scale), splat3(0.0f)));
}

/* Goes on with a choice that has come to a group. `random` is the number that it was made with. */
RS_DEVICE_COLD rs_light_choice group_pick(rs_scene_buffers buffers, rs_light_choice choice,
                                          rs_receiver receiver, float random) {
    const RS_GLOBAL rs_scene_data *scene = buffers.scene;
    const rs_light_group group = light_group_of(scene, choice.emitter);
    const float fresh = (float)(int32_t)(hash_u32(float_to_bits(random)) >> 8) * (1.0f / 16777216.0f);
    const rs_light_choice inner = light_tree_pick(
        RS_OFFSET(rs_light_node, scene, group.set->light_nodes), receiver_in_group(buffers, group, receiver),
        choice.chance < RS_LEAST_REUSED_CHANCE ? fresh : choice.unused_random);
    choice.member = inner.emitter;
    choice.chance *= inner.chance;
    return choice;
}

/* A member of a group, in the world and with the material that this instance has. */
RS_DEVICE_COLD rs_emitter group_member(rs_scene_buffers buffers, uint32_t emitter, uint32_t index) {
    const RS_GLOBAL rs_scene_data *scene = buffers.scene;
    const rs_light_group group = light_group_of(scene, emitter);
    const rs_affine to_world = instance_to_world(buffers, group.instance);
    const float unscale = 1.0f / group.set->scale;
    rs_emitter member = RS_OFFSET(rs_emitter, scene, group.set->emitters)[index];
    member.kind |= RS_EMITTER_MEMBER;
    member.instance = RS_SCENE_TABLE(rs_emitter, scene, emitters)[emitter].instance;
    member.corner = affine_point(to_world, scale3(member.corner, unscale));
    member.edge_u = affine_vector(to_world, scale3(member.edge_u, unscale));
    member.edge_v = affine_vector(to_world, scale3(member.edge_v, unscale));
    member = emitter_measured(member);
    member.error += 2.0f * group.instance->transform_error;
    member.radiance =
        RS_SCENE_TABLE(
            rs_material_data, scene,
            materials)[instance_material(group.instance, scene, buffers.geometry, member.primitive)]
            .emission;
    return member;
}

/* The chance that a member is picked, from the root of the scene's tree. */
RS_DEVICE_COLD float group_member_chance(rs_scene_buffers buffers, rs_receiver receiver, uint32_t instance,
                                         uint32_t leaf) {
    const RS_GLOBAL rs_scene_data *scene = buffers.scene;
    const uint32_t emitter = RS_SCENE_TABLE(rs_instance_data, scene, instances)[instance].emitter_group;
    const rs_light_group group = light_group_of(scene, emitter);
    return light_tree_chance(RS_SCENE_TABLE(rs_light_node, scene, light_nodes), receiver,
                             RS_SCENE_TABLE(rs_emitter, scene, emitters)[emitter].leaf) *
           light_tree_chance(RS_OFFSET(rs_light_node, scene, group.set->light_nodes),
                             receiver_in_group(buffers, group, receiver), leaf);
}

#endif
