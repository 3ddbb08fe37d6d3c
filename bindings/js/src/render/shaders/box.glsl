// The twelve edges of a world in 3D, four along each axis; or a flat world's border, just inside its four.

#ifdef VERTEX
vec4 borderCorner(int index) {
  vec2 side = vec2(ivec2(0x6, 0xc) >> (index & 3) & 1);
  vec2 pixel = round(clamp(project(vec3(side, 0.0) * box).xy, vec2(-9.0), screen + 9.0));
  return vec4(pixel + (0.5 - side) * vec2(1.0, -1.0) * round(lineWidth), 0.0, 1.0);
}

void main() {
  int edge = gl_VertexID / 6, axis = edge / 4;
  vec3 start = vec3(0, edge & 1, edge >> 1 & 1), along = vec3(equal(ivec3(axis), ivec3(0, 1, 2)));
  start = axis == 0 ? start : axis == 1 ? start.yxz : start.yzx;
  gl_Position = CULLED;
  if (nearness == 0.0) placeSegment(borderCorner(edge), borderCorner(edge + 1), neutral, round(lineWidth), boxOpacity);
  else placeSegment(project(start * box), project((start + along) * box), neutral, lineWidth, boxOpacity);
}
#endif
