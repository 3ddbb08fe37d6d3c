// Obstacles, as lib/render/solids.c paints them: in 2D by distance, rims and then fills; in 3D by casting rays.

flat VARYING vec4 center;    // and the radius
flat VARYING vec4 halfSize;  // and whether it is a box
flat VARYING vec4 direction; // and whether it is a plane
flat VARYING vec4 low;       // and whether it is a ball
flat VARYING vec4 high;      // and whether this is the second pass

#ifdef VERTEX
vec4 part(int index) { return uintBitsToFloat(fetch(solids, vertexNumber() / 6 * 6 + index)); }

void main() {
  vec4 bounds = part(0);
  center = part(1);
  halfSize = part(2);
  direction = part(3);
  low = part(4);
  high = vec4(part(5).xyz, secondPass());
  gl_Position = onScreen(mix(bounds.xy, bounds.zw, quadCorner()), 0.0);
}

#else
// The depths between which a ray is inside a solid, and the outward normal where it enters.
struct RayInterval {
  float entry, exit;
  vec3 normal;
};

vec3 asideOf(vec2 fragment) {
  return ((fragment.x - middle.x) * right + (middle.y - screen.y + fragment.y) * up) / scale;
}

void paint2d() {
  vec2 offset = (target - center.xyz + asideOf(gl_FragCoord.xy)).xy, beyond = abs(offset) - halfSize.xy;
  float gap = direction.w > 0.0 ? dot(offset, direction.xy)
                                : length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - center.w;
  float inset = high.w * max(1.25, screen.x / 640.0);
  painted = vec4(toSrgb(high.w > 0.0 ? obstacle : rim), 1.0) * clamp(0.5 - gap * scale - inset, 0.0, 1.0);
}

RayInterval intersectBox(vec3 start, vec3 heading) {
  vec3 reciprocal = 1.0 / mix(heading, vec3(1e-20), equal(heading, vec3(0.0)));
  vec3 a = (low.xyz - start) * reciprocal, b = (high.xyz - start) * reciprocal, entries = min(a, b), exits = max(a, b);
  float entry = max(max(entries.x, entries.y), entries.z);
  return RayInterval(entry, min(min(exits.x, exits.y), exits.z), normalize(-sign(reciprocal) * step(entry, entries)));
}

bool intersectRound(vec3 start, vec3 heading, inout RayInterval interval) {
  vec3 counts = vec3(1.0, low.w, 1.0), offset = (start - center.xyz) * counts;
  heading *= counts;
  float reciprocal = 1.0 / max(dot(heading, heading), 1e-12), nearest = -dot(offset, heading) * reciprocal;
  offset += nearest * heading;
  float inside = center.w * center.w - dot(offset, offset), halfway = sqrt(max(inside, 0.0) * reciprocal);
  interval.exit = min(interval.exit, nearest + halfway);
  if (nearest - halfway >= interval.entry)
    interval = RayInterval(nearest - halfway, interval.exit, (offset - halfway * heading) / center.w);
  return inside > 0.0;
}

bool intersectPlane(vec3 start, vec3 heading, inout RayInterval interval) {
  float approach = dot(heading, direction.xyz), depth = dot(center.xyz - start, direction.xyz) / approach;
  if (approach >= 0.0 || depth < interval.entry) return false;
  interval = RayInterval(depth, interval.exit, direction.xyz);
  return true;
}

vec3 shade(RayInterval interval) {
  float lit = (1.0 + dot(interval.normal, -0.45 * right + 0.7 * up - 0.55 * forward)) / 2.0;
  vec3 light = obstacle * (pale > 0.0 ? 0.45 + 0.8 * lit : 0.25 + 2.2 * lit * lit * lit);
  return mix(background, light, mix(1.0, 0.45, hazeAmount(interval.entry)));
}

// Four rays to a pixel, on a tilted square, smooth the edges. Returns the depth.
float paint3d() {
  vec4 sum = vec4(0.0);
  float depth = -1e30;
  vec2 spot = vec2(0.375, 0.125);
  for (int ray = 0; ray < 4; ray++, spot = vec2(-spot.y, spot.x)) {
    vec3 aside = asideOf(gl_FragCoord.xy + spot), start = target + aside, heading = forward + aside * nearness;
    RayInterval interval = intersectBox(start, heading);
    bool met = true;
    if (direction.w > 0.0) met = intersectPlane(start, heading, interval);
    else if (halfSize.w == 0.0) met = intersectRound(start, heading, interval);
    if (!met || interval.entry > interval.exit || 1.0 + interval.entry * nearness <= NEAREST) continue;
    sum += vec4(shade(interval), 1.0);
    depth = max(depth, interval.entry);
  }
  painted = vec4(toSrgb(sum.rgb / max(sum.a, 1.0)), 1.0) * sum.a / 4.0;
  return depth;
}

void main() {
  float depth = 0.0;
  if (nearness == 0.0) paint2d();
  else depth = paint3d();
  if (painted.a == 0.0) discard;
  gl_FragDepth = 0.5 + 0.5 * normalizedDepth(depth);
}
#endif
