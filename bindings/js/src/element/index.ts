// The entry `volery/element`, which defines <volery-flock>. It exports only types, so it is a classic script too.

import { FlockElement } from "./flock-element";

export type { FlockElement };
export type { FlockState } from "./messages";

declare global {
  interface HTMLElementTagNameMap {
    "volery-flock": FlockElement;
  }
}

if (typeof customElements !== "undefined" && !customElements.get("volery-flock"))
  customElements.define("volery-flock", FlockElement);
