// The twelve edges of a world in 3D: four along each axis.

#ifdef VERTEX
void main() {
  int edge = gl_VertexID / 6, axis = edge / 4;
  vec3 start = vec3(0, edge & 1, edge >> 1 & 1), along = vec3(equal(ivec3(axis), ivec3(0, 1, 2)));
  start = axis == 0 ? start : axis == 1 ? start.yxz : start.yzx;
  gl_Position = CULLED;
  placeSegment(project(start * box), project((start + along) * box), neutral, lineWidth, boxOpacity);
}
#endif
