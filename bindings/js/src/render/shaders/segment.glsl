// A straight segment of line, whose width, opacity and colour change from end to end.

VARYING vec2 aside; // from the middle of the line, and its width
VARYING vec4 color;

#ifdef VERTEX
// The ends are projected. The rest describes the end that this vertex is at: quadCorner().x says which.
void placeSegment(vec4 from, vec4 to, vec3 light, float width, float opacity) {
  vec2 corner = quadCorner(), heading = to.xy - from.xy;
  vec4 end = corner.x == 0.0 ? from : to;
  if (from.w == 0.0 || to.w == 0.0 || heading == vec2(0.0)) return;
  width *= end.w;
  aside = vec2((corner.y - 0.5) * (width + 1.0), width);
  color = vec4(light, opacity * visibility(end.z));
  gl_Position = onScreen(end.xy + aside.x * normalize(vec2(-heading.y, heading.x)), end.z);
}

#else
void main() { paint(color.rgb, color.a * clamp((aside.y + 1.0) / 2.0 - abs(aside.x), 0.0, min(aside.y, 1.0))); }
#endif
