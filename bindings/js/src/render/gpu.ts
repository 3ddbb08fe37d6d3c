// Draws obstacles, trails and boids with WebGL2. Each is one call, whose shader fetches what it needs by its
// vertex's number: without a GPU's help, that is ten times as fast as instancing.

import { type Canvas, fitCanvas } from "./figures";
import { Multisampler } from "./multisampler";
import birds from "./shaders/birds.glsl";
import bodies from "./shaders/bodies.glsl";
import box from "./shaders/box.glsl";
import common from "./shaders/common.glsl";
import lighting from "./shaders/lighting.glsl";
import meshes from "./shaders/meshes.glsl";
import sky from "./shaders/sky.glsl";
import solids from "./shaders/solids.glsl";
import segment from "./shaders/segment.glsl";
import trails from "./shaders/trails.glsl";
import { ScratchBuffer, type Viewport, type ViewInfo, TEXEL_BYTES, TEXTURE_WIDTH } from "./viewport";

const SOURCES = {
  birds,
  bodies,
  sky,
  solids: lighting + solids,
  meshes: lighting + meshes,
  trails: segment + trails,
  box: segment + box,
};
type ProgramName = keyof typeof SOURCES;

/** The samplers, in the order of their texture units. */
const TEXTURES = ["birds", "knots", "solids", "silhouettes", "corners", "shadows", "flockShadows"] as const;
type TextureName = (typeof TEXTURES)[number];

const [BIRD_TEXELS, SILHOUETTE_TEXELS, SOLID_TEXELS, BOX_EDGES] = [2, 8, 11, 12];
const [TRIANGLE, QUAD] = [3, 6];

/** In a larger flock, nobody could see that a boid on a torus's seam shows on one side only. */
const MAX_ON_SEAMS = 20_000;

export class Gpu {
  private readonly scratch: ScratchBuffer;
  private readonly programs = new Map<
    ProgramName,
    { program: WebGLProgram; each: WebGLUniformLocation | null }
  >();
  private rows: number[] = [];
  private readonly versions = new Map<TextureName, number>();
  private multisampler!: Multisampler;
  private ready = false;

  /** Null where there is no WebGL2. `changed` is called when the context is lost, and when it is back. */
  static create(canvas: Canvas, viewport: Viewport, changed: () => void): Gpu | null {
    const gl = canvas.getContext("webgl2", { antialias: false });
    return gl && "drawBuffers" in gl ? new Gpu(canvas, gl, viewport, changed) : null;
  }

  private constructor(
    private readonly canvas: Canvas,
    private readonly gl: WebGL2RenderingContext,
    private readonly viewport: Viewport,
    changed: () => void,
  ) {
    this.scratch = new ScratchBuffer(viewport.core);
    this.prepare();
    canvas.addEventListener("webglcontextlost", (event) => {
      event.preventDefault(); // asks for it back
      this.ready = false;
      changed();
    });
    canvas.addEventListener("webglcontextrestored", () => {
      this.prepare();
      changed();
    });
  }

  /** False when it cannot. */
  draw(view: ViewInfo): boolean {
    const { gl, canvas } = this;
    if (this.ready) fitCanvas(canvas, view);
    const fits =
      !view.shaded && gl.drawingBufferWidth === view.width && gl.drawingBufferHeight === view.height;
    if (this.ready && fits) this.drawAll(view);
    return this.ready && fits;
  }

  private prepare(): void {
    const { gl } = this;
    this.programs.clear();
    this.versions.clear();
    this.multisampler = new Multisampler(gl);
    this.rows = TEXTURES.map(() => 1);
    TEXTURES.forEach((_, unit) => {
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
      for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
        gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST);
      this.allocate(1);
    });
    gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, gl.createBuffer());
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    this.ready = true;
  }

  private drawAll(view: ViewInfo): void {
    const { gl, viewport } = this;
    const meshes = this.uploadScenery();
    if (meshes.length > 0) this.multisampler.begin(view.width, view.height);
    this.clear(view);
    for (const group of [0, 1]) {
      const [uniforms, size, count, segments, knots, knotCount] = viewport.collect("web_pack_group", group);
      if (group > 0 && count === 0) break;
      gl.bufferData(gl.UNIFORM_BUFFER, new Uint8Array(viewport.core.buffer, uniforms, size), gl.DYNAMIC_DRAW);
      if (group === 0) this.drawScenery(view, meshes);
      const birdCount = view.birds ? count : 0;
      const packed = this.scratch.reserve(
        (count * BIRD_TEXELS + birdCount * SILHOUETTE_TEXELS) * TEXEL_BYTES,
      );
      const silhouettes = packed + count * BIRD_TEXELS * TEXEL_BYTES;
      viewport.call("web_pack_birds", group, packed, silhouettes);
      this.upload("birds", packed, count * BIRD_TEXELS);
      this.upload("silhouettes", silhouettes, birdCount * SILHOUETTE_TEXELS);
      this.upload("knots", knots, segments > 0 ? knotCount : 0);
      const passes = view.wraps && !view.is3d && count <= MAX_ON_SEAMS ? 2 : 1;
      this.run("trails", count * segments * QUAD, passes);
      this.run("bodies", count * TRIANGLE, passes);
      this.run("birds", birdCount * QUAD, passes);
    }
    if (meshes.length > 0) this.multisampler.resolve();
  }

  private clear({ width, height, background, transparent }: ViewInfo): void {
    const { gl } = this;
    const [red, green, blue] = [16, 8, 0].map((shift) =>
      transparent ? 0 : ((background >> shift) & 255) / 255,
    );
    gl.viewport(0, 0, width, height);
    gl.disable(gl.SCISSOR_TEST);
    gl.disable(gl.DEPTH_TEST);
    gl.depthMask(true);
    gl.clearColor(red, green, blue, transparent ? 0 : 1);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  }

  /** A flat torus shows nothing outside its box. */
  private clip({ width, height, wraps, is3d, box }: ViewInfo): void {
    const { gl } = this;
    if (!wraps || is3d) return;
    const [left, right] = [box.left, box.right].map((x) => Math.round(Math.min(Math.max(x, 0), width)));
    const [top, bottom] = [box.top, box.bottom].map((y) => Math.round(Math.min(Math.max(y, 0), height)));
    gl.enable(gl.SCISSOR_TEST);
    gl.scissor(left, height - bottom, right - left, bottom - top);
  }

  /** Returns four numbers for each mesh, as `web_pack_solids` sends them. */
  private uploadScenery(): number[] {
    const { viewport } = this;
    const count = viewport.call("web_solid_count");
    const packed = this.scratch.reserve(count * SOLID_TEXELS * TEXEL_BYTES);
    const meshes = viewport.collect("web_pack_solids", packed);
    this.upload("solids", packed, count * SOLID_TEXELS);
    const textures = viewport.collect("web_scenery_textures");
    for (const name of ["corners", "shadows"] as const) {
      const [address, texels, version] = textures.splice(0, 3);
      if (texels === 0 || this.versions.get(name) === version) continue;
      this.upload(name, address, texels);
      this.versions.set(name, version);
    }
    this.upload("flockShadows", textures[0], textures[1]);
    return meshes;
  }

  /** Only obstacles hide by depth. Boids are sorted instead, which keeps their edges smooth. */
  private drawScenery(view: ViewInfo, meshes: number[]): void {
    const { gl } = this;
    const { is3d } = view;
    if (view.hasGradient && !view.transparent) this.run("sky", QUAD, 1);
    this.clip(view);
    const count = this.viewport.call("web_solid_count");
    if (is3d && count > 0) gl.enable(gl.DEPTH_TEST);
    for (let at = 0; at < meshes.length; at += 4) this.drawMesh(meshes.slice(at, at + 4));
    this.run("solids", count * QUAD, is3d ? 1 : 2);
    gl.depthMask(false);
    if (view.showsBox) this.run("box", (is3d ? BOX_EDGES : 4) * QUAD, 1);
  }

  /** A hollow mesh's outer wall shows only from inside. */
  private drawMesh([solid, first, wallEnd, end]: number[]): void {
    const { gl } = this;
    if (!this.use("meshes", solid)) return;
    gl.enable(gl.CULL_FACE);
    gl.cullFace(gl.FRONT);
    gl.drawArrays(gl.TRIANGLES, first, wallEnd - first);
    gl.disable(gl.CULL_FACE);
    gl.drawArrays(gl.TRIANGLES, wallEnd, end - wallEnd);
  }

  private allocate(rows: number): void {
    const { gl } = this;
    gl.texImage2D(
      gl.TEXTURE_2D,
      0,
      gl.RGBA32UI,
      TEXTURE_WIDTH,
      rows,
      0,
      gl.RGBA_INTEGER,
      gl.UNSIGNED_INT,
      null,
    );
  }

  /** It takes whole rows, for which every `ScratchBuffer` has bytes to spare. */
  private upload(name: TextureName, address: number, texels: number): void {
    const { gl } = this;
    const unit = TEXTURES.indexOf(name);
    const rows = Math.ceil(texels / TEXTURE_WIDTH);
    if (rows === 0) return;
    gl.activeTexture(gl.TEXTURE0 + unit);
    if (rows > this.rows[unit]) this.allocate((this.rows[unit] = rows));
    const words = new Uint32Array(
      this.viewport.core.buffer,
      address,
      (rows * TEXTURE_WIDTH * TEXEL_BYTES) / 4,
    );
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, TEXTURE_WIDTH, rows, gl.RGBA_INTEGER, gl.UNSIGNED_INT, words);
  }

  private run(name: ProgramName, vertices: number, passes: number): void {
    const { gl } = this;
    if (vertices > 0 && this.use(name, vertices)) gl.drawArrays(gl.TRIANGLES, 0, vertices * passes);
  }

  private use(name: ProgramName, each: number): boolean {
    const { gl } = this;
    if (!this.programs.has(name)) this.link(name);
    const linked = this.programs.get(name);
    if (!linked) return false;
    gl.useProgram(linked.program);
    gl.uniform1i(linked.each, each);
    return true;
  }

  /** A driver that refuses a shader leaves the drawing to the processor. */
  private link(name: ProgramName): void {
    const { gl } = this;
    const program = gl.createProgram();
    for (const [type, stage] of [
      [gl.VERTEX_SHADER, "VERTEX"],
      [gl.FRAGMENT_SHADER, "FRAGMENT"],
    ] as const) {
      const shader = gl.createShader(type);
      if (!program || !shader) break;
      gl.shaderSource(shader, `#version 300 es\n#define ${stage}\n${common}${SOURCES[name]}`);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    if (program) gl.linkProgram(program);
    if (!program || !gl.getProgramParameter(program, gl.LINK_STATUS)) {
      this.ready = false;
      if (program && !gl.isContextLost())
        console.error(
          name,
          gl.getProgramInfoLog(program),
          ...(gl.getAttachedShaders(program) ?? []).map((shader) => gl.getShaderInfoLog(shader)),
        );
      return;
    }
    gl.useProgram(program);
    TEXTURES.forEach((sampler, unit) => gl.uniform1i(gl.getUniformLocation(program, sampler), unit));
    this.programs.set(name, { program, each: gl.getUniformLocation(program, "each") });
  }
}
