/* Predators: they chase the nearest boid, and may eat it and rest. */
#include "world/world.h"

void vl_index_predators(volery_world *world) {
    AabbTree *tree = &world->predator_tree;
    for (size_t row = 0; row < world->predators.count; row++) {
        tree->leaves[row] = (AabbNode){.item = (uint32_t)row};
        read_row(world->predators.position, row, tree->leaves[row].bounds.middle);
    }
    vl_tree_build(tree, &world->settings.box, world->predators.count);
}

Tile *vl_tile_for_others(volery_world *world, Agents *agents, size_t first) {
    Tile *tile = world->tiles.data;
    tile->buffers = &world->step_buffers;
    tile->from = tile->to = agents;
    tile->first = first;
    tile->count = agents->count - first < TILE_SIZE ? (int)(agents->count - first) : TILE_SIZE;
    tile->dt = world->settings.dt;
    tile->headroom = 1;
    tile->moves_first = false;
    tile->force_log = NULL;
    for (int which = 0; which < TRAIT_COUNT; which++) tile->trait_mask[which] = -1;
    return tile;
}

void vl_set_motion(const Settings *settings, Tile *tile, int row, vec aim, float speed, float wander,
                   double max_turn) {
    /* An aim is taken anew in every step, so what bends it does not add up from step to step. */
    const float step_ratio = is_zero(unit(aim)) ? as_float(settings->step_ratio) : 1;
    float traits[TRAIT_COUNT] = {[TRAIT_SPEED_MIN] = speed,
                                 [TRAIT_SPEED_MAX] = speed,
                                 [TRAIT_WANDER] = wander,
                                 [TRAIT_STEP_RATIO] = step_ratio};
    vl_set_turn_limit(max_turn, tile->dt, traits);
    for (int which = TRAIT_SPEED_MIN; which <= TRAIT_TURN_CHORD2; which++)
        tile->traits[which][row] = traits[which];
    EACH_AXIS(axis) tile->desired_velocity[axis][row] = aim.at[axis];
}

/* A predator's state is when its rest ends, in reference steps from the start of the present one. It is
 * counted down by whole reference steps, which a float does exactly however short dt is. */
typedef struct Hunt {
    const HuntingGround *ground;
    float vision, catch_radius;
    float now, passed; /* on that scale; and the reference steps that end in this step */
    float rest_end;    /* after a kill now, which itself takes a reference step */
    bool eaten;
} Hunt;

static void either_flag(void *flag, const void *other) { *(bool *)flag |= *(const bool *)other; }

/* If two predators catch a boid, the first gets it. Only the rank that owns the boid can decide. */
static bool catch_prey(const Hunt *hunt, const Prey *local, const Prey *global) {
    return local->id == global->id && local->nearest.distance2 < square(hunt->catch_radius) &&
           hunt->ground->take(hunt->ground->context, local->nearest.agent);
}

/* Gives each of a tile's predators the way that it wants to go, or zero for straight on. */
static void hunt_with(volery_world *world, Hunt *hunt, const Tile *tile, vec aims[TILE_SIZE]) {
    const Comm *comm = comm_of(world);
    const size_t count = (size_t)tile->count;
    float *rest = world->predators.state[PREDATOR_REST] + tile->first;
    Prey local[TILE_SIZE], global[TILE_SIZE];
    bool caught[TILE_SIZE];
    for (size_t row = 0; row < count; row++)
        global[row] = local[row] = rest[row] > hunt->now
                                       ? NO_PREY
                                       : hunt->ground->find(hunt->ground->context, tile->first + row,
                                                            maximum(hunt->vision, hunt->catch_radius));
    comm->merge(comm, global, count, sizeof *global, keep_nearer_prey);
    for (size_t row = 0; row < count; row++) caught[row] = catch_prey(hunt, &local[row], &global[row]);
    comm->merge(comm, caught, count, sizeof *caught, either_flag);
    for (size_t row = 0; row < count; row++) {
        const Neighbor *nearest = &global[row].nearest;
        aims[row] = nearest->distance2 < square(hunt->vision) ? vec_splat(nearest->offset) : vec_zero();
        rest[row] = maximum((caught[row] ? hunt->rest_end : rest[row]) - hunt->passed, 0);
        hunt->eaten |= caught[row];
    }
}

static float catch_radius_of(const volery_scene *scene) {
    return scene_value(scene, KEY_PREDATORS_EAT) != 0
               ? as_float(scene_value(scene, KEY_PREDATORS_CATCH_RADIUS))
               : 0;
}

float vl_hunting_reach(const volery_world *world) {
    return maximum(as_float(scene_value(world->scene, KEY_PREDATORS_VISION)), catch_radius_of(world->scene));
}

bool vl_step_predators(volery_world *world, const StepParameters *step, const HuntingGround *ground) {
    if (world->predators.count == 0) return false;
    const volery_scene *scene = world->scene;
    const float speed = as_float(scene_value(scene, KEY_PREDATORS_SPEED));
    const double max_turn = scene_value(scene, KEY_PREDATORS_MAX_TURN);
    const double phase = phase_at(world, step->step), start = floor(phase);
    Hunt hunt = {.ground = ground,
                 .vision = as_float(scene_value(scene, KEY_PREDATORS_VISION)),
                 .catch_radius = catch_radius_of(scene),
                 .now = (float)(phase - start),
                 .passed = (float)(floor(phase_at(world, step->step + 1)) - start),
                 .rest_end = (float)(phase - start + 1 + scene_value(scene, KEY_PREDATORS_REST))};
    for (size_t first = 0; first < world->predators.count; first += TILE_SIZE) {
        Tile *tile = vl_tile_for_others(world, &world->predators, first);
        vec aims[TILE_SIZE];
        hunt_with(world, &hunt, tile, aims);
        for (int row = 0; row < tile->count; row++)
            vl_set_motion(&world->settings, tile, row, aims[row], speed, 0, max_turn);
        kernels_of(world)->step_others(step, tile);
    }
    return hunt.eaten;
}
