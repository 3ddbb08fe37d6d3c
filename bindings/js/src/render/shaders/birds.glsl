// Boids in the shape of birds and fish. lib/render has posed them; each is a square round its silhouette.

// The `Silhouette` of lib/render/birds.h, two points to each, in pixels. A fish's run round its outline.
flat VARYING vec4 spine, wristAndTip, elbowAndWrist, tipAndElbow, beakAndFlank, rumpAndFlank, tail;
flat VARYING vec4 color;
flat VARYING int shape;
VARYING vec2 spot;

#ifdef VERTEX
vec4 part(int bird, int index) { return uintBitsToFloat(fetch(silhouettes, 8 * bird + index)); }

void main() {
  int bird = vertexNumber() / 6;
  uvec4 first = fetch(birds, 2 * bird);
  vec3 position = uintBitsToFloat(first.xyz);
  vec4 style = styleOf(first.w);
  gl_Position = CULLED;
  shape = int(style.x);
  if (shape < BIRD || (secondPass() && !crossSeam(position, style.y))) return;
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
  color = vec4(mix(skyAt(projected.y), clamp(colorOf(first.w) * part(bird, 7).x, 0.0, 1.0), groupOpacity * visibility(projected.z)), 1.0);
  vec4 reach = max(max(abs(wristAndTip), abs(tipAndElbow)), max(abs(beakAndFlank), abs(tail)));
  reach = max(reach, max(abs(spine), abs(elbowAndWrist)));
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

float fish() {
  return abs(besidePair(tail, spine) + besidePair(spine, wristAndTip) + besidePair(wristAndTip, elbowAndWrist) +
             besidePair(elbowAndWrist, tipAndElbow) + besidePair(tipAndElbow, beakAndFlank) +
             besidePair(beakAndFlank, rumpAndFlank) + besidePair(rumpAndFlank, tail));
}

float bird() {
  float open = past(wristAndTip.xy, wristAndTip.zw, elbowAndWrist.xy) * past(elbowAndWrist.zw, tipAndElbow.xy, tipAndElbow.zw);
  open *= 1.0 - quad(beakAndFlank.xy, beakAndFlank.zw, rumpAndFlank.xy, rumpAndFlank.zw);
  open *= 1.0 - triangle(spine.xy, tail.xy, tail.zw);
  return 1.0 - open;
}

void main() {
  float coverage = shape == FISH ? fish() : bird();
  paint(color.rgb, coverage < 0.001 ? 0.0 : min(coverage, 1.0));
}
#endif
