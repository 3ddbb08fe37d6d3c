/* Spawns boids and predators. Each one's position depends only on the seed and its id. */
#include "base/error.h"
#include "geometry/mesh.h"
#include "scene/asset_store.h"
#include "scene/variation.h"
#include "world/world.h"

#define RING_INNER_SHARE 0.8F

/* How often a place inside an obstacle is drawn again, before it is pushed out instead. A cave may
 * fill little of its bounds, and gets more draws; so does a start mesh. */
enum { MAX_DRAWS = 16, MAX_ROOM_DRAWS = 1024 };

typedef struct SpawnState {
    const Box *box;
    vec centre; /* of a disk, ring or square */
    StartLayout layout;
    bool aligned;
    float radius;
    const Mesh *mesh; /* with its scale, and its zero as seen from the origin */
    double scale, zero[3];
    uint64_t place_key, heading_key;
} SpawnState;

/* Three numbers from 0 to 1, or two and a zero. */
static vec uniform_point(const Box *box, uint64_t key, uint32_t id, uint32_t draw) {
    const RandomBits level = random_bits(key, id, 2 * draw);
    const float third = box->dimensions == 3 ? uniform(random_bits(key, id, 2 * draw + 1).first) : 0;
    return (vec){{uniform(level.first), uniform(level.second), third}};
}

/* A uniform point in the unit ball, by rejection sampling. */
static vec point_in_ball(const Box *box, uint64_t key, uint32_t id) {
    for (uint32_t draw = 0;; draw++) {
        vec point = uniform_point(box, key, id, draw);
        for (int axis = 0; axis < box->dimensions; axis++) point.at[axis] = 2 * point.at[axis] - 1;
        if (dot(point, point) < 1) return point;
    }
}

static vec point_on_ring(const SpawnState *start, uint32_t id) {
    const vec share = uniform_point(start->box, start->place_key, id, 0);
    const float inner2 = square(RING_INNER_SHARE), distance = root(inner2 + (1 - inner2) * share.at[0]);
    const Angle angle = angle_of(share.at[1]);
    const float height = start->box->dimensions == 3 ? (1 - RING_INNER_SHARE) * (share.at[2] - 0.5F) : 0;
    return (vec){{distance * angle.cos, distance * angle.sin, height}};
}

/* Inside a closed mesh, and on any other. */
static vec point_in_mesh(const SpawnState *start, uint32_t id) {
    const Mesh *mesh = start->mesh;
    vec point;
    bool inside = false;
    for (uint32_t draw = 0; mesh->has_solid && !inside && draw < MAX_ROOM_DRAWS; draw++) {
        point = uniform_point(start->box, start->place_key, id, draw);
        EACH_AXIS(axis)
            point.at[axis] = mesh->low[axis] + point.at[axis] * (mesh->high[axis] - mesh->low[axis]);
        inside = vl_mesh_side(mesh, point.at) != SIDE_OUTSIDE;
    }
    if (!inside)
        vl_mesh_sample(mesh, uniform_point(start->box, start->place_key, id, 0).at, point.at, (float[3]){0});
    EACH_AXIS(axis)
        point.at[axis] =
            vl_coordinate_inside(start->box, axis, start->zero[axis] + start->scale * point.at[axis]);
    return point;
}

static void sample_pose(const SpawnState *start, uint32_t id, vec *position, vec *heading) {
    const Box *box = start->box;
    const RandomBits bits = random_bits(start->heading_key, id, 0);
    *heading = box->dimensions == 3 ? random_direction(bits) : random_level_direction(bits);
    vec offset = uniform_point(box, start->place_key, id, 0);
    if (start->layout == LAYOUT_DISK)
        offset = times(start->radius, point_in_ball(box, start->place_key, id));
    else if (start->layout == LAYOUT_RING)
        offset = times(start->radius, point_on_ring(start, id));
    else if (start->layout == LAYOUT_SQUARE)
        for (int axis = 0; axis < axes_of(box); axis++)
            offset.at[axis] = start->radius * (2 * offset.at[axis] - 1);
    else
        EACH_AXIS(axis) offset.at[axis] *= box->size[axis];
    const bool central = start->layout != LAYOUT_RANDOM && start->layout != LAYOUT_NONE;
    *position = start->layout == LAYOUT_MESH
                    ? point_in_mesh(start, id)
                    : move_in_box(box, central ? start->centre : vec_zero(), offset, &(vec){{0}});
    const vec along = unit(quarter_turn(offset));
    if (start->aligned) *heading = start->layout == LAYOUT_RING && !is_zero(along) ? along : (vec){{1, 0, 0}};
}

static void sample_free_pose(const Obstacles *obstacles, SpawnState start, uint32_t id, vec *position,
                             vec *heading) {
    for (int draw = 0; draw < MAX_DRAWS; draw++) {
        sample_pose(&start, id, position, heading);
        if (obstacles->count == 0 || vl_is_habitable(obstacles, *position)) return;
        start.place_key = hash_word(start.place_key, 0);
    }
    if (!obstacles->has_hollow) return;
    for (uint32_t draw = 0; draw < MAX_ROOM_DRAWS; draw++) {
        *position = vl_point_in_room(obstacles, uniform_point(start.box, start.place_key, id, draw));
        if (vl_is_habitable(obstacles, *position)) return;
    }
    (void)vl_find_free_point(obstacles, &(uint32_t){0}, position);
}

/* Anywhere in the box. An open world's box goes with its origin, so that newcomers appear near the flock. */
static SpawnState spawn_anywhere(const volery_world *world, uint64_t seed) {
    const Box *box = &world->settings.box;
    return (SpawnState){.box = box,
                        .centre = times(0.5F, vec_splat(box->size)),
                        .place_key = random_key(seed, 0, PURPOSE_PLACE),
                        .heading_key = random_key(seed, 0, PURPOSE_HEADING)};
}

static void add_boid(volery_world *world, const SpawnState *start, uint32_t id, uint32_t species) {
    vec position, heading;
    sample_free_pose(vl_obstacles(world), *start, id, &position, &heading);
    const float *traits = world->settings.traits.values[species];
    if (start->box->dimensions == 3 &&
        is_too_steep(heading, traits[TRAIT_PITCH_COS], traits[TRAIT_PITCH_SIN]))
        heading = at_pitch(heading, level_of(heading), traits[TRAIT_PITCH_COS], traits[TRAIT_PITCH_SIN]);
    const vec velocity = times(own_trait(&world->settings.traits, TRAIT_SPEED_MAX, id, species), heading);
    vl_agents_append(&world->boids, position.at, velocity.at, id, species);
}

volery_status vl_check_ids_left(const volery_world *world, size_t count, volery_error *error) {
    if (count <= NO_ID - world->next_id) return VOLERY_OK;
    return REFUSE(error, "the ids have run out: they end at 4294967294, and none is used twice");
}

/* `place` runs from 0 to 1 through the species' shares. */
static uint32_t species_at(const double *shares, int count, double place) {
    int species = 0;
    while (species < count - 1 && place * shares[count - 1] >= shares[species]) species++;
    return (uint32_t)species;
}

static SpawnState spawn_by_layout(const volery_world *world) {
    const volery_scene *scene = world->scene;
    SpawnState start = spawn_anywhere(world, world->settings.seed);
    start.layout = (StartLayout)scene_value(scene, KEY_START_LAYOUT);
    start.aligned = scene_value(scene, KEY_START_HEADING) != 0;
    start.radius = (float)scene_value(scene, KEY_START_RADIUS);
    start.scale = scene_value(scene, KEY_START_SCALE);
    if (start.layout == LAYOUT_MESH) start.mesh = vl_mesh_of(vl_asset_of(scene, top_address(KEY_START_FILE)));
    for (int axis = 0; axis < axes_of(start.box); axis++) {
        start.zero[axis] = scene_value(scene, KEY_START_X + axis) - world->origin[axis];
        if (scene->top[KEY_START_X + axis].given)
            start.centre.at[axis] = vl_coordinate_inside(start.box, axis, start.zero[axis]);
    }
    return start;
}

void vl_spawn_boids(volery_world *world, size_t count) {
    const volery_scene *scene = world->scene;
    const SpawnState start = spawn_by_layout(world);
    double shares[MAX_SPECIES] = {0}, sum = 0;
    for (int species = 0; species < world->settings.traits.species; species++)
        shares[species] = sum += field_of(scene, species_owner(scene, (uint32_t)species), KEY_SPECIES_SHARE);
    /* The first flock gets exact shares, in runs of ids. Later boids may come singly, so their species are
     * interleaved. */
    const Share share = share_of(comm_of(world), count);
    for (size_t i = share.first; i < share.end; i++) {
        const uint32_t id = world->next_id + (uint32_t)i;
        const double place =
            world->next_id == 0 ? ((double)i + 0.5) / (double)count : (uint32_t)(id * 0x6a09e667U) * 0x1p-32;
        add_boid(world, &start, id, species_at(shares, world->settings.traits.species, place));
    }
    world->next_id += (uint32_t)count;
}

void vl_spawn_boids_at(volery_world *world, size_t count, vec centre, float radius, uint32_t species) {
    SpawnState start = spawn_anywhere(world, world->settings.seed);
    start.layout = LAYOUT_DISK;
    start.centre = centre;
    start.radius = radius;
    const Share share = share_of(comm_of(world), count);
    for (size_t i = share.first; i < share.end; i++)
        add_boid(world, &start, world->next_id + (uint32_t)i, species);
    world->next_id += (uint32_t)count;
}

void vl_spawn_predator(volery_world *world, const vec *point) {
    /* The first ones draw by their number, so that they start alike whatever the count of boids. */
    const uint32_t draw = world->clock.step == 0 ? (uint32_t)world->predators.count : world->next_id;
    vec position, heading;
    sample_free_pose(vl_obstacles(world),
                     spawn_anywhere(world, hash_word(world->settings.seed, PURPOSE_PREDATORS)), draw,
                     &position, &heading);
    const vec velocity = times(as_float(scene_value(world->scene, KEY_PREDATORS_SPEED)), heading);
    vl_agents_append(&world->predators, point ? point->at : position.at, velocity.at, world->next_id++, 0);
}
