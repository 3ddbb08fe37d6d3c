/* Executes a scene's commands at their steps, and advances eased values. */
#include "base/error.h"
#include "base/hash.h"
#include "base/sort.h"
#include "world/command.h"

static uint64_t step_of(const void *script, uint32_t index) {
    return (uint64_t)timeline_command(script, index)->number;
}

volery_status vl_order_timeline(volery_world *world, size_t count, volery_error *error) {
    Timeline *timeline = &world->timeline;
    if (!vl_buffer_reserve(&world->allocator, &timeline->order, count, 2 * sizeof(uint32_t)))
        return OUT_OF_MEMORY(error, "the timeline");
    uint32_t *order = timeline->order.data;
    for (size_t index = 0; index < count; index++) order[index] = (uint32_t)index;
    if (count > 0) vl_sort_items(order, order + count, count, step_of, timeline->script);
    timeline->count = count;
    return VOLERY_OK;
}

static size_t slot_count(const Timeline *timeline) { return timeline->ease_slots.size / sizeof(uint32_t); }

/* The slot that leads to an address's latest ease, or else the empty one that would. */
static uint32_t *ease_slot(const Timeline *timeline, Address address) {
    const Ease *eases = timeline->eases.data;
    for (size_t place = (size_t)hash_word((uint64_t)address.index << 16, address.key);; place++) {
        uint32_t *slot = (uint32_t *)timeline->ease_slots.data + place % slot_count(timeline);
        if (*slot == 0) return slot;
        const Address eased = eases[*slot - 1].address;
        if (eased.key == address.key && eased.list == address.list && eased.index == address.index)
            return slot;
    }
}

void vl_compact_eases(Timeline *timeline) {
    Ease *eases = timeline->eases.data;
    memset(timeline->ease_slots.data, 0, timeline->ease_slots.size);
    uint32_t kept = 0;
    for (size_t index = 0; index < timeline->ease_count; index++) {
        if (eases[index].steps == 0) continue;
        eases[kept] = eases[index];
        *ease_slot(timeline, eases[kept].address) = kept + 1;
        kept++;
    }
    timeline->ease_count = kept;
}

void vl_end_eases(volery_world *world, Address address) {
    Timeline *timeline = &world->timeline;
    Ease *eases = timeline->eases.data;
    if (timeline->ease_count == 0) return;
    const uint32_t slot = *ease_slot(timeline, address);
    if (slot > 0) eases[slot - 1].steps = 0;
    for (size_t index = 0; world->scene->fields[address.key] > 0 && index < timeline->ease_count; index++)
        if (eases[index].address.list == address.key) eases[index].steps = 0;
}

/* At most half of the slots are ever taken. */
static bool reserve_ease(volery_world *world) {
    Timeline *timeline = &world->timeline;
    const size_t count = timeline->ease_count + 1;
    if (!vl_buffer_reserve(&world->allocator, &timeline->eases, count, sizeof(Ease))) return false;
    if (2 * count <= slot_count(timeline)) return true;
    if (!vl_buffer_reserve(&world->allocator, &timeline->ease_slots, 4 * count, sizeof(uint32_t)))
        return false;
    vl_compact_eases(timeline);
    return true;
}

volery_status vl_begin_ease(volery_world *world, Ease ease, volery_error *error) {
    Timeline *timeline = &world->timeline;
    const Address address = ease.address;
    const bool exists = address.list == KEY_END || address.index < list_length(world->scene, address.list);
    ease.from = exists ? vl_value(world->scene, address) : NAN;
    if (isnan(ease.from))
        return REFUSE(error, "%s has no value to be eased from; set it at once first",
                      vl_address_text(address).text);
    ease.from = smaller(ease.from, vl_row(address.key)->shown.maximum); /* a followed value may lie beyond */
    if (!reserve_ease(world)) return OUT_OF_MEMORY(error, "an ease");
    vl_end_eases(world, address);
    ((Ease *)timeline->eases.data)[timeline->ease_count++] = ease;
    *ease_slot(timeline, address) = (uint32_t)timeline->ease_count;
    return VOLERY_OK;
}

static double eased_value(const Ease *ease, uint64_t step) {
    double share = (double)(step - ease->start) / (double)ease->steps;
    if (ease->smooth) share = share * share * (3 - 2 * share);
    const double between = ease->from + (ease->to - ease->from) * share;
    const double value =
        larger(smaller(between, larger(ease->from, ease->to)), smaller(ease->from, ease->to));
    if (step - ease->start >= ease->steps) return ease->to;
    return vl_row(ease->address.key)->shown.type == VOLERY_TYPE_INTEGER ? floor(value + 0.5) : value;
}

/* An invalid command is skipped, and the first error is reported. After a failed allocation the command is
 * retried later. */
typedef struct TimelineStatus {
    volery_status status;
    volery_error *error;
} TimelineStatus;

static bool record_status(TimelineStatus *outcome, volery_status status, const volery_error *cause) {
    if (status != VOLERY_OK && (outcome->status == VOLERY_OK || status == VOLERY_NO_MEMORY)) {
        outcome->status = status;
        if (outcome->error) *outcome->error = *cause;
    }
    return status != VOLERY_NO_MEMORY;
}

static bool advance_eases(volery_world *world, TimelineStatus *outcome) {
    Timeline *timeline = &world->timeline;
    volery_error cause;
    size_t running = 0;
    for (size_t index = 0; index < timeline->ease_count; index++) {
        Ease *ease = (Ease *)timeline->eases.data + index;
        if (ease->steps == 0) continue;
        const double value = eased_value(ease, world->clock.step);
        const volery_status status = vl_prefix_error(
            vl_set_live_value(world, ease->address, NULL, &value, &cause), "while easing", &cause);
        if (!record_status(outcome, status, &cause)) return false;
        if (status != VOLERY_OK || world->clock.step - ease->start >= ease->steps) ease->steps = 0;
        running += ease->steps > 0;
    }
    if (running < timeline->ease_count) vl_compact_eases(timeline);
    return true;
}

static uint32_t index_in_order(const Timeline *timeline, size_t place) {
    return ((const uint32_t *)timeline->order.data)[place];
}

static bool is_between_steps(const Timeline *timeline, uint32_t index) {
    return argument_or(timeline_command(timeline->script, index), KEY_COMMAND_BETWEEN_STEPS, 0) != 0;
}

/* Whether an executed command has already ended this step. This is needed when resuming after a failed
 * allocation. */
static bool has_step_ended(const volery_world *world) {
    const Timeline *timeline = &world->timeline;
    for (size_t place = timeline->done; place-- > 0;) {
        const uint32_t index = index_in_order(timeline, place);
        if (step_of(timeline->script, index) < world->clock.step) break;
        if (is_between_steps(timeline, index)) return true;
    }
    return false;
}

static void end_step(volery_world *world) {
    if (world->overlapped && world->clock.step > 0)
        world->timeline.cleared = vl_comm_sum(comm_of(world), vl_resolve_overlaps(world)) > 0;
}

static bool is_command_due(const volery_world *world) {
    const Timeline *timeline = &world->timeline;
    return timeline->done < timeline->count &&
           step_of(timeline->script, index_in_order(timeline, timeline->done)) <= world->clock.step;
}

volery_status vl_advance_timeline(volery_world *world, volery_error *error) {
    Timeline *timeline = &world->timeline;
    if (!timeline->behind && !is_command_due(world)) return VOLERY_OK;
    TimelineStatus outcome = {VOLERY_OK, error};
    if (timeline->behind && !advance_eases(world, &outcome)) return outcome.status;
    timeline->behind = false;
    bool ended = has_step_ended(world);
    for (; is_command_due(world); timeline->done++) {
        const uint32_t index = index_in_order(timeline, timeline->done);
        if (!ended && is_between_steps(timeline, index)) {
            end_step(world);
            ended = true;
        }
        volery_error cause;
        const volery_status status =
            vl_execute_command(world, timeline_command(timeline->script, index), &cause);
        if (!record_status(&outcome, vl_prefix_command_error(status, index, &cause), &cause))
            return outcome.status;
    }
    /* Only now, or a failed allocation would change the result. */
    if (!ended) end_step(world);
    return outcome.status;
}
