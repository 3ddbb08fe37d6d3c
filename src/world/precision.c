/* Detects loss of precision: far from zero, a short stride (speed times dt) is rounded or lost. */
#include "world/precision.h"

#include "base/error.h"
#include "base/exact.h"
#include "scene/variation.h"

/* A stride must span this many units in the last place of a position. */
#define MIN_STRIDE_ULPS 16

/* Variation can bring a boid to rest, so its stride counts as at least this share of its species'. */
#define SLOWEST_VARIATION (1.0 / 16)

/* Boids below their species' top speed, by variation or by choice, need this many times fewer steps. */
#define SLOW_MARGIN 4

/* The largest coordinate at which a stride is resolved. Standing still is exact anywhere. */
static double resolved_up_to(double stride) {
    return stride > 0 ? power_of_two_above(stride / MIN_STRIDE_ULPS * (1 + 0x1p-30)) * 0x1p23 : INFINITY;
}

static double speed_at(const volery_scene *scene, Address address) {
    return as_float(vl_value(scene, address));
}

/* The key that a user has to change: a species' own, or else the one that all share. */
static Address speed_key_of(const volery_scene *scene, uint32_t species, ParameterKey key) {
    const Address owner = species_owner(scene, species);
    return is_given(scene, owner, key) ? with_key(owner, key) : top_address(key);
}

static double slowest_share(const Settings *settings, int species) {
    const double spread = settings->traits.values[species][TRAIT_SPREAD + SPREAD_SPEED];
    return larger(1 - spread * (settings->traits.normal_variation ? NORMAL_CUT : 1), SLOWEST_VARIATION);
}

static bool is_object(const volery_scene *scene, size_t leader) {
    return !is_given(scene, record_of(KEY_LEADERS, leader), KEY_LEADER_BOID);
}

/* A leader whose speed follows speed.max is nearly as fast, and passes wherever that does. */
static Address leader_speed_key(const volery_scene *scene, size_t leader) {
    const Address speed = with_key(record_of(KEY_LEADERS, leader), KEY_LEADER_SPEED);
    return vl_cell(scene, speed)->given ? speed : top_address(KEY_SPEED_MAX);
}

static volery_status check_stride(const volery_scene *scene, const Settings *settings, Address speed,
                                  double share, volery_error *error) {
    const bool varied = SLOW_MARGIN * share < 1;
    const double stride = speed_at(scene, speed) * settings->dt * (varied ? share : 1),
                 largest = resolved_up_to(stride * (varied ? SLOW_MARGIN : 1));
    for (int axis = 0; axis < axes_of(&settings->box); axis++)
        if (settings->box.size[axis] > largest)
            return REFUSE(error,
                          "%s is %s, too large for a stride (%s x dt%s) of %s, which 32-bit positions would "
                          "lose there; make it at most %s, or the stride longer",
                          vl_row(KEY_WORLD_WIDTH + axis)->shown.key,
                          vl_rough_text(settings->box.size[axis]).text, vl_address_text(speed).text,
                          varied ? ", less variation.speed" : "", vl_rough_text(stride).text,
                          vl_number_text(largest).text);
    return VOLERY_OK;
}

volery_status vl_check_strides(const volery_scene *scene, const Settings *settings, bool adds_predator,
                               volery_error *error) {
    for (int species = 0; species < settings->traits.species; species++)
        if (field_of(scene, species_owner(scene, (uint32_t)species), KEY_SPECIES_SHARE) > 0)
            TRY(check_stride(scene, settings, speed_key_of(scene, (uint32_t)species, KEY_SPEED_MAX),
                             slowest_share(settings, species), error));
    for (size_t leader = 0; leader < list_length(scene, KEY_LEADERS); leader++)
        if (is_object(scene, leader))
            TRY(check_stride(scene, settings, leader_speed_key(scene, leader), 1, error));
    const bool predators = adds_predator || scene_value(scene, KEY_PREDATORS_COUNT) > 0;
    return predators ? check_stride(scene, settings, top_address(KEY_PREDATORS_SPEED), 1, error) : VOLERY_OK;
}

bool vl_is_easing_through_rest(const volery_world *world) {
    const Ease *eases = world->timeline.eases.data;
    for (size_t index = 0; index < world->timeline.ease_count; index++)
        if (eases[index].steps > 0 && has_flag(eases[index].address.key, SETS_STRIDE) &&
            (eases[index].from == 0 || eases[index].to == 0))
            return true;
    return false;
}

/* An open world's origin lags behind its flock by about a box, which must not count against the flock. */
static double farthest_for(const Settings *settings, double speed) {
    const double resolved = resolved_up_to(speed * settings->dt);
    return resolved +
           (settings->box.edges == EDGES_OPEN ? smaller(resolved, longest_side(&settings->box)) : 0);
}

/* An agent that is too far from the origin for its speed. */
typedef struct ImpreciseAgent {
    uint32_t id; /* NO_ID for none */
    uint32_t species;
    int axis;
    float coordinate, speed;
    bool by_actual_speed;
} ImpreciseAgent;

static void keep_lowest_id(void *kept, const void *other) {
    if (((const ImpreciseAgent *)other)->id < ((ImpreciseAgent *)kept)->id)
        *(ImpreciseAgent *)kept = *(const ImpreciseAgent *)other;
}

static ImpreciseAgent check_row_precision(const Settings *settings, const Agents *agents, size_t row,
                                          double speed, double farthest) {
    for (int axis = 0; axis < axes_of(&settings->box); axis++)
        if (fabsf(agents->position[axis][row]) > farthest)
            return (ImpreciseAgent){.id = agents->id[row],
                                    .species = species_in_row(agents, row),
                                    .axis = axis,
                                    .coordinate = agents->position[axis][row],
                                    .speed = (float)speed};
    return (ImpreciseAgent){.id = NO_ID};
}

static volery_status report_imprecise(const volery_world *world, const char *kind, ImpreciseAgent imprecise,
                                      Address key, volery_error *error) {
    if (imprecise.id == NO_ID) return VOLERY_OK;
    const bool open = world->settings.box.edges == EDGES_OPEN;
    return REFUSE(error,
                  "%s %lu is at %c = %s, too far %s for its stride of %s, which 32-bit positions lose there; "
                  "raise %s or dt, or %s",
                  kind, (unsigned long)imprecise.id, 'x' + imprecise.axis,
                  vl_rough_text(world->origin[imprecise.axis] + imprecise.coordinate).text,
                  open ? "from the flock" : "from 0",
                  vl_rough_text((double)imprecise.speed * world->settings.dt).text, vl_address_text(key).text,
                  open ? "keep everybody together: start them nearer, or set world.edges=turn"
                       : "make the world smaller");
}

/* The speed that the flock really reaches, which may be far below speed.max. A flock that may come to rest
 * can be as slow as it likes. */
static double actual_speed(const Settings *settings, const FlockBounds *bounds, int species) {
    const double lowest = settings->traits.values[species][TRAIT_SPEED_MIN];
    return lowest > 0 ? larger(bounds->fastest, lowest) : INFINITY;
}

static ImpreciseAgent find_imprecise_boid(const volery_world *world, const FlockBounds *bounds,
                                          double nearest_limit) {
    const Settings *settings = &world->settings;
    const Agents *boids = &world->boids;
    ImpreciseAgent first = {.id = NO_ID};
    vl_read_boids(world);
    for (size_t row = 0; row < boids->count; row++) {
        if (check_row_precision(settings, boids, row, 0, nearest_limit).id == NO_ID) continue;
        const uint32_t species = species_in_row(boids, row);
        const double top = settings->traits.values[species][TRAIT_SPEED_MAX],
                     own = larger(own_trait(&settings->traits, TRAIT_SPEED_MAX, boids->id[row], species),
                                  SLOWEST_VARIATION * top),
                     actual = actual_speed(settings, bounds, (int)species), slow = smaller(own, actual);
        ImpreciseAgent imprecise =
            check_row_precision(settings, boids, row, SLOW_MARGIN * slow < top ? slow : top,
                                farthest_for(settings, smaller(top, SLOW_MARGIN * slow)));
        imprecise.by_actual_speed = actual < own && SLOW_MARGIN * actual < top;
        keep_lowest_id(&first, &imprecise);
    }
    comm_of(world)->merge(comm_of(world), &first, 1, sizeof first, keep_lowest_id);
    return first;
}

/* The flock's bounds nearly always pass, and then no single boid needs checking. */
static volery_status check_boids(const volery_world *world, const FlockBounds *bounds, volery_error *error) {
    const Settings *settings = &world->settings;
    double limit = INFINITY, outermost = 0;
    for (int species = 0; species < settings->traits.species; species++) {
        const double top = settings->traits.values[species][TRAIT_SPEED_MAX],
                     slow = smaller(top * slowest_share(settings, species),
                                    actual_speed(settings, bounds, species));
        limit = smaller(limit, farthest_for(settings, smaller(top, SLOW_MARGIN * slow)));
    }
    for (int axis = 0; axis < axes_of(&settings->box); axis++)
        outermost = larger(outermost, larger(-bounds->low[axis], bounds->high[axis]));
    if (outermost <= limit) return VOLERY_OK;
    const ImpreciseAgent imprecise = find_imprecise_boid(world, bounds, limit);
    const ParameterKey key = imprecise.by_actual_speed ? KEY_SPEED_MIN : KEY_SPEED_MAX;
    return report_imprecise(world, "boid", imprecise, speed_key_of(world->scene, imprecise.species, key),
                            error);
}

static volery_status check_rows(const volery_world *world, const char *kind, const Agents *agents,
                                size_t first, size_t end, Address key, volery_error *error) {
    const double speed = speed_at(world->scene, key), farthest = farthest_for(&world->settings, speed);
    for (size_t row = first; row < end; row++)
        TRY(report_imprecise(world, kind, check_row_precision(&world->settings, agents, row, speed, farthest),
                             key, error));
    return VOLERY_OK;
}

static volery_status check_all_agents(const volery_world *world, const FlockBounds *bounds,
                                      volery_error *error) {
    TRY(check_boids(world, bounds, error));
    for (size_t leader = 0; leader < world->leaders.count; leader++)
        if (is_object(world->scene, leader))
            TRY(check_rows(world, "leader", &world->leaders, leader, leader + 1,
                           leader_speed_key(world->scene, leader), error));
    return check_rows(world, "predator", &world->predators, 0, world->predators.count,
                      top_address(KEY_PREDATORS_SPEED), error);
}

volery_status vl_check_positions(const volery_world *world, const FlockBounds *bounds, volery_error *error) {
    return vl_is_easing_through_rest(world) ? VOLERY_OK : check_all_agents(world, bounds, error);
}
