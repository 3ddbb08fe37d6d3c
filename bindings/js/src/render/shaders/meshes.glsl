// One mesh or terrain. Each vertex is a `Corner` of lib/render/mesh_store.h.

centroid VARYING vec3 point;
centroid VARYING vec4 normalAndCavity;
flat VARYING vec3 color;

#ifdef VERTEX
void main() {
  uvec4 corner = fetch(corners, gl_VertexID);
  vec4 bytes = vec4(ivec4(corner.wwww << uvec4(24, 16, 8, 0)) >> 24) / 127.0;
  vec4 x = partOf(each, AXES), y = partOf(each, AXES + 1), z = partOf(each, AXES + 2);
  mat3 axes = mat3(x.xyz, y.xyz, z.xyz);
  vec3 scales = vec3(x.w, y.w, z.w);
  point = partOf(each, POSITION).xyz + axes * (uintBitsToFloat(corner.xyz) * scales);
  normalAndCavity = vec4(axes * (bytes.xyz * x.w / scales), bytes.w);
  color = partOf(each, COLOR).rgb;

  vec3 offset = point - target;
  float away = 1.0 + dot(offset, forward) * nearness;
  vec2 pixel = middle * away + vec2(dot(offset, right), -dot(offset, up)) * scale;
  gl_Position = vec4((2.0 * pixel / screen - away) * vec2(1.0, -1.0), away - 2.0 * NEAREST, away);
}

#else
void main() {
  vec4 side = gl_FrontFacing ? normalAndCavity : -normalAndCavity;
  painted = vec4(toSrgb(shade(color, point, side.xyz / max(length(side.xyz), 1e-15), side.w)), 1.0);
}
#endif
