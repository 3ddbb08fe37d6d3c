// What all shaders share. Each file is compiled twice, as VERTEX and as FRAGMENT.

precision highp float;
precision highp int;
precision highp usampler2D;

// `Uniforms` of glue/render/picture_packing.c. Colours are in linear light, and lengths on the screen in pixels.
layout(std140) uniform Shot {
  vec3 target;     float scale;
  vec3 right;      float nearness;
  vec3 up;         float depthRange;
  vec3 forward;    float farStrength;
  vec2 middle;     vec2 screen;
  vec3 box;        float wraps;
  vec3 background; float opacitySlope;
  vec3 horizon;    float transparent;
  vec3 neutral;    float boxOpacity;
  vec3 ink;        float lineWidth;
  float boidLength, groupOpacity, lastFraction, isPredator;
  float newestKnot, ringLength, firstKnot, segments;
  float haze, skyTop, skyHeight, pale;
  vec3 toward;     float hasSun;
  vec3 sunlight;   float caustics;
  vec3 skylight;   float causticScale;
  vec3 bounce;     float causticPhase;
  vec3 sunTarget;  float sunScale;
  vec3 sunRight;   float shafts;
  vec3 sunUp;
  vec4 outlines[5]; // nose, wing, span, tail
  vec4 styles[16];  // shape, size
  vec4 wheel[256];
  vec4 tapers[257]; // width, opacity
};

const float NEAREST = 0.1;
const int DOT = 2, BIRD = 3, SPECK = -1;

// A shorter boid is a square of its area, as in lib/render/compose.c.
const float LONGEST_SPECK = 2.5;

vec3 skyAt(float y) {
  vec3 root = mix(sqrt(background), sqrt(horizon), clamp((y - skyTop) / skyHeight, 0.0, 1.0));
  return root * root;
}

vec3 toSrgb(vec3 light) {
  light = clamp(light, 0.0, 1.0);
  return mix(12.92 * light, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light));
}

float hazeAmount(float depth) {
  return nearness == 0.0 ? 0.0 : min(haze * clamp(0.35 + 0.8 * depth / depthRange, 0.0, 1.0), 1.0);
}

// From -1 at the near plane to 1. It is linear across the screen, as a triangle's depth must be.
float normalizedDepth(float depth) { return 1.0 - 2.0 * NEAREST / max(1.0 + depth * nearness, NEAREST); }

uniform usampler2D birds, knots, solids, silhouettes, corners, shadows, flockShadows;
uniform int each; // vertices to a pass; for a mesh, its place among the solids

uvec4 fetch(usampler2D texels, int index) { return texelFetch(texels, ivec2(index & 2047, index >> 11), 0); }

#ifdef VERTEX
#define VARYING out

const vec4 CULLED = vec4(2.0, 2.0, 2.0, 1.0);

bool secondPass() { return gl_VertexID >= each; }
int vertexNumber() { return secondPass() ? gl_VertexID - each : gl_VertexID; }

// A corner of the unit square, for each of a quad's six vertices.
vec2 quadCorner() { return vec2(ivec2(0x32, 0x2c) >> (gl_VertexID % 6) & 1); }

// The place in pixels, the depth, and the magnification, which is 0 for what is too near.
vec4 project(vec3 point) {
  vec3 offset = point - target;
  float depth = dot(offset, forward), away = 1.0 + depth * nearness;
  float magnification = away > NEAREST ? 1.0 / away : 0.0;
  return vec4(middle + vec2(dot(offset, right), -dot(offset, up)) * scale * magnification, depth, magnification);
}

vec4 onScreen(vec2 pixel, float depth) {
  return vec4((2.0 * pixel / screen - 1.0) * vec2(1.0, -1.0), normalizedDepth(depth), 1.0);
}

float visibility(float depth) {
  float strength = mix(1.0, farStrength, hazeAmount(depth));
  return strength * mix(opacitySlope, 1.0, strength);
}

// The low bytes are a tint's hue and vividness.
vec3 colorOf(uint tint) {
  return mix(neutral, wheel[tint & 255u].rgb, max(float(tint >> 8 & 255u) / 255.0, isPredator));
}

// The third byte is the species.
vec4 styleOf(uint bytes) { return styles[bytes >> 16 & 15u]; }

// The depth of a body's near side, so that the surface that it sits on does not hide it.
float bodyDepth(float depth, float size) { return depth - 0.5 * boidLength * size / scale; }

// Takes a boid of that size to where it shows across a torus's seam. Returns false if it is near none.
bool crossSeam(inout vec3 position, float size) {
  float margin = (boidLength * size + 1.0) / scale;
  vec2 shift = step(position.xy, vec2(margin)) - step(box.xy - margin, position.xy);
  position.xy += shift * box.xy;
  return shift != vec2(0.0);
}

#else
#define VARYING in

out vec4 painted;

vec3 skyHere() { return skyAt(screen.y - gl_FragCoord.y); }

// A canvas blends in sRGB. So a primitive covers by the strength that its opacity seems to have, and adds what brings
// the bare sky to the colour that blending in linear light would give.
void paint(vec3 light, float opacity) {
  if (opacity <= 0.0) discard;
  float root = sqrt(max(opacitySlope * opacitySlope + 4.0 * (1.0 - opacitySlope) * opacity, 0.0));
  float strength = 2.0 * opacity / (opacitySlope + root);
  vec3 sky = skyHere(), blended = toSrgb(transparent > 0.0 ? light : mix(sky, light, opacity));
  painted = vec4(transparent > 0.0 ? blended * strength : blended - (1.0 - strength) * toSrgb(sky), strength);
}
#endif
