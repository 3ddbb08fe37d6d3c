// Boids in the shape of birds and fish. lib/render has posed them; each is a square round its silhouette.

// The `Silhouette` of lib/render/birds.h, two points to each, in pixels.
flat VARYING vec4 spine, wristAndTip, elbowAndWrist, tipAndElbow, beakAndFlank, rumpAndFlank, tail;
flat VARYING vec3 rightColor, leftColor, bodyColor;
flat VARYING uint isOutline;
VARYING vec2 spot;

#ifdef VERTEX
vec4 part(int bird, int index) { return uintBitsToFloat(fetch(silhouettes, 8 * bird + index)); }

// As `body_light` of lib/render/lighting.c, and then the haze.
vec3 litBy(float shine, vec3 color, vec4 projected) {
  color = clamp(color * (hasSun > 0.0 ? (skylight + bounce) / 2.0 + 0.95 * shine * sunlight : vec3(shine)), 0.0, 1.0);
  return mix(skyAt(projected.y), color, groupOpacity * visibility(projected.z));
}

void main() {
  int bird = vertexNumber() / 6;
  uvec4 first = fetch(birds, 2 * bird);
  vec3 position = uintBitsToFloat(first.xyz);
  vec4 style = styleOf(first.w);
  gl_Position = CULLED;
  if (int(style.x) < BIRD || (secondPass() && !crossSeam(position, style.y))) return;
  vec4 projected = project(position);
  if (projected.w == 0.0) return;

  float size = boidLength * style.y * projected.w;
  if (size < LONGEST_SPECK) return;
  spine = size * part(bird, 0);
  wristAndTip = size * part(bird, 1);
  elbowAndWrist = size * part(bird, 2);
  tipAndElbow = size * part(bird, 3);
  beakAndFlank = size * part(bird, 4);
  rumpAndFlank = size * part(bird, 5);
  tail = size * part(bird, 6);
  isOutline = fetch(silhouettes, 8 * bird + 7).w;
  vec3 shines = part(bird, 7).xyz, color = colorOf(first.w);
  rightColor = litBy(shines.x, color, projected);
  leftColor = litBy(shines.y, color, projected);
  bodyColor = litBy(shines.z, color, projected);
  vec4 reach = max(max(abs(wristAndTip), abs(tipAndElbow)), max(abs(beakAndFlank), abs(tail)));
  reach = max(max(reach, abs(rumpAndFlank)), max(abs(spine), abs(elbowAndWrist)));
  spot = (2.0 * quadCorner() - 1.0) * (max(max(reach.xy, reach.zw), 0.3 * size) + 1.0);
  gl_Position = onScreen(projected.xy + spot, bodyDepth(projected.z, style.y));
}

#else
// The area of the pixel on one side of an edge, signed by the edge's direction. Round a polygon, these add up
// to the area that it covers.
float beside(vec2 from, vec2 to) {
  from += 0.5 - spot;
  to += 0.5 - spot;
  vec2 x = clamp(vec2(from.x, to.x), 0.0, 1.0);
  if (x.x == x.y) return 0.0;
  vec2 y = mix(vec2(from.y), vec2(to.y), (x - from.x) / (to.x - from.x)), within = clamp(y, 0.0, 1.0);
  vec2 integral = within * within / 2.0 + max(y - 1.0, 0.0);
  return (x.y - x.x) * (abs(y.y - y.x) > 0.01 ? (integral.y - integral.x) / (y.y - y.x) : within.x);
}

float triangle(vec2 a, vec2 b, vec2 c) { return abs(beside(a, b) + beside(b, c) + beside(c, a)); }

float quad(vec2 a, vec2 b, vec2 c, vec2 d) {
  return abs(beside(a, b) + beside(b, c) + beside(c, d) + beside(d, a));
}

// The fraction of the pixel that a wing leaves open.
float past(vec2 wrist, vec2 tip, vec2 elbow) {
  return max(1.0 - quad(spine.xy, wrist, elbow, spine.zw) - triangle(wrist, tip, elbow), 0.0);
}

// The two edges that lead from the last point of one pair through the next pair.
float besidePair(vec4 last, vec4 pair) { return beside(last.zw, pair.xy) + beside(pair.xy, pair.zw); }

float outline() {
  return abs(besidePair(tail, spine) + besidePair(spine, wristAndTip) + besidePair(wristAndTip, elbowAndWrist) +
             besidePair(elbowAndWrist, tipAndElbow) + besidePair(tipAndElbow, beakAndFlank) +
             besidePair(beakAndFlank, rumpAndFlank) + besidePair(rumpAndFlank, tail));
}

// A premultiplied colour, with another layer over it.
vec4 over(vec4 below, vec3 color, float coverage) { return mix(below, vec4(color, 1.0), min(coverage, 1.0)); }

vec4 bird() {
  vec4 sum = over(vec4(0.0), rightColor, 1.0 - past(wristAndTip.xy, wristAndTip.zw, elbowAndWrist.xy));
  sum = over(sum, leftColor, 1.0 - past(elbowAndWrist.zw, tipAndElbow.xy, tipAndElbow.zw));
  sum = over(sum, bodyColor, quad(beakAndFlank.xy, beakAndFlank.zw, rumpAndFlank.xy, rumpAndFlank.zw));
  return over(sum, bodyColor, triangle(spine.xy, tail.xy, tail.zw));
}

void main() {
  vec4 sum = isOutline != 0u ? over(vec4(0.0), bodyColor, outline()) : bird();
  if (sum.a < 0.001) discard;
  paint(sum.rgb / sum.a, sum.a);
}
#endif
