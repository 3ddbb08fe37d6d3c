/* The boundaries of a world: offsets across them, and moves that meet them. */
#ifndef VOLERY_SPACE_BOX_H
#define VOLERY_SPACE_BOX_H

#include "simd/vec.h"

typedef enum Edges { EDGES_WRAP, EDGES_TURN, EDGES_BOUNCE, EDGES_OPEN } Edges;

/* From zero to `size`, which is 0 on the third axis in 2D. */
typedef struct Box {
    int dimensions;
    Edges edges;
    float size[3];
} Box;

/* Open space ends here, so that a squared distance stays finite. */
#define FARTHEST 1e15F

static inline int axes_of(const Box *box) { return KNOWN(DIMENSIONS, box->dimensions) == 3 ? 3 : 2; }

static inline bool has_walls(const Box *box) {
    return box->edges == EDGES_TURN || box->edges == EDGES_BOUNCE;
}

static inline float longest_side(const Box *box) {
    const float level = box->size[0] > box->size[1] ? box->size[0] : box->size[1];
    return level > box->size[2] ? level : box->size[2];
}

/* A coordinate as a float, wrapped on a torus; the second also keeps it between walls. */
float vl_local_coordinate(const Box *box, int axis, double place);
float vl_coordinate_inside(const Box *box, int axis, double place);

/* Which way, if any, an offset on a torus has to be wrapped. */
typedef struct WrapMasks {
    mask down, up;
} WrapMasks;

INLINE WrapMasks image_of(wide offset, float size) {
    return (WrapMasks){less(splat(size / 2), offset), less(offset, splat(-size / 2))};
}

INLINE wide nearest_image(wide offset, float size) {
    const WrapMasks image = image_of(offset, size);
    return add(sub(offset, only(image.down, splat(size))), only(image.up, splat(size)));
}

/* The one way to an offset: the difference first, and then the wrap. */
INLINE vec offset_between(const Box *box, vec from, vec to) {
    vec offset = minus(to, from);
    if (box->edges == EDGES_WRAP)
        EACH_AXIS(axis) offset.at[axis] = nearest_image(offset.at[axis], box->size[axis]);
    return offset;
}

/* A stride with its whole laps taken off, which leaves at most `size`. */
INLINE wide without_laps(wide stride, float lap, float size) {
    const wide laps = nearest_whole(mul(stride, splat(lap > 0 ? 1 / lap : 0)));
    return clamp(sub(stride, mul(laps, splat(lap))), splat(-size), splat(size));
}

INLINE wide move_on_torus(wide position, wide stride, float size) {
    position = add(position, without_laps(stride, size, size));
    position = add(position, only(less(position, zero()), splat(size)));
    return choose(at_most(splat(size), position), sub(position, splat(size)), position);
}

INLINE wide move_between_walls(wide position, wide stride, float size, wide *velocity) {
    position = add(position, without_laps(stride, 2 * size, size));
    const mask beyond = less(splat(size), position);
    *velocity = choose(either(beyond, less(position, zero())), negate(*velocity), *velocity);
    return choose(beyond, sub(splat(size), sub(position, splat(size))), absolute(position));
}

/* Where a stride ends. A wall mirrors the rest of the stride, and the velocity. */
INLINE vec move_in_box(const Box *box, vec position, vec stride, vec *velocity) {
    EACH_AXIS(axis) {
        const wide from = position.at[axis], by = stride.at[axis];
        if (box->edges == EDGES_WRAP)
            position.at[axis] = move_on_torus(from, by, box->size[axis]);
        else if (box->edges == EDGES_OPEN)
            position.at[axis] = clamp(add(from, by), splat(-FARTHEST), splat(FARTHEST));
        else
            position.at[axis] = move_between_walls(from, by, box->size[axis], &velocity->at[axis]);
    }
    return position;
}

/* The inward push of turning walls: 0 at `margin` from a wall, and 1 on it. */
INLINE vec wall_push(const Box *box, vec position, float margin) {
    const wide slope = splat(margin > 0 ? 1 / margin : 0);
    EACH_AXIS(axis) {
        const wide near = position.at[axis], far = sub(splat(box->size[axis]), near);
        const wide inward = maximum(sub(splat(margin), near), zero());
        position.at[axis] = mul(slope, sub(inward, maximum(sub(splat(margin), far), zero())));
    }
    return position;
}

#endif
