// Smooths the edges of meshes. Every other shape computes its own coverage, so the canvas has one sample a pixel.

const SAMPLES = 4;

export class Multisampler {
  private readonly framebuffer: WebGLFramebuffer | null;
  private readonly renderbuffers: (WebGLRenderbuffer | null)[];
  private size = [0, 0];

  constructor(private readonly gl: WebGL2RenderingContext) {
    this.framebuffer = gl.createFramebuffer();
    this.renderbuffers = [gl.createRenderbuffer(), gl.createRenderbuffer()];
  }

  /** What is drawn from here on reaches the canvas at `resolve`. */
  begin(width: number, height: number): void {
    const { gl } = this;
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.framebuffer);
    if (width === this.size[0] && height === this.size[1]) return;
    this.size = [width, height];
    [
      [gl.COLOR_ATTACHMENT0, gl.RGBA8],
      [gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT24],
    ].forEach(([attachment, format], index) => {
      gl.bindRenderbuffer(gl.RENDERBUFFER, this.renderbuffers[index]);
      gl.renderbufferStorageMultisample(gl.RENDERBUFFER, SAMPLES, format, width, height);
      gl.framebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, this.renderbuffers[index]);
    });
  }

  resolve(): void {
    const { gl } = this;
    const [width, height] = this.size;
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, null);
    gl.blitFramebuffer(0, 0, width, height, 0, 0, width, height, gl.COLOR_BUFFER_BIT, gl.NEAREST);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  }
}
