/* The k-nearest query: for each lane of a cluster, how far away the k-th nearest in view is. */
#ifndef VOLERY_SPACE_KNN_QUERY_H
#define VOLERY_SPACE_KNN_QUERY_H

#include "space/radius_query.h"

enum { MAX_NEAREST = KNOWN(MAX_NEAREST, 64), MAX_KNN_CANDIDATES = ON_DEVICE ? 1 : 256 };

typedef struct KnnRequest {
    vec heading;
    wide cone;
    wide guess2; /* at the squared distance. Any value gives the same result, and a close one gives it sooner.
                  */
    int k;
    bool break_ties; /* without it, only the distances are found */
} KnnRequest;

/* The k nearest are those closer than `distance2`, and those at it with ids up to `last_id`. */
typedef struct KnnBound {
    wide distance2; /* FLT_MAX where fewer than k are in view */
    wide_int last_id;
    bool tied;   /* whether any lane needs its `last_id` */
    float reach; /* within which all lanes' nearest lie */

    /* All who are among some lane's nearest; a negative count where they are too many. */
    CandidateBatch nearest;
    uint32_t agents[MAX_KNN_CANDIDATES];
} KnnBound;

void KERNEL(vl_find_knn_bound)(const Grid *grid, const Cluster *cluster, const KnnRequest *request,
                               KnnBound *knn);

/* As radius_query, with the reach of the k nearest. A device keeps no list of them. */
#if ON_DEVICE
#define visit_nearest(grid, cluster, knn, visitor, context)                                                  \
    radius_query(grid, cluster, (knn)->reach, visitor, context)
#else
INLINE void visit_nearest(const Grid *grid, const Cluster *cluster, const KnnBound *knn,
                          BatchVisitor *visitor, void *context) {
    if (knn->nearest.count >= 0)
        (void)visitor(context, &knn->nearest);
    else
        radius_query(grid, cluster, knn->reach, visitor, context);
}
#endif

/* For one who sees all round, and guesses by the last cluster's result. Begin with a `reach` of 0. */
INLINE KnnRequest all_round_request(int k, const KnnBound *last) {
    return (KnnRequest){vec_zero(), splat(ALL_ROUND), splat(last->reach * last->reach), k, false};
}

INLINE mask id_less(wide_int a, wide_int b) {
    const wide_int sign = int_splat(0x80000000U);
    return int_less_signed(int_xor(a, sign), int_xor(b, sign));
}

#endif
