// Trails, from each boid back through its ring of knots. The second pass is for segments that cross a seam.

#ifdef VERTEX
// Point 0 is the boid itself.
uvec4 knotAt(int ring, int point) {
  int place = int(newestKnot) - (point - 1 + int(firstKnot));
  return fetch(knots, ring + (place < 0 ? place + int(ringLength) : place));
}

void main() {
  int number = vertexNumber() / 6, bird = number / int(segments), point = number - bird * int(segments);
  uvec4 head = fetch(birds, 2 * bird);
  gl_Position = CULLED;
  if (point + int(firstKnot) >= int(head.w >> 24)) return;

  int ring = int(fetch(birds, 2 * bird + 1).w);
  uvec4 newer = point == 0 ? head : knotAt(ring, point), older = knotAt(ring, point + 1);
  vec3 from = uintBitsToFloat(newer.xyz), to = uintBitsToFloat(older.xyz);
  vec3 jump = wraps * box * round((to - from) / max(box, 1e-30));
  if (secondPass() && jump == vec3(0.0)) return;
  if (secondPass()) from += jump;
  else to -= jump;
  if (point == int(segments) - 1) to = mix(from, to, lastFraction);

  int end = int(quadCorner().x);
  vec4 taper = tapers[point + end];
  placeSegment(project(from), project(to), colorOf(end == 0 ? newer.w : older.w), taper.x * styleOf(head.w).y, taper.y);
}
#endif
