/* A small bird of length 1, and the beat of its wings: x is ahead, y out of its back, z to its right. */
#ifndef VOLERY_RENDER_BIRD_MESH_H
#define VOLERY_RENDER_BIRD_MESH_H

#include <stdint.h>

enum { BIRD_POINTS = 16, BIRD_TRIANGLES = 15 };

/* The points: four in the middle, then the joints of the right side and of the left. */
enum { BIRD_BEAK, BIRD_RUMP, BIRD_BACK, BIRD_BELLY, BIRD_RIGHT, BIRD_LEFT = BIRD_RIGHT + 6 };
enum { BIRD_SHOULDER, BIRD_WRIST, BIRD_TIP, BIRD_ELBOW, BIRD_HIP, BIRD_TAIL };

/* With the wings spread flat. The wings and the tail are single sheets, to be shown from both sides. */
extern const float bird_points[BIRD_POINTS][3];
extern const uint8_t bird_triangles[BIRD_TRIANGLES][3];

/* The posed points of a bird at a step. Each id has its own phase of wing beats and glides. */
void bird_pose(uint32_t id, uint64_t step, float points[BIRD_POINTS][3]);

/* From 0 to 1. The golden ratio spreads neighbouring ids evenly. */
static inline float id_phase(uint32_t id) { return (float)((id * 40503U) & 0xffffU) / 65536; }

#endif
