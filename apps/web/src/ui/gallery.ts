// The gallery of built-in scenes.

import scenes from "volery:gallery";
import type { Session } from "../session";
import type { Caption } from "./caption";
import { element } from "./dom";

export function mountGallery(host: HTMLElement, session: Session, caption: Caption): void {
  const open = (name: string): void => {
    caption.reveal(name);
    void session.openBuiltIn(name);
  };
  const cards = scenes.map(({ name, json, thumbnail }) =>
    element(
      "button",
      { type: "button", class: "card", "data-scene": name, onclick: () => open(name) },
      thumbnail !== "" && element("img", { src: thumbnail, alt: "", loading: "lazy" }),
      element("strong", {}, json.title ?? name),
      element("span", {}, json.description ?? ""),
    ),
  );
  session.on("scene", () =>
    cards.forEach((card) =>
      card.setAttribute("aria-current", String(card.dataset.scene === session.sceneName)),
    ),
  );
  host.append(element("div", { class: "gallery" }, ...cards));
}
