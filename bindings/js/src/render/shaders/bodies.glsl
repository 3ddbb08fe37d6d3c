// Boids and predators. Each is one triangle round its shape; the second pass is for those on a torus's seam.
// A new shape needs its name among the key's choices, an outline in lib/render/bodies.c, and a case in `coverage`.

VARYING vec2 spot;         // ahead of the boid and to its side, in pixels
flat VARYING vec4 outline; // in pixels
flat VARYING vec4 color;
flat VARYING int shape;

#ifdef VERTEX
void main() {
  int bird = vertexNumber() / 3, corner = gl_VertexID % 3;
  uvec4 first = fetch(birds, 2 * bird);
  vec3 position = uintBitsToFloat(first.xyz);
  vec4 style = styleOf(first.w);
  gl_Position = CULLED;
  if (secondPass() && !crossSeam(position, style.y)) return;
  vec4 projected = project(position);
  if (projected.w == 0.0) return;

  // In perspective, what recedes also drifts towards the vanishing point.
  vec3 velocity = uintBitsToFloat(fetch(birds, 2 * bird + 1).xyz);
  float away = dot(velocity, forward);
  vec2 heading = vec2(dot(velocity, right), -dot(velocity, up)) - away * nearness / scale * (projected.xy - middle);
  float across = dot(heading, heading);
  float shortening = across > 0.0 ? max(sqrt(across / (across + away * away)), 0.5) : 1.0;
  heading = across > 0.0 ? heading / sqrt(across) : vec2(1.0, 0.0);

  float size = boidLength * style.y * projected.w;
  shape = int(style.x);
  outline = outlines[shape] * size * vec4(shortening, shortening, 1.0, shortening);
  color = vec4(mix(skyAt(projected.y), colorOf(first.w), groupOpacity * visibility(projected.z)), 1.0);
  if (size < LONGEST_SPECK) {
    float area = outline.z * (shape == DOT ? 3.14159 * outline.z : outline.x - outline.w);
    shape = SPECK;
    heading = vec2(1.0, 0.0);
    outline = vec4(0.0, 0.0, sqrt(max(area, 1.0)) / 2.0, 0.0);
    color.a = min(area, 1.0);
  }
  if (shape >= BIRD) return;
  float reach = max(outline.z, -outline.y) + 1.0;
  spot = reach * (corner == 0 ? vec2(2.1, 0.0) : vec2(-1.0, corner == 1 ? 1.75 : -1.75));
  gl_Position = onScreen(projected.xy + spot.x * heading + spot.y * vec2(-heading.y, heading.x), bodyDepth(projected.z, style.y));
}

#else
// How much of the pixel lies to the left of the line from one corner to the next.
float leftOf(vec2 from, vec2 to, vec2 point) {
  vec2 along = normalize(to - from);
  return clamp(0.5 + dot(point - from, vec2(-along.y, along.x)), 0.0, 1.0);
}

float coverage() {
  vec2 within = clamp(0.5 + outline.z - abs(spot), 0.0, 1.0);
  if (shape == SPECK) return within.x * within.y;
  if (shape == DOT) return clamp(0.5 + outline.z - length(spot), 0.0, 1.0);
  vec2 nose = vec2(outline.x, 0.0), wing = outline.yz, tail = vec2(outline.w, 0.0), folded = vec2(spot.x, abs(spot.y));
  float flanks = leftOf(nose, wing, folded) + leftOf(nose, wing, vec2(folded.x, -folded.y)) - 1.0;
  return max(flanks, 0.0) * leftOf(wing, tail, folded);
}

void main() { paint(color.rgb, color.a * coverage()); }
#endif
