// One control, made from a row of the parameter table.

import type { Parameter, Tables } from "volery/internal/tables";
import type { Value } from "volery/internal/world";
import type { Session } from "../session";
import { button, element, setText } from "./dom";
import { numberEditor } from "./number-editor";
import type { Range } from "./range";
import { explainNoEffect, nameControls } from "./wording";

export interface Control {
  key: string;
  node: HTMLElement;
  /** `noEffect` is the core's reason why the key has no effect now, or null. */
  show(value: Value, noEffect: string | null): void;
  /** The next value may be in another scene's units. */
  refit?(): void;
}

export interface Editor {
  field: HTMLInputElement | HTMLSelectElement;
  slider?: Range;
  show(value: Value): void;
  refit?(): void;
}

export type Change = (value: string | null) => void;

let controlsMade = 0;

function choiceEditor(row: Parameter, change: Change): Editor {
  const field = element(
    "select",
    {},
    ...row.choices.map((choice) =>
      element("option", { value: choice }, choice.replace("neighbor", "neighbour")),
    ),
  );
  field.addEventListener("change", () => change(field.value));
  return { field, show: ({ text }) => void (field.value === text || (field.value = text ?? "")) };
}

function plainEditor(row: Parameter, change: Change): Editor {
  const type = row.type === "boolean" ? "checkbox" : row.type === "color" ? "color" : "text";
  const field = element("input", {
    type,
    role: type === "checkbox" && "switch",
    placeholder: row.type === "points" && "[[0, 1], [1, 0]]",
  });
  field.addEventListener(type === "color" ? "input" : "change", () =>
    change(type === "checkbox" ? String(field.checked) : field.value || null),
  );
  return {
    field,
    show({ number, text }): void {
      if (type === "checkbox") field.checked = number === 1;
      else
        field.value =
          type === "color"
            ? `#${(Number.isNaN(number) ? 0x808080 : number).toString(16).padStart(6, "0")}`
            : (text ?? "");
    },
  };
}

function editorFor(row: Parameter, change: Change): Editor {
  if (row.type === "number" || row.type === "integer") return numberEditor(row, change);
  return row.type === "choice" ? choiceEditor(row, change) : plainEditor(row, change);
}

function helpFor(row: Parameter, tables: Tables): string {
  const notes = [
    row.unit && `Unit: ${row.unit}.`,
    row.follows && `On auto it is ${row.follows}.`,
    !row.live && "Changing it starts the flight again.",
  ];
  const text = [row.help, ...notes.filter(Boolean)].join(" ");
  return nameControls(text, tables).replace(/\bnull\b/g, "auto");
}

export function makeControl(
  session: Session,
  key: string,
  row: Parameter,
  ...extras: HTMLElement[]
): Control {
  const id = `control-${controlsMade++}`;
  // Until the newest edit has been applied, the values that come from the worker are older than what is shown.
  let [edits, applied, typing] = [0, 0, false];
  const change: Change = (value) => {
    const edit = ++edits;
    session.engine.latest(key, async () => {
      await session.set(key, value);
      applied = edit;
    });
  };
  const editor = editorFor(row, change);
  const { field, slider } = editor;
  // A value that changes in flight must not replace the text that is about to be typed over.
  for (const start of ["focus", "input"])
    field.addEventListener(start, () => (typing = field.type === "number" || field.type === "text"));
  for (const ending of ["change", "blur"]) field.addEventListener(ending, () => (typing = false));
  const reason = element("strong");
  const helpText = helpFor(row, session.tables);
  const help = element("p", { class: "help", id: `${id}-help`, hidden: true }, reason, helpText);
  field.id = id;
  for (const input of [field, slider?.input]) input?.setAttribute("aria-describedby", help.id);
  const reveal = button(
    "?",
    () => {
      help.hidden = !help.hidden;
      reveal.setAttribute("aria-expanded", String(!help.hidden));
    },
    { class: "ask", "aria-label": `About ${row.label}`, "aria-expanded": "false" },
  );
  const nullable =
    session.tables.defaultOf(key, session.model) === null || (key !== row.key && row.perSpecies);
  const auto =
    nullable && button("auto", () => change(null), { class: "auto", "aria-label": `${row.label}: auto` });
  const head = element(
    "div",
    { class: "control-head" },
    element("label", { for: id, title: helpText }, row.label),
    reveal,
    auto,
    ...extras,
    field,
  );
  const node = element("div", { class: "control", "data-key": key }, head, slider?.node ?? null, help);
  return {
    key,
    node,
    refit: () => editor.refit?.(),
    show(value, noEffect): void {
      if (applied === edits && !typing) editor.show(value);
      node.classList.toggle("no-effect", noEffect !== null);
      setText(reveal, noEffect === null ? "?" : "no effect");
      setText(reason, noEffect === null ? "" : `${explainNoEffect(noEffect, session.tables)} `);
      if (auto) auto.setAttribute("aria-pressed", String((session.setup.get(key) ?? null) === null));
    },
  };
}
