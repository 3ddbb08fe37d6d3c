/* All of the device's code. The host picks the kernels to build, and defines each BUILT_ value. */
#include "opencl/device/prelude.cl"

/* Only with every call inlined can a tile and its sums stay in registers. */
#pragma clang attribute push(__attribute__((always_inline)), apply_to = function)
#pragma clang attribute push(__attribute__((internal_linkage)), apply_to = function)
#include "opencl/device/radius_query.cl"
#include "opencl/device/tree_search.cl"
#include "opencl/packets.h"

#include "models/curve_sums.wide.c"
#include "models/neighbor_filter.wide.c"
#include "models/neighbor_sums.wide.c"
#include "models/refine.wide.c"
#include "models/separation.wide.c"
#include "scene/variation.h"
#include "space/knn_query.wide.c"
#include "space/prey.h"

#if BUILT_KERNELS == KERNELS_STEP
TABLE int BUILT_OWN_TRAITS[] = {BUILT_DIFFERING};
#define BUILT_OWN_TRAIT_COUNT ((int)LENGTH(BUILT_OWN_TRAITS) - 1)

#include "every_model"
#include "geometry/collision.c"
#include "geometry/detour.c"
#include "kernels/avoidance.wide.c"
#include "kernels/detour.wide.c"
#include "kernels/direction.wide.c"
#include "kernels/forces.wide.c"
#include "kernels/formation.wide.c"
#include "kernels/motion.wide.c"
#include "kernels/stages.wide.c"
#elif BUILT_KERNELS == KERNELS_MEASURES
#include "measures/order_sums.h"
#include "measures/spacing.wide.c"
#endif
#pragma clang attribute pop
#pragma clang attribute pop

#include "opencl/device/columns.cl"

#if BUILT_KERNELS == KERNELS_FLOCK
#include "opencl/device/queries.cl"
#include "opencl/device/sort.cl"
#elif BUILT_KERNELS == KERNELS_STEP
#include "opencl/device/step.cl"
#else
#include "opencl/device/measures.cl"
#endif
