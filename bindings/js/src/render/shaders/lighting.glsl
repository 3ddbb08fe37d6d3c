// What solids and meshes share: their records, and the light of lib/render/lighting.c and shadows.c.

// The texels of a `PackedSolid`.
const int BOUNDS = 0, POSITION = 1, HALF_SIZE = 2, DIRECTION = 3, LOW = 4, HIGH = 5, COLOR = 6, AXES = 7, CORNERS = 10;

vec4 partOf(int solid, int part) { return uintBitsToFloat(fetch(solids, 11 * solid + part)); }

#ifdef FRAGMENT
const int SHADOW_SIDE = 1024;

float wave(float angle) {
  float centered = fract(angle / 6.2831853) - 0.5;
  return 16.0 * centered * (abs(centered) - 0.5);
}

float causticsAt(vec3 point) {
  float time = causticPhase, x = causticScale * (point.x + 0.3 * point.y), z = causticScale * (point.z + 0.2 * point.y);
  float u = x + 0.9 * wave(0.7 * z + 2.0 * time), v = z + 0.9 * wave(0.6 * x - 3.0 * time);
  vec2 sums = vec2(wave(u + time) + wave(0.9 * v - 0.4 * u), wave(1.3 * v + 2.0 * time) + wave(1.1 * u + 0.7 * v));
  vec2 lines = 1.0 - min(abs(sums) * 0.8, 1.0);
  float net = dot(lines * lines, lines);
  return net * net;
}

// The place in the shadow map, and the depth there.
vec3 seenFromSun(vec3 point) {
  vec3 offset = point - sunTarget;
  return vec3(float(SHADOW_SIDE / 2) + vec2(dot(offset, sunRight), -dot(offset, sunUp)) * sunScale, -dot(offset, toward));
}

float shadowDepth(int index) { return uintBitsToFloat(fetch(shadows, index >> 2)[index & 3]); }

// The share of the sun that reaches a point: nine texels, filtered with a quadratic B-spline.
float sunAt(vec3 point, vec3 normal) {
  vec3 at = seenFromSun(point + 2.0 / sunScale * normal);
  vec2 part = fract(at.xy);
  if (min(at.x, at.y) < 1.0 || max(at.x, at.y) >= float(SHADOW_SIDE - 1)) return 1.0;
  vec2 before = (1.0 - part) * (1.0 - part) / 2.0, after = part * part / 2.0;
  mat3x2 weights = mat3x2(before, 1.0 - before - after, after);
  float depth = at.z - 1.0 / sunScale, light = 0.0;
  for (int down = 0; down < 3; down++)
    for (int across = 0; across < 3; across++) {
      int index = (int(at.y) + down - 1) * SHADOW_SIDE + int(at.x) + across - 1;
      uint taken = fetch(flockShadows, index >> 4)[index >> 2 & 3] >> (8 * (index & 3)) & 255u;
      if (shadowDepth(index) > depth)
        light += weights[across].x * weights[down].y * float(255u - taken);
    }
  return light / 255.0;
}

vec3 lightAt(vec3 point, vec3 normal, float cavity) {
  float facing = dot(normal, toward), upward = (1.0 + normal.y) / 2.0, open = clamp(1.0 - cavity, 0.25, 1.3);
  float ripple = caustics > 0.0 ? caustics * upward * upward * causticsAt(point) : 0.0, lit = (1.0 + facing) / 2.0;
  if (hasSun == 0.0) return vec3(open * (pale > 0.0 ? 0.45 + 0.8 * lit : 0.25 + 2.2 * lit * lit * lit) + ripple);
  float direct = facing > 0.0 ? facing * sunAt(point, normal) : 0.0;
  return mix(bounce, skylight, upward) * open + sunlight * (direct * (1.0 + open) / 2.0 + ripple * (0.3 + direct));
}

// The sunlit length of the ray from the eye to a point, in depth ranges, times its streak.
float shaftsTo(vec3 point) {
  ivec2 pixel = ivec2(gl_FragCoord.x, screen.y - gl_FragCoord.y);
  int mixed = pixel.x ^ pixel.y;
  float jitter = (float((mixed & 1) << 3 | (pixel.y & 1) << 2 | mixed & 2 | (pixel.y & 2) >> 1) + 0.5) / 16.0;
  float depth = dot(point - target, forward), first = max(-1.0 / nearness, -depthRange);
  float stride = max(min(depth, depthRange) - first, 0.0) / 48.0, sum = 0.0;
  vec3 heading = (point - target + forward / nearness) / (depth + 1.0 / nearness);
  vec3 start = point + (first + stride * jitter - depth) * heading;
  vec3 at = seenFromSun(start), advance = seenFromSun(start + stride * heading) - at;
  for (int count = 0; count < 48; count++, at += advance)
    if (min(at.x, at.y) >= 0.0 && max(at.x, at.y) < float(SHADOW_SIDE))
      sum += step(at.z, shadowDepth(int(at.y) * SHADOW_SIDE + int(at.x)));
  if (sum == 0.0) return 0.0;
  vec3 angles = vec3(17.0, 43.0, 101.0) * atan(advance.y, advance.x + 1e-20) + vec3(1.0, -2.0, 3.0) * causticPhase;
  float streak = 0.55 + 0.2 * wave(angles.x) + 0.15 * wave(angles.y) + 0.1 * wave(angles.z);
  return sum * stride / depthRange * streak * streak;
}

vec3 shade(vec3 color, vec3 point, vec3 normal, float cavity) {
  float amount = haze * max(0.35 + 0.8 * dot(point - target, forward) / depthRange, 0.0);
  float beyond = 1.0 + 0.6 * max(amount - 1.0, 0.0);
  float clearAir = max(1.0 - haze, 0.0);
  float clear = mix(mix(1.0, 0.45, min(amount, 1.0)) / (beyond * beyond * beyond), 1.0, 0.9 * clearAir * clearAir);
  vec3 hazed = mix(skyHere(), min(color * lightAt(point, normal, cavity), 1.0), clear);
  if (shafts == 0.0) return hazed;
  return hazed + min(skylight * sunlight, 1.0) * (0.5 / 0.42 * shafts * min(10.0 * clear, 1.0) * shaftsTo(point));
}
#endif
