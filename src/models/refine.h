/* Sums that the step's shared fixed-point scales are too coarse for, taken again at each boid's own scale.
 *
 * A shared scale must fit the largest term in the whole flock. One far or fast boid can make it so coarse
 * that the terms of unrelated boids round to nothing. Ordinary flights never come here. */
#ifndef VOLERY_MODELS_REFINE_H
#define VOLERY_MODELS_REFINE_H

#include "models/neighbor_filter.h"

/* A scale is too coarse for a size that it turns into fewer units than this. */
#define MIN_TERM_UNITS 0x1p10F

typedef enum Term { TERM_OFFSET, TERM_VELOCITY } Term;

/* A sum over the others that each lane's filter accepts. */
typedef struct NeighborSum {
    const NeighborPlan *plan;
    const Grid *grid;
    const Cluster *cluster;
    const NeighborFilter *filter;
    float reach;
    Term term;
    GLOBAL const Curve *curve; /* weights each term by its distance; may be NULL */
} NeighborSum;

/* The lanes in which a scale is too coarse for the scene's usual terms. It spares the others any search. */
INLINE mask may_be_coarse(const NeighborPlan *plan, Term term, wide scale) {
    const float usual = term == TERM_OFFSET ? plan->typical_offset : plan->typical_speed;
    return less(mul(scale, splat(usual)), splat(MIN_TERM_UNITS));
}

/* Gives a scale of its own to each lane whose terms are all too small for `scale`, and returns those lanes.
 */
mask KERNEL(vl_refine_scale)(const NeighborSum *sum, wide *scale);

/* Overwrites `value` with the precise sum in the lanes where `scale` is too coarse, and returns those. */
mask KERNEL(vl_refine_sum)(const NeighborSum *sum, wide scale, vec *value);

#endif
