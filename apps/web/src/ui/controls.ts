// The controls, grouped from the parameter table and kept in step with the values in force.

import type { Parameter } from "volery/internal/tables";
import type { Value } from "volery/internal/world";
import type { Session } from "../session";
import { RULE_WEIGHTS } from "../setup/editor";
import { type Control, makeControl } from "./control";
import { button, element, setText } from "./dom";
import { iconButton } from "./icons";
import { leadingRows } from "./leading-rows";
import { makeRuleSwitch } from "./rule-switch";

const REFRESH_MS = 150;
const MAX_RECORDS_SHOWN = 24;

/** Groups by the first word of a key. A word that is not here gets a group of its own. */
const GROUPS: Record<string, string> = {
  count: "Start and time",
  seed: "Start and time",
  model: "Start and time",
  dimensions: "Start and time",
  dt: "Start and time",
  reference_dt: "Start and time",
  start: "Start and time",
  neighbors: "Vision and neighbours",
  vision: "Vision and neighbours",
  speed: "Speed and steering",
  steering: "Speed and steering",
  relations: "Species",
  avoid: "Species",
  fear: "Predators",
  informed: "Informed boids",
  groups: "Measuring groups",
};

const UNLISTED = new Set(["format", "title", "description", "timeline"]);
const LOOKS = new Set(["look", "camera"]);

const firstWord = (row: Parameter): string => row.key.split(".")[0];
const groupOf = (row: Parameter): string =>
  GROUPS[firstWord(row)] ?? firstWord(row)[0].toUpperCase() + firstWord(row).slice(1);

export class Controls {
  private controls: Control[] = [];
  private readonly openGroups = new Set<string>();

  constructor(private readonly session: Session) {
    const refreshLoop = async (): Promise<void> => {
      await this.refresh();
      setTimeout(() => void refreshLoop(), REFRESH_MS);
    };
    void refreshLoop();
  }

  /** Fills a host with the flock's controls, or the look's, now and whenever their set changes. */
  mount(host: HTMLElement, looks: boolean): void {
    this.keepFilled(host, () => {
      const rows = this.rows().filter((row) => !row.key.includes("#") && LOOKS.has(firstWord(row)) === looks);
      const { tables, model } = this.session;
      const leading = looks
        ? rows.filter((row) => firstWord(row) === "look")
        : leadingRows(tables, model).filter((row) => rows.includes(row));
      const others = rows.filter((row) => !leading.includes(row));
      const groups = [...new Set(others.map(groupOf))];
      return [
        ...leading.map((row) => this.control(row.key, row)),
        ...groups.map((name) =>
          this.fold(name, name, () =>
            others.filter((row) => groupOf(row) === name).map((row) => this.entry(row)),
          ),
        ),
      ];
    });
  }

  /** Only these keys, for a page that is part of a lesson. */
  mountChosen(host: HTMLElement, keys: string[]): void {
    const { tables } = this.session;
    this.keepFilled(host, () =>
      keys.flatMap((key) => {
        const row = tables.find(key);
        return row && row.type !== "list" && !key.includes("#") && tables.applies(key, this.session.model)
          ? [this.control(key, row)]
          : [];
      }),
    );
  }

  /** A restart keeps the controls, since rebuilding them would swallow a click or a key that is under way. */
  private keepFilled(host: HTMLElement, build: () => HTMLElement[]): void {
    let builtFor = "";
    this.session.on("scene", () => {
      const { model, sceneName, setup } = this.session;
      const scene = JSON.stringify([model, sceneName, setup.get("title")]);
      if (scene !== builtFor) this.rebuild(host, build);
      builtFor = scene;
      for (const control of this.controls) control.refit?.();
      void this.refresh();
    });
  }

  private rebuild(host: HTMLElement, build: () => HTMLElement[]): void {
    const focused = host.contains(document.activeElement) ? document.activeElement : null;
    const key = focused?.closest<HTMLElement>("[data-key]")?.dataset.key;
    host.replaceChildren(...build());
    if (!focused || !key) return;
    const selector = focused instanceof HTMLInputElement ? `input[type=${focused.type}]` : focused.tagName;
    host
      .querySelector<HTMLElement>(`[data-key="${key}"] ${selector}:not(.ask)`)
      ?.focus({ preventScroll: true });
  }

  private rows(): Parameter[] {
    const { tables, model } = this.session;
    return tables.parameters.filter((row) => !UNLISTED.has(firstWord(row)) && tables.applies(row.key, model));
  }

  private control(key: string, row: Parameter): HTMLElement {
    const roll = (): unknown =>
      this.session.set("seed", String(crypto.getRandomValues(new Uint16Array(1))[0]));
    const switches = RULE_WEIGHTS.has(key) ? [makeRuleSwitch(this.session, row)] : [];
    const control = makeControl(
      this.session,
      key,
      row,
      ...(key === "seed" ? [iconButton("dice", "Roll a new seed", roll)] : []),
      ...switches.map(({ node }) => node),
    );
    this.controls.push(control, ...switches);
    return control.node;
  }

  private entry(row: Parameter): HTMLElement {
    return row.type === "list" ? this.records(row) : this.control(row.key, row);
  }

  /** A list's records come and go, but its buttons stay, and so keep the focus. */
  private records(list: Parameter): HTMLElement {
    const { session } = this;
    let queue = Promise.resolve();
    const resize = (by: number): void => {
      queue = queue.then(async () => {
        const [{ number }] = await session.engine.ask("values", [list.key]);
        if (number + by >= 0) await session.set(list.key, String(number + by));
      });
    };
    const folds = element("div");
    const add = button("Add", () => resize(1), { "aria-label": `${list.label}: add` });
    const remove = button("Remove the last", () => resize(-1), {
      "aria-label": `${list.label}: remove the last`,
    });
    const more = element("span", { class: "help" });
    const node = element(
      "div",
      { class: "records", "data-list": list.key },
      element("p", { class: "help" }, list.help),
      folds,
      element("div", { class: "row" }, add, remove, more),
    );
    const show = ({ number: length }: Value): void => {
      const shown = Math.min(length, MAX_RECORDS_SHOWN);
      const grew = shown > folds.childElementCount;
      while (folds.childElementCount > shown) folds.lastElementChild?.remove();
      for (let index = folds.childElementCount; index < shown; index++)
        folds.append(
          this.fold(`${list.key}.${index}`, `${list.label} ${index}`, () => this.fields(list, index)),
        );
      if (length === 0 && document.activeElement === remove) add.focus();
      if (grew && document.activeElement === add) add.scrollIntoView({ block: "nearest" });
      remove.disabled = length === 0;
      setText(more, length > shown ? `and ${length - shown} more` : "");
    };
    this.controls.push({ key: list.key, node, show });
    return node;
  }

  private fields(list: Parameter, index: number): HTMLElement[] {
    const rows = this.rows();
    const own = rows
      .filter((row) => row.key.startsWith(`${list.key}.#`))
      .map((row) => this.control(row.key.replace("#", String(index)), row));
    const overrides = list.key === "species" ? rows.filter((row) => row.perSpecies) : [];
    const place = `species.${index}`;
    const leading = (row: Parameter): boolean =>
      row.basic || firstWord(row) === "look" || this.session.setup.has(`${place}.${row.key}`);
    const controlsOf = (chosen: Parameter[]): HTMLElement[] =>
      chosen.map((row) => this.control(`${place}.${row.key}`, row));
    const more =
      overrides.length > 0
        ? [
            this.fold(`${place}.more`, "More of its own", () =>
              controlsOf(overrides.filter((row) => !leading(row))),
            ),
          ]
        : [];
    return [...own, ...controlsOf(overrides.filter(leading)), ...more];
  }

  /** A group that builds its contents when it is first opened, and stays open when the controls are remade. */
  private fold(id: string, title: string, build: () => HTMLElement[]): HTMLElement {
    const fold = element(
      "details",
      { open: this.openGroups.has(id), "data-group": id },
      element("summary", {}, title),
    );
    const fill = (): void => {
      if (fold.open) this.openGroups.add(id);
      else this.openGroups.delete(id);
      if (fold.open && fold.childElementCount === 1) fold.append(...build());
    };
    fill();
    fold.addEventListener("toggle", () => {
      fill();
      void this.refresh();
    });
    return fold;
  }

  private async refresh(): Promise<void> {
    const controls = (this.controls = this.controls.filter(({ node }) => node.isConnected));
    const { engine } = this.session;
    const keys = controls.map(({ key }) => key);
    const [reasons, values] = await Promise.all([
      engine.ask("checkEffects", keys),
      engine.ask("values", keys),
    ]);
    values.forEach((value, index) => controls[index].show(value, reasons[index]));
  }
}
