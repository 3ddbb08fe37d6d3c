/* The k-nearest query. Each lane has a limit, at first a little beyond its guess. Those within any lane's
 * limit are ranked by a chain of minima and maxima, and a lane that has not found k tries again with a wider
 * limit. */
#include "space/knn_query.h"

#include <math.h>

/* An agent meets itself too, at distance 0, and one more than the k-th shows whether that one is tied. Up to
 * REGISTER_RANKS are kept in registers. */
enum { USUAL_RANKS = 7 + 2, REGISTER_RANKS = 12, MAX_RANKS = MAX_NEAREST + 2 };

/* Factors on squared distances: the margin round a guess, and the growth of a limit that was too short. */
#define GUESS_MARGIN 1.4F
#define LIMIT_GROWTH 3.0F

typedef struct KnnSearch {
    const Grid *grid;
    const Cluster *cluster;
    const KnnRequest *request;
    KnnBound *knn;
    wide limit2;
    int ranks;
    bool complete; /* knn->agents has all that were ranked */
    wide best[MAX_RANKS];
    wide distance2[MAX_KNN_CANDIDATES]; /* of each of knn->agents */
    wide_int lowest_ids[MAX_NEAREST];
} KnnSearch;

/* FLT_MAX for one that is out of view. */
INLINE wide distance2_in_view(const Grid *grid, vec position, vec heading, wide cone, uint32_t agent,
                              unsigned wraps) {
    const vec offset = offset_to(grid, position, agent, wraps);
    const wide distance2 = dot(offset, offset);
    return maximum_unsigned(distance2, only(out_of_cone(heading, cone, offset, distance2), splat(FLT_MAX)));
}

INLINE void rank_candidates(KnnSearch *search, int first, int end, int ranks) {
    wide best[MAX_RANKS];
    for (int rank = 0; rank < ranks; rank++) best[rank] = search->best[rank];
    for (int i = first; i < end; i++) {
        wide rest = search->distance2[i];
        for (int rank = 0; rank < ranks; rank++) {
            const wide held = best[rank];
            best[rank] = minimum_unsigned(held, rest);
            rest = maximum_unsigned(held, rest);
        }
    }
    for (int rank = 0; rank < ranks; rank++) search->best[rank] = best[rank];
}

#if ON_DEVICE
static bool rank_batch(void *context, const CandidateBatch *batch) {
    KnnSearch *search = context;
    for (int i = 0; i < batch->count; i++) {
        search->distance2[0] =
            distance2_in_view(search->grid, search->cluster->position, search->request->heading,
                              search->request->cone, batch->agents[i], batch->wraps);
        rank_candidates(search, 0, 1, MAX_RANKS);
    }
    return positive(search->best[MAX_RANKS - 1]);
}
#else
INLINE void measure_candidates(KnnSearch *search, int first, int end, unsigned wraps) {
    const Grid *grid = search->grid;
    const vec position = search->cluster->position, heading = search->request->heading;
    const wide cone = search->request->cone;
    const uint32_t *agents = search->knn->agents;
    for (int i = first; i < end; i++)
        search->distance2[i] = distance2_in_view(grid, position, heading, cone, agents[i], wraps);
}

static bool rank_batch(void *context, const CandidateBatch *batch) {
    KnnSearch *search = context;
    CandidateBatch *kept = &search->knn->nearest, part = *batch;
    kept->wraps = batch->wraps;
    for (int left = batch->count; left > 0; left -= part.count, part.agents += part.count) {
        if (kept->count > MAX_KNN_CANDIDATES * 3 / 4) kept->count = 0, search->complete = false;
        const int first = kept->count, capacity = MAX_KNN_CANDIDATES - first;
        part.count = left < capacity ? left : capacity;
        kept->count += KERNEL(vl_keep_within)(search->grid, search->cluster, search->limit2, &part,
                                              search->knn->agents + first);
        if (batch->wraps)
            measure_candidates(search, first, kept->count, batch->wraps);
        else
            measure_candidates(search, first, kept->count, 0);
        switch (search->ranks) {
        case 2: rank_candidates(search, first, kept->count, 2); break;
        case USUAL_RANKS: rank_candidates(search, first, kept->count, USUAL_RANKS); break;
        case REGISTER_RANKS: rank_candidates(search, first, kept->count, REGISTER_RANKS); break;
        default: rank_candidates(search, first, kept->count, search->ranks); break;
        }
    }
    /* Nobody can be nearer than 0, so a crowd on one spot need not be read to its end. */
    const bool goes_on = any(positive(search->best[search->ranks - 1]));
    search->complete &= goes_on;
    return goes_on;
}

static void keep_only_nearest(KnnSearch *search, wide distance2) {
    KnnBound *knn = search->knn;
    const int ranked = knn->nearest.count;
    int count = 0;
    for (int i = 0; i < ranked; i++) {
        knn->agents[count] = knn->agents[i];
        count += any(at_most(search->distance2[i], distance2));
    }
    knn->nearest.count = search->complete ? count : -1;
}
#endif

static bool rank_tied_ids(void *context, const CandidateBatch *batch) {
    KnnSearch *search = context;
    const KnnRequest *request = search->request;
    const int k = KNOWN(NEAREST, request->k);
    const wide_int own = int_load(search->grid->agents.id + search->cluster->first);
    for (int i = 0; i < batch->count; i++) {
        const uint32_t agent = batch->agents[i];
        const wide distance2 = distance2_in_view(search->grid, search->cluster->position, request->heading,
                                                 request->cone, agent, batch->wraps);
        wide_int rest = int_splat(search->grid->agents.id[agent]);
        const mask lower = id_less(rest, search->lowest_ids[k - 1]);
        const mask counts = but_not(both(equal(distance2, search->best[k]), lower), int_equal(rest, own));
        if (!any(counts)) continue;
        rest = int_choose(counts, rest, int_splat(UINT32_MAX));
        for (int rank = 0; rank < k; rank++) {
            const wide_int held = search->lowest_ids[rank];
            const mask kept = id_less(held, rest);
            search->lowest_ids[rank] = int_choose(kept, held, rest);
            rest = int_choose(kept, rest, held);
        }
    }
    return true;
}

/* Of those at the k-th distance, the lowest ids take the places that the nearer ones have left. */
static wide_int last_tied_id(KnnSearch *search) {
    const int k = KNOWN(NEAREST, search->request->k);
    for (int rank = 0; rank < k; rank++) search->lowest_ids[rank] = int_splat(UINT32_MAX);
    visit_nearest(search->grid, search->cluster, search->knn, rank_tied_ids, search);
    wide_int last = search->lowest_ids[0];
    for (int places = 2; places <= k; places++)
        last = int_choose(equal(search->best[k + 1 - places], search->best[k]),
                          search->lowest_ids[places - 1], last);
    return last;
}

/* A distance beyond which a lane sees nobody. A narrow cone that faces a side of the flock's bounds ends
 * there: without this, a boid that looks at a wall would search the whole flock. */
static wide farthest_visible(const Grid *grid, const Cluster *cluster, const KnnRequest *request) {
    wide farthest = zero();
    EACH_AXIS(axis) farthest = add(farthest, splat(grid->bounds.high[axis] - grid->bounds.low[axis]));
    const wide narrow = maximum(request->cone, zero());
    const wide cosine = root(narrow), sine = root(maximum(sub(splat(1), narrow), zero()));
    for (int axis = 0; axis < DIMENSIONS && grid->box.edges != EDGES_WRAP; axis++) {
        const wide along = request->heading.at[axis], place = cluster->position.at[axis];
        const wide gap = choose(positive(along), sub(splat(grid->bounds.high[axis]), place),
                                sub(place, splat(grid->bounds.low[axis])));
        /* The least that any direction in the cone has towards that side, less a margin for rounding. */
        const wide sideways = root(maximum(sub(splat(1), square(along)), zero()));
        const wide least = sub(sub(mul(absolute(along), cosine), mul(sideways, sine)), splat(0x1p-8F));
        farthest = choose(positive(least), minimum(farthest, divide(gap, least)), farthest);
    }
    return add(mul(farthest, splat(1 + 0x1p-10F)), splat(SHORTEST));
}

void KERNEL(vl_find_knn_bound)(const Grid *grid, const Cluster *cluster, const KnnRequest *request,
                               KnnBound *knn) {
    const int k = KNOWN(NEAREST, request->k), ranks = k + 1 + request->break_ties;
    KnnSearch search;
    search.grid = grid;
    search.cluster = cluster;
    search.request = request;
    search.knn = knn;
    search.ranks = ranks == 2 || ranks > REGISTER_RANKS ? ranks
                   : ranks <= USUAL_RANKS               ? USUAL_RANKS
                                                        : REGISTER_RANKS;

    /* Far beyond the rows' height, a guess that is wrong would cost more than one that is right can save. */
    const wide usual2 = square(splat(grid->height));
    const mask guessed = both(positive(request->guess2), less(request->guess2, mul(splat(16), usual2)));
    search.limit2 =
        choose(cluster->live, choose(guessed, mul(splat(GUESS_MARGIN), request->guess2), usual2), splat(-1));
    for (;;) {
        for (int rank = 0; rank < KNOWN(RANKS, search.ranks); rank++)
            search.best[rank] = only(cluster->live, splat(FLT_MAX));
        knn->nearest = (CandidateBatch){knn->agents, 0, 0, cluster, true, true};
        search.complete = true;
        radius_query(grid, cluster, sqrtf(highest_lane(search.limit2)), rank_batch, &search);
        mask unsure = both(cluster->live, less(search.limit2, search.best[k]));
        search.limit2 = minimum(search.limit2, search.best[k]);
        if (!any(unsure)) break;
        const wide farthest2 = square(farthest_visible(grid, cluster, request));
        unsure = both(unsure, less(search.limit2, farthest2));
        if (!any(unsure)) break;
        const wide wider2 = add(mul(splat(LIMIT_GROWTH), search.limit2),
                                maximum(mul(splat(0x1p-60F), farthest2), splat(SHORTEST * SHORTEST)));
        search.limit2 = choose(unsure, minimum(minimum(search.best[k], farthest2), wider2), search.limit2);
    }
#if !ON_DEVICE
    keep_only_nearest(&search, search.limit2);
#endif
    knn->distance2 = search.best[k];
    knn->reach = sqrtf(highest_lane(search.limit2));
    const mask found = both(cluster->live, less(search.best[k], splat(FLT_MAX)));
    knn->tied = request->break_ties && any(both(found, equal(search.best[k], search.best[k + 1])));
    knn->last_id = knn->tied ? last_tied_id(&search) : int_splat(UINT32_MAX);
}
