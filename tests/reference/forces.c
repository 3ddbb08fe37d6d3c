/* The force of the world. A new one is a term of world_force. */
#include "reference/stages.h"

static void add_influence(snapshot *flock, influence source) {
    expect(flock->influence_count < MAX_INFLUENCES, "too many influences for the reference");
    if (isnan(source.radius)) source.radius = INFINITY;
    flock->influences[flock->influence_count++] = source;
}

/* Adds an influence whose position is an offset from a leader, unless that leader is gone. */
static void add_rider(snapshot *flock, influence source, size_t leader) {
    source.carrier = number_in(flock, record_of("leaders", leader).text, "boid");
    vector place = flock->leaders.position[row_of(flock->leaders.id, flock->leaders.count, (double)leader)];
    if (!isnan(source.carrier)) {
        size_t row = row_of(flock->id, flock->count, source.carrier);
        if (row == flock->count) return;
        place = flock->position[row];
    }
    source.position = sum_of(source.position, exactly(place));
    add_influence(flock, source);
}

static influence influence_in(const snapshot *flock, const char *record) {
    return (influence){.radius = number_in(flock, record, "radius"),
                       .weight = number_in(flock, record, "weight"),
                       .strength = {.count = 1, .points = {0, 1}},
                       .species = species_in(flock, record, "species"),
                       .carrier = NAN};
}

static influence placed_influence_in(const snapshot *flock, const char *record) {
    influence source = influence_in(flock, record);
    source.position = exactly(vector_in(flock, record));
    source.strength = curve_in(flock, record);
    return source;
}

void read_influences(snapshot *flock) {
    flock->influence_count = 0;
    for (size_t index = 0; index < (size_t)number(flock, "influences"); index++) {
        full_key record = record_of("influences", index);
        influence source = placed_influence_in(flock, record.text);
        source.kind = (volery_influence_kind)number_in(flock, record.text, "kind");
        source.direction = vector_in(flock, key_in(record.text, "direction.").text);
        double leader = number_in(flock, record.text, "leader");
        if (isnan(leader))
            add_influence(flock, source);
        else
            add_rider(flock, source, (size_t)leader);
    }
    for (size_t leader = 0; leader < (size_t)number(flock, "leaders"); leader++)
        add_rider(flock, influence_in(flock, record_of("leaders", leader).text), leader);
    if (is_set_to(flock, "pointer.mode", "none")) return;
    influence pointer = placed_influence_in(flock, "pointer.");
    pointer.by_fear = is_set_to(flock, "pointer.mode", "scare");
    pointer.kind = pointer.by_fear ? VOLERY_INFLUENCE_REPULSOR : VOLERY_INFLUENCE_ATTRACTOR;
    add_influence(flock, pointer);
}

static estimate only_if(visibility condition, estimate force) {
    return condition == BORDERLINE ? undecided(force) : scaled(force, condition == SEEN);
}

static estimate influence_term(const snapshot *flock, size_t self, const influence *source) {
    estimate offset = offset_to(flock, flock->position[self], source->position);
    estimate towards = has_two_nearest_images(flock, offset) ? undecided(offset) : direction_of(offset);
    estimate share = scaled(length_of(offset), 1 / source->radius);
    bool everywhere = isinf(source->radius);
    visibility inside = closer_than(offset, source->radius);
    const visibility opposite[] = {[UNSEEN] = SEEN, [SEEN] = UNSEEN, [BORDERLINE] = BORDERLINE};
    const curve *shape = &source->strength;
    switch (source->kind) {
    case VOLERY_INFLUENCE_ATTRACTOR: return only_if(inside, product_of(towards, curve_at(shape, share)));
    case VOLERY_INFLUENCE_REPULSOR:
        return only_if(inside, product_of(scaled(towards, -1), curve_at(shape, share)));
    case VOLERY_INFLUENCE_WIND:
        return only_if(inside, product_of(direction_of(exactly(source->direction)), curve_at(shape, share)));
    case VOLERY_INFLUENCE_TETHER:
        if (everywhere) return product_of(towards, curve_at(shape, share));
        return only_if(opposite[inside], product_of(towards, curve_at(shape, ramp(2, -1, share))));
    case VOLERY_INFLUENCE_GOAL:
        return difference_of(product_of(towards, curve_at(shape, everywhere ? share : ramp(1, -1, share))),
                             scaled(exactly(flock->velocity[self]), 1 / flock->own[self].top_speed));
    case VOLERY_INFLUENCE_PATH:
    case VOLERY_INFLUENCE_SHAPE: break; /* they are no forces */
    }
    fail_test(__FILE__, __LINE__, "the reference lacks the influence %d", (int)source->kind);
}

static estimate fleeing(const snapshot *flock, size_t self, vector threat, double radius) {
    estimate offset = offset_between(flock, flock->position[self], threat);
    if (closer_than(offset, radius) == UNSEEN) return exactly((vector){{0}});
    estimate push = difference_of(scaled(offset, 1 / radius), direction_of(offset));
    push.error += TERM_ERROR;
    return has_two_nearest_images(flock, offset) ? undecided(push) : push;
}

estimate wall_ramp(const snapshot *flock, vector position) {
    estimate force = {.error = 0};
    double margin = number(flock, "world.margin");
    if (!is_set_to(flock, "world.edges", "turn") || margin == 0) return force;
    for (int axis = 0; axis < flock->dimensions; axis++) {
        double from_low = position.at[axis];
        double from_high = flock->box.at[axis] - from_low;
        force.value.at[axis] = fmax(0, 1 - from_low / margin) - fmax(0, 1 - from_high / margin);
        if (fmin(from_low, from_high) < margin) force.error += 2 * FLOAT_ERROR;
    }
    return force;
}

estimate world_force(const snapshot *flock, size_t self, const neighborhood *neighbors) {
    const traits *own = &flock->own[self];
    estimate force = scaled(wall_ramp(flock, flock->position[self]), number(flock, "world.push"));
    for (size_t other = 0; other < flock->count; other++) {
        if (neighbors->seen[AVOID][other] == UNSEEN) continue;
        estimate push = fleeing(flock, self, flock->position[other], own->view[AVOID].radius);
        force = sum_of(force, only_if(neighbors->seen[AVOID][other], scaled(push, own->weight[AVOID])));
    }
    for (size_t index = 0; index < flock->influence_count; index++) {
        const influence *source = &flock->influences[index];
        if (!(source->species >> flock->species[self] & 1) || source->carrier == flock->id[self]) continue;
        double weight = source->by_fear ? own->fear_weight : source->weight;
        force = sum_of(force, scaled(influence_term(flock, self, source), weight));
    }
    for (size_t row = 0; row < flock->predators.count; row++) {
        estimate push = fleeing(flock, self, flock->predators.position[row], own->fear_radius);
        force = sum_of(force, scaled(push, own->fear_weight));
    }
    return sum_of(force, exactly(flock->host_force[self]));
}
