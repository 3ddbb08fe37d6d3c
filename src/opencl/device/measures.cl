/* The passes of the basic measures. All take the same arguments. */
#include "opencl/device/columns.cl"

#define PASS(name)                                                                                           \
    ENTRY name(GridLayout layout, MeasurePacket packet, GLOBAL uint32_t *cells, GLOBAL uint32_t *cell_start, \
               GLOBAL uint32_t *spare, GLOBAL uint32_t *sizes, GLOBAL const TraitTable *traits,              \
               GLOBAL uint64_t *parts)

enum { SUM_WORDS = sizeof(Sums) / sizeof(uint64_t) };

INLINE MeasureInput input_of(const Grid *grid, const MeasurePacket *packet) {
    return (MeasureInput){
        .agents = &grid->agents,
        .box = grid->box,
        .vision_radius = packet->vision_radius,
        .vision_cone = packet->vision_cone,
        .smallest_group = packet->smallest_group,
        .centre = {as_double(packet->centre[0]), as_double(packet->centre[1]), as_double(packet->centre[2])}};
}

/* Runs `add` for each row of the work-group's share, with `grid`, `input` and `sums` at hand. */
#define SUM_ROWS(add)                                                                                        \
    __local uint64_t scratch[SUM_WORDS * GROUP_SIZE];                                                        \
    Grid grid;                                                                                               \
    find_grid(&grid, &layout, cells, cells, cell_start);                                                     \
    grid.spare[0] = spare;                                                                                   \
    MeasureInput input = input_of(&grid, &packet);                                                           \
    union {                                                                                                  \
        Sums sums;                                                                                           \
        uint64_t words[SUM_WORDS];                                                                           \
    } own = {.words = {0}};                                                                                  \
    EACH_SHARED_ROW(row, layout.flock.count) add(&input, &grid, row, (size_t)row + 1, &own.sums);            \
    sum_over_group(own.words, SUM_WORDS, scratch, parts)

PASS(measure_motion) { SUM_ROWS(sum_motion); }
PASS(measure_spin) { SUM_ROWS(sum_spin); }
PASS(measure_spacing) { SUM_ROWS(KERNEL(vl_find_spacing)); }

INLINE void take_own_view(MeasureInput *input, GLOBAL const TraitTable *traits, size_t row) {
    const uint32_t id = input->agents->id[row],
                   species = input->agents->species ? input->agents->species[row] : 0;
    input->vision_radius = own_trait(traits, TRAIT_VISION_RADIUS, id, species);
    input->vision_cone = own_trait(traits, TRAIT_VISION_CONE, id, species);
}

#define COUNT_NEIGHBORS(input, grid, row, end, sums)                                                         \
    do {                                                                                                     \
        if (packet.views_differ) take_own_view(input, traits, row);                                          \
        KERNEL(vl_count_neighbors)(input, grid, row, end, sums);                                             \
    } while (0)
PASS(measure_neighbors) { SUM_ROWS(COUNT_NEIGHBORS); }

/* Groups, by a lock-free union-find whose parents are in `spare`. A parent is never after its child. */
PASS(part_groups) {
    const uint32_t row = get_global_id(0);
    if (row < layout.flock.count) spare[row] = row, sizes[row] = 0;
}

INLINE uint32_t root_of(GLOBAL uint32_t *parent, uint32_t agent) {
    for (;;) {
        const uint32_t above = atomic_or(&parent[agent], 0);
        if (above == agent) return agent;
        const uint32_t next = atomic_or(&parent[above], 0);
        if (above == next) return above;
        atomic_min(&parent[agent], next);
        agent = next;
    }
}

typedef struct Linking {
    const Grid *grid;
    GLOBAL uint32_t *parent;
    float link2;
    uint32_t root;
} Linking;

INLINE bool link_batch(Linking *linking, const CandidateBatch *batch) {
    for (int i = 0; i < batch->count; i++) {
        uint32_t other = batch->agents[i];
        const vec offset = offset_to(linking->grid, batch->cluster->position, other, batch->wraps);
        if (other >= batch->cluster->first || !(dot(offset, offset) < linking->link2)) continue;
        for (other = root_of(linking->parent, other); other != linking->root;
             other = root_of(linking->parent, other)) {
            const uint32_t later = max(other, linking->root);
            linking->root = min(other, linking->root);
            other = atomic_cmpxchg(&linking->parent[later], later, linking->root);
            if (other == later) break;
        }
    }
    return true;
}

PASS(link_groups) {
    const uint32_t row = get_global_id(0);
    if (row >= layout.flock.count) return;
    Grid grid;
    find_grid(&grid, &layout, cells, cells, cell_start);
    Linking linking = {&grid, spare, packet.link * packet.link, row};
    radius_query_range(&grid, row, row + 1, packet.link, link_batch, &linking);
}

PASS(size_groups) {
    if (get_global_id(0) < layout.flock.count) atomic_inc(&sizes[root_of(spare, get_global_id(0))]);
}

/* The largest size is no sum: it goes into the first of `cell_start`, which the sort has left at 0. */
#define ADD_GROUP(input, grid, row, end, sums)                                                               \
    do {                                                                                                     \
        const uint64_t largest = (sums)->largest_group;                                                      \
        add_group(input, sizes[row], sums);                                                                  \
        if ((sums)->largest_group > largest) atomic_max(cell_start, sizes[row]);                             \
    } while (0)
PASS(measure_groups) { SUM_ROWS(ADD_GROUP); }
