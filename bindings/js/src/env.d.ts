// What the build puts into a bundle: see tools/bundle.mjs.

declare module "volery:wasm" {
  /** The module, compressed with LZMA, and its size once it is decoded. */
  const packed: { base64: string; size: number };
  export default packed;
}

declare module "volery:worker" {
  const source: string;
  export default source;
}

declare module "volery:scenes" {
  const scenes: Record<string, object>;
  export default scenes;
}

declare module "volery:assets" {
  /** By the scene's name. In volery:scenes, that member is empty. */
  const assets: Record<string, object>;
  export default assets;
}

declare module "*.glsl" {
  const source: string;
  export default source;
}
