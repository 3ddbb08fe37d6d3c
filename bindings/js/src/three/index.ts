// The entry `volery/three`: a flock in a three.js scene.

export { Attachment } from "./attachment";
export type { BodyOptions } from "./bodies";
export { createFlock, Flock, type FlockOptions } from "./flock";
