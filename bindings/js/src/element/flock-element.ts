// The class of <volery-flock>: it turns attributes, and what the page does with the element, into messages.

import { describe } from "../arguments";
import type { Source } from "../create-world";
import { VoleryError } from "../error";
import type { Action, CommandArguments, LiveScene, Scene } from "../keys";
import { Connection } from "./connection";
import type { FlockState, Presentation } from "./messages";

const STYLE = `
:host { display: block; position: relative; width: 100%; height: 100%; aspect-ratio: 16 / 9; overflow: hidden; }
:host([hidden]) { display: none; }
canvas { position: absolute; inset: 0; width: 100%; height: 100%; pointer-events: none; }`;

/** Those who ask for less motion get a still picture of a flock that has already formed. */
const STILL_STEP = 200;

const STEPS_PER_SECOND = 60;
const MAX_SPEED = 100;

/** A change to one of these opens the scene again. */
const OPENING_ATTRIBUTES = ["scene", "src", "settings", "transparent", "pointer"];

/** A server that renders pages imports this too, and has no HTMLElement. */
const Base = globalThis.HTMLElement ?? Object;

/** A flock as a background. It has no controls, and does nothing while it is unseen or out of the page. */
export class FlockElement extends Base {
  /** @internal */
  static readonly observedAttributes = [...OPENING_ATTRIBUTES, "paused", "speed", "fit"];

  private readonly root = this.attachShadow({ mode: "open" });
  private readonly lessMotion = matchMedia("(prefers-reduced-motion: reduce)");
  /** What was assigned as an object, which no attribute can hold. */
  private readonly assigned: { scene?: Source; settings?: Scene } = {};
  private mount: { connection: Connection; listening: AbortController } | null = null;
  private isInView = false;
  private pointerAt: { clientX: number; clientY: number } | null = null;
  private opening: Promise<void> | null = null;
  /** The attributes of the opening that has yet to begin may still change. */
  private isOpeningDue = false;
  /** The error of an attribute that was reported last, so that it is not reported at every move. */
  private mistake = "";

  constructor() {
    super();
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLE);
    this.root.adoptedStyleSheets = [sheet];
    // A framework may have assigned these before the element was defined.
    for (const name of ["scene", "settings"] as const) {
      if (!Object.hasOwn(this, name)) continue;
      Object.assign(this.assigned, { [name]: this[name] });
      Reflect.deleteProperty(this, name);
    }
  }

  /** Anything that `createWorld` takes. */
  get scene(): Source {
    return this.assigned.scene ?? this.getAttribute("scene") ?? "flocking";
  }

  set scene(scene: Source | null | undefined) {
    this.assign("scene", scene ?? undefined);
  }

  /** Changes to the scene's keys. Assigning others starts the flight again; `set` does not. */
  get settings(): Scene {
    const text = this.getAttribute("settings");
    try {
      return this.assigned.settings ?? (JSON.parse(text || "{}") as Scene);
    } catch {
      throw new VoleryError(`settings must be JSON, as in settings='{"count": 500}', not ${describe(text)}`);
    }
  }

  set settings(settings: Scene | string | null | undefined) {
    this.assign("settings", settings ?? undefined);
  }

  /** Resolves once the present scene is open, and rejects if it is refused. */
  get ready(): Promise<void> {
    return this.opening ?? Promise.reject(new VoleryError("<volery-flock> is not in a page"));
  }

  /** Changes live keys in flight. */
  async set(changes: LiveScene): Promise<void> {
    await (await this.connected()).ask("set", changes);
  }

  async command(action: Action, given: CommandArguments = {}): Promise<void> {
    await (await this.connected()).ask("command", action, given);
  }

  async state(): Promise<FlockState> {
    return (await this.connected()).ask("state");
  }

  /** @internal */
  connectedCallback(): void {
    if (this.mount || !this.isConnected) return;
    const connection = new Connection((error) => this.report(error));
    this.mount = { connection, listening: new AbortController() };
    this.root.append(...Object.values(connection.canvases));
    this.listen(this.mount.listening.signal);
    this.reopen();
  }

  /** @internal */
  disconnectedCallback(): void {
    this.mount?.listening.abort();
    this.mount?.connection.close("<volery-flock> was removed from the page");
    this.mount = this.opening = this.pointerAt = null;
    this.isInView = this.isOpeningDue = false;
  }

  /** @internal */
  attributeChangedCallback(name: string, before: string | null, now: string | null): void {
    if (now === before) return;
    if (before !== null || this.mount) Reflect.deleteProperty(this.assigned, name);
    if (OPENING_ATTRIBUTES.includes(name)) this.reopen();
    else this.present();
  }

  /** Frameworks assign equal objects at every render, and those must not start the flight again. */
  private assign(name: "scene" | "settings", value: unknown): void {
    const before = this.assigned[name];
    if (typeof value === "string" || value === undefined) {
      Reflect.deleteProperty(this.assigned, name);
      if (value === undefined) this.removeAttribute(name);
      else this.setAttribute(name, value);
      if (before === undefined) return;
    } else {
      Object.assign(this.assigned, { [name]: value instanceof URL ? value.href : value });
      if (before !== undefined && areEqual(before, this.assigned[name])) return;
    }
    this.reopen();
  }

  /** After a scene is refused, the flock before it still answers. */
  private async connected(): Promise<Connection> {
    const { mount } = this;
    await this.ready.catch(() => undefined);
    if (!mount) throw new VoleryError("<volery-flock> is not in a page");
    return mount.connection;
  }

  private listen(signal: AbortSignal): void {
    const present = (): void => this.present();
    const observers = [
      new ResizeObserver(present),
      new IntersectionObserver((entries) => {
        this.isInView = entries[entries.length - 1].isIntersecting;
        present();
      }),
    ];
    for (const observer of observers) observer.observe(this);
    signal.addEventListener("abort", () => observers.forEach((observer) => observer.disconnect()));
    this.lessMotion.addEventListener("change", present, { signal });
    document.addEventListener("visibilitychange", present, { signal });
    addEventListener("resize", present, { signal }); // the pixel ratio may have changed

    // On the window, since a background lies under the page's content.
    const point = (event: PointerEvent | null): void => {
      if (!this.hasAttribute("pointer")) return;
      this.pointerAt = event && { clientX: event.clientX, clientY: event.clientY };
      present();
    };
    const options = { signal, passive: true, capture: true };
    for (const type of ["pointermove", "pointerdown"] as const) addEventListener(type, point, options);
    addEventListener("pointerout", (event) => void (event.relatedTarget ?? point(null)), options);
    addEventListener("scroll", () => void (this.pointerAt && present()), options);
  }

  /** One of a few words, of which the first is the default. */
  private choice<Word extends string>(name: string, ...words: Word[]): Word {
    const given = this.getAttribute(name) || words[0];
    if (words.includes(given as Word)) return given as Word;
    throw new VoleryError(`${name} must be ${words.join(" or ")}, not ${describe(given)}`);
  }

  /** Some frameworks write an attribute that is off as "false". */
  private flag(name: string): boolean {
    return (this.getAttribute(name) ?? "false") !== "false";
  }

  private pointerAction(): "attract" | "scare" | null {
    if (!this.flag("pointer")) return null;
    return this.getAttribute("pointer") === "true" ? "attract" : this.choice("pointer", "attract", "scare");
  }

  private presentation(): Presentation {
    const { clientWidth: width, clientHeight: height, pointerAt } = this;
    const speed = Number(this.getAttribute("speed") ?? 1);
    if (!(speed >= 0 && speed <= MAX_SPEED))
      throw new VoleryError(
        `speed must be from 0 to ${MAX_SPEED}, not ${describe(this.getAttribute("speed"))}`,
      );
    const action = this.pointerAction();
    const box = this.getBoundingClientRect();
    const x = ((pointerAt?.clientX ?? NaN) - box.left) / box.width;
    const y = ((pointerAt?.clientY ?? NaN) - box.top) / box.height;
    return {
      width,
      height,
      pixelRatio: devicePixelRatio,
      fit: this.choice("fit", "cover", "contain"),
      stepsPerSecond: this.flag("paused") || this.lessMotion.matches ? 0 : STEPS_PER_SECOND * speed,
      seen: this.isInView && !document.hidden && width > 0 && height > 0,
      pointer: action && x >= 0 && x <= 1 && y >= 0 && y <= 1 ? { action, x, y } : null,
    };
  }

  private present(): void {
    try {
      this.mount?.connection.present(this.presentation());
      this.mistake = "";
    } catch (error) {
      if ((error as Error).message !== this.mistake) this.report(error as VoleryError);
      this.mistake = (error as Error).message;
    }
  }

  /** Several attributes that change together open the scene once. */
  private reopen(): void {
    const { mount } = this;
    if (!mount || this.isOpeningDue) return;
    this.isOpeningDue = true;
    const opening: Promise<void> = Promise.resolve().then(async () => {
      if (this.mount === mount) this.isOpeningDue = false;
      const source = await this.source(mount.listening.signal);
      if (this.opening !== opening) return this.ready;
      await mount.connection.ask("open", {
        source,
        changes: this.settings,
        transparent: this.flag("transparent"),
        attracts: this.pointerAction() === "attract",
        firstStep: this.lessMotion.matches ? STILL_STEP : 0,
      });
    });
    this.opening = opening;
    opening.then(
      () => this.opening === opening && this.dispatchEvent(new Event("ready")),
      (error: VoleryError) => this.opening === opening && this.report(error),
    );
  }

  private async source(signal: AbortSignal): Promise<Source> {
    const address = this.getAttribute("src");
    if (!address) return this.scene;
    try {
      const response = await fetch(address, { signal });
      if (!response.ok) throw new Error(`the server answered ${response.status}`);
      return await response.arrayBuffer();
    } catch (error) {
      throw new VoleryError(`src ${describe(address)} could not be fetched: ${(error as Error).message}`);
    }
  }

  /** A background must not break its page, so an error is an event, and unless that is cancelled a log line. */
  private report(error: VoleryError): void {
    const event = new ErrorEvent("error", { error, message: error.message, cancelable: true });
    if (this.dispatchEvent(event)) console.error(`<volery-flock>: ${error.message}`);
  }
}

/** Bytes and other typed arrays are equal only to themselves, so that the test stays cheap. */
function areEqual(first: unknown, second: unknown): boolean {
  if (first === second) return true;
  const kind = describe(first);
  if (kind !== describe(second) || (kind !== "an Object" && kind !== "an Array")) return false;
  const [these, those] = [first, second] as Record<string, unknown>[];
  const names = Object.keys(these);
  return (
    names.length === Object.keys(those).length && names.every((name) => areEqual(these[name], those[name]))
  );
}
