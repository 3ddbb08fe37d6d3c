// The tick boxes that choose a lesson's controls: the model's leading parameters, and any other from a list.

import type { Parameter } from "volery/internal/tables";
import type { Session } from "../session";
import { element } from "../ui/dom";
import { balancesRules, leadingRows } from "../ui/leading-rows";

export function makeControlChoices(session: Session): HTMLElement {
  const boxes = element("div", { class: "choices" });
  const more = element("select", { "aria-label": "Add another control" });
  const ticked = new Map<string, boolean>();
  const show = (): void => {
    const { tables, model } = session;
    const leading = leadingRows(tables, model);
    const others = tables.parameters.filter(
      (row) =>
        !leading.includes(row) &&
        !["list", "text"].includes(row.type) &&
        !row.key.includes("#") &&
        row.key !== "format" &&
        tables.applies(row.key, model),
    );
    const makeBox = (row: Parameter): HTMLElement => {
      const box = element("input", {
        type: "checkbox",
        value: row.key,
        checked: ticked.get(row.key) ?? balancesRules(row, tables, model),
        onchange: () => ticked.set(row.key, box.checked),
      });
      return element("label", {}, box, row.label);
    };
    boxes.replaceChildren(...[...leading, ...others.filter(({ key }) => ticked.has(key))].map(makeBox));
    more.replaceChildren(
      element("option", { value: "" }, "Add another control…"),
      ...others
        .filter(({ key }) => !ticked.has(key))
        .map(({ key, label }) => element("option", { value: key }, `${label} (${key})`)),
    );
  };
  more.addEventListener("change", () => {
    ticked.set(more.value, true);
    show();
  });
  session.on("scene", show);
  return element("div", { role: "group", "aria-label": "Controls in the lesson" }, boxes, more);
}
