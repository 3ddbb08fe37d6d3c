// What the build puts into a bundle: see tools/bundle.mjs.

declare module "volery:wasm" {
  /** The module, gzipped and in base64. */
  const packed: string;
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

declare module "*.glsl" {
  const source: string;
  export default source;
}
