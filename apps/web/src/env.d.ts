// What the build puts into the page.

declare module "volery:gallery" {
  /** In the gallery's order. `thumbnail` is a data URL, or empty. */
  const scenes: {
    name: string;
    json: { title?: string; description?: string; model?: string; timeline?: { step: number }[] };
    thumbnail: string;
  }[];
  export default scenes;
}

declare module "*.css";
