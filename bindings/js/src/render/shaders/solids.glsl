// Obstacles other than meshes, as lib/render paints them: in 2D by distance, rims and then fills; in 3D by casting rays.

// A `volery_shape`.
const int BALL = 0, BOX = 1, PILLAR = 2, PLANE = 3, POLYGON = 6;

flat VARYING vec4 center;    // and the radius
flat VARYING vec4 halfSize;  // and the shape
flat VARYING vec4 direction; // and whether it is hollow
flat VARYING vec3 low, high;
flat VARYING vec4 color;               // and whether this is the second pass
flat VARYING vec4 xAxis, yAxis, zAxis; // and their scales
flat VARYING ivec2 outline;            // a polygon's first corner, and how many

#ifdef VERTEX
void main() {
  int solid = vertexNumber() / 6;
  vec4 bounds = partOf(solid, BOUNDS);
  center = partOf(solid, POSITION);
  halfSize = partOf(solid, HALF_SIZE);
  direction = partOf(solid, DIRECTION);
  low = partOf(solid, LOW).xyz;
  high = partOf(solid, HIGH).xyz;
  color = vec4(partOf(solid, COLOR).rgb, secondPass());
  xAxis = partOf(solid, AXES);
  yAxis = partOf(solid, AXES + 1);
  zAxis = partOf(solid, AXES + 2);
  outline = ivec2(fetch(solids, 11 * solid + CORNERS).xy);
  gl_Position = onScreen(mix(bounds.xy, bounds.zw, quadCorner()), 0.0);
}

#else
// The depths between which a ray is inside a solid, and the normals there, which face the ray.
struct RayInterval {
  float entry, exit;
  vec3 entryNormal, exitNormal;
};

vec3 asideOf(vec2 fragment) {
  return ((fragment.x - middle.x) * right + (middle.y - screen.y + fragment.y) * up) / scale;
}

vec2 cornerAt(int index) {
  return uintBitsToFloat(fetch(corners, outline.x + index).xy) * vec2(xAxis.w, yAxis.w);
}

float polygonGap(vec2 point) {
  float square = 1e38;
  int winding = 0;
  vec2 from = cornerAt(outline.y - 1);
  for (int index = 0; index < outline.y; index++) {
    vec2 to = cornerAt(index), along = to - from, offset = point - from;
    vec2 aside = offset - along * clamp(dot(offset, along) / max(dot(along, along), 1e-30), 0.0, 1.0);
    square = min(square, dot(aside, aside));
    int crossing = int(to.y > point.y) - int(from.y > point.y);
    if ((along.x * offset.y - along.y * offset.x) * float(crossing) > 0.0) winding += crossing;
    from = to;
  }
  return winding == 0 ? sqrt(square) : -sqrt(square);
}

float gapAt(vec2 offset) {
  int shape = int(halfSize.w);
  if (shape == PLANE) return dot(offset, direction.xy);
  vec2 own = offset * mat2(xAxis.xy, yAxis.xy), beyond = abs(own) - halfSize.xy;
  float gap = shape == POLYGON ? polygonGap(own) : length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - center.w;
  return direction.w > 0.0 ? -gap : gap;
}

void paint2d() {
  float gap = gapAt((target - center.xyz + asideOf(gl_FragCoord.xy)).xy), inset = color.w * max(1.25, screen.x / 640.0);
  vec3 light = color.w > 0.0 ? color.rgb : mix(color.rgb, ink, pale > 0.0 ? 0.4 : 0.1);
  painted = vec4(toSrgb(light), 1.0) * clamp(0.5 - gap * scale - inset, 0.0, 1.0);
}

// The box lies from `least` to `most` along its axes.
void intersectBox(vec3 start, vec3 heading, vec3 least, vec3 most, mat3 axes, inout RayInterval interval) {
  heading *= axes;
  start *= axes;
  vec3 reciprocal = 1.0 / mix(heading, vec3(1e-20), equal(heading, vec3(0.0)));
  vec3 a = (least - start) * reciprocal, b = (most - start) * reciprocal, entries = min(a, b), exits = max(a, b);
  float entry = max(max(entries.x, entries.y), entries.z), exit = min(min(exits.x, exits.y), exits.z);
  if (entry > interval.entry) {
    interval.entry = entry;
    interval.entryNormal = axes * (-sign(reciprocal) * step(entry, entries));
  }
  if (exit < interval.exit) {
    interval.exit = exit;
    interval.exitNormal = axes * (-sign(reciprocal) * step(exits, vec3(exit)));
  }
}

// A pillar has a spine, and a ball's is zero.
bool intersectRound(vec3 offset, vec3 heading, vec3 spine, inout RayInterval interval) {
  offset -= dot(offset, spine) * spine;
  heading -= dot(heading, spine) * spine;
  float reciprocal = 1.0 / max(dot(heading, heading), 1e-12), nearest = -dot(offset, heading) * reciprocal;
  offset += nearest * heading;
  float inside = center.w * center.w - dot(offset, offset), halfway = sqrt(max(inside, 0.0) * reciprocal);
  if (nearest - halfway >= interval.entry) {
    interval.entry = nearest - halfway;
    interval.entryNormal = (offset - halfway * heading) / center.w;
  }
  if (nearest + halfway <= interval.exit) {
    interval.exit = nearest + halfway;
    interval.exitNormal = -(offset + halfway * heading) / center.w;
  }
  return inside > 0.0;
}

bool intersectPlane(vec3 offset, vec3 heading, inout RayInterval interval) {
  float approach = dot(heading, direction.xyz), depth = -dot(offset, direction.xyz) / approach;
  if (approach >= 0.0 || depth < interval.entry) return false;
  interval.entry = depth;
  interval.entryNormal = direction.xyz;
  return true;
}

// The normal and the depth. A hollow solid shows its far wall.
bool raycast(vec3 start, vec3 heading, out vec4 hit) {
  int shape = int(halfSize.w);
  vec3 offset = start - center.xyz;
  RayInterval interval = RayInterval(-1e38, 1e38, vec3(0.0), vec3(0.0));
  intersectBox(start, heading, low, high, mat3(1.0), interval);
  bool met = true;
  if (shape == PLANE) met = intersectPlane(offset, heading, interval);
  else if (shape != BOX) met = intersectRound(offset, heading, float(shape == PILLAR) * yAxis.xyz, interval);
  else intersectBox(offset, heading, -halfSize.xyz, halfSize.xyz, mat3(xAxis.xyz, yAxis.xyz, zAxis.xyz), interval);
  hit = direction.w > 0.0 && shape != PLANE ? vec4(interval.exitNormal, interval.exit) : vec4(interval.entryNormal, interval.entry);
  return met && interval.entry <= interval.exit && 1.0 + hit.w * nearness > NEAREST;
}

// Four rays to a pixel, on a tilted square, smooth the edges. Their mean is shaded once. Returns the depth.
float paint3d() {
  vec3 points = vec3(0.0), normals = vec3(0.0);
  float depth = -1e30, count = 0.0;
  vec2 spot = vec2(0.375, 0.125);
  for (int ray = 0; ray < 4; ray++, spot = vec2(-spot.y, spot.x)) {
    vec3 aside = asideOf(gl_FragCoord.xy + spot), start = target + aside, heading = forward + aside * nearness;
    vec4 hit;
    if (!raycast(start, heading, hit)) continue;
    points += start + hit.w * heading;
    normals += hit.xyz;
    count++;
    depth = max(depth, hit.w);
  }
  painted = vec4(0.0);
  if (count > 0.0) painted = vec4(toSrgb(shade(color.rgb, points / count, normals / count, 0.0)), 1.0) * count / 4.0;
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
