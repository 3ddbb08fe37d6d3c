/* Turns three angles into axes, with the same bits everywhere. */
#include "geometry/rotation.h"

#include <math.h>

#include "simd/maths.h"

bool vl_read_rotation(const volery_scene *scene, Address first, float axes[3][3]) {
    memcpy(axes, (const float[3][3]){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, 9 * sizeof(float));
    bool turns = false;
    for (int about = 0; about < 3; about++) {
        const double degrees = fmod(field_of(scene, first, first.key + about), 360);
        if (degrees == 0 || (about < 2 && scene_value(scene, KEY_DIMENSIONS) == 2)) continue;
        const Angle angle = angle_of((float)(degrees / 360));
        const int next = (about + 1) % 3, last = (about + 2) % 3;
        for (int k = 0; k < 3; k++) {
            const float along_next = axes[k][next], along_last = axes[k][last];
            axes[k][next] = angle.cos * along_next - angle.sin * along_last;
            axes[k][last] = angle.sin * along_next + angle.cos * along_last;
        }
        turns = true;
    }
    return turns;
}
