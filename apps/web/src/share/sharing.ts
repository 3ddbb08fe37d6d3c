// The panel that shares a flight: as a link, as code for a lesson's page, or as a scene file.

import "./sharing.css";

import type { Session } from "../session";
import type { SceneDocument } from "../setup/document";
import { button, download, element } from "../ui/dom";
import { makeControlChoices } from "./control-choices";
import { documentFromJson, jsonFromDocument } from "./document-json";
import { flightFragment, MAX_LINK_LENGTH, MAX_LINK_WITH_ASSETS } from "./link";
import { hasAssets } from "volery/internal/scene/scene";
import { MAX_SCENE_BYTES, parseSceneBytes } from "volery/internal/scene/scene-json";

interface Shared {
  document: SceneDocument;
  step: string;
  caveat: string;
}

async function takeFlight(session: Session): Promise<Shared> {
  const paused = !session.playing;
  const { document, isExact } = await session.engine.ask("share");
  const caveat = isExact
    ? ""
    : " This flight has more commands than can be kept, so it starts again among what you drew.";
  return { document: { ...document, paused }, step: (document.step ?? 0).toLocaleString("en"), caveat };
}

/** A scene at its start, with nothing done to it, needs no notes and is saved as the program saves it. */
function withoutEmptyNotes(document: SceneDocument): SceneDocument {
  const { settings, step, notes } = document;
  const hasNotes = !!notes?.changes?.size || Object.keys(notes?.weights ?? {}).length > 0;
  const isPlain = !step && !hasNotes && notes?.scripted === Number(settings.get("timeline"));
  return isPlain ? { settings } : document;
}

async function openFile(session: Session, file: File | undefined): Promise<void> {
  if (!file) return;
  await session.attempt(async () => {
    const bytes = new Uint8Array(await file.slice(0, MAX_SCENE_BYTES + 1).arrayBuffer());
    await session.open(documentFromJson(parseSceneBytes(bytes), session.tables), file.name);
  }, `${file.name}: `);
}

/** Safari allows the clipboard only during the click, so it is given a promise of the text. */
async function writeClipboard(text: Promise<string>): Promise<void> {
  // Firefox before 127 has no ClipboardItem.
  if (typeof ClipboardItem === "undefined") return navigator.clipboard.writeText(await text);
  const blob = text.then((ready) => new Blob([ready], { type: "text/plain" }));
  blob.catch(() => undefined); // the caller reports that error
  return navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
}

function listenForDrops(session: Session): void {
  const holdsFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes("Files") ?? false;
  addEventListener("dragover", (event) => holdsFiles(event) && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!holdsFiles(event)) return;
    event.preventDefault();
    void openFile(session, event.dataTransfer?.files[0]);
  });
}

function embedCode(link: string): string {
  const frame = {
    src: link,
    title: "Volery",
    width: "100%",
    height: 480,
    style: "border: 0",
    allowfullscreen: true,
  };
  const attributes = Object.entries(frame).map(([name, value]) =>
    value === true ? name : `${name}="${String(value).replaceAll("&", "&amp;").replaceAll('"', "&quot;")}"`,
  );
  return `<iframe ${attributes.join(" ")}></iframe>`;
}

export function mountSharing(host: HTMLElement, session: Session): void {
  const text = element("input", {
    type: "text",
    id: "shared-text",
    readonly: true,
    hidden: true,
    "aria-label": "What was copied",
    onfocus: () => text.select(),
  });
  const outcome = element("p", { class: "help", id: "shared-outcome", role: "status" });
  const choices = makeControlChoices(session);

  const save = ({ document, step, caveat }: Shared): void => {
    const name = `${session.sceneName ?? "scene"}.json`;
    const json = JSON.stringify(jsonFromDocument(withoutEmptyNotes(document), session.tables), null, 2);
    download(name, new Blob([`${json}\n`], { type: "application/json" }));
    text.hidden = true;
    outcome.textContent = `Saved as ${name}. It opens at step ${step}.${caveat}`;
  };

  const copy = async (controls: string[] | null, wrap = (link: string): string => link): Promise<void> => {
    const taking = takeFlight(session);
    const linking = taking.then(
      async ({ document }) =>
        location.href.split(/[?#]/)[0] + (await flightFragment(document, controls, session.tables)),
    );
    const limiting = taking.then(({ document }) =>
      hasAssets(document.settings) ? MAX_LINK_WITH_ASSETS : MAX_LINK_LENGTH,
    );
    const copied = writeClipboard(
      Promise.all([linking, limiting]).then(([link, limit]) =>
        link.length > limit ? Promise.reject(new Error("too long")) : wrap(link),
      ),
    ).then(
      () => true,
      () => false,
    );
    const [shared, link, limit] = await Promise.all([taking, linking, limiting]);
    text.hidden = link.length > limit;
    if (text.hidden) {
      const offer = button("Save it as a scene file", () => save(shared), { class: "primary" });
      outcome.replaceChildren(
        `This flight needs more than the ${limit >> 10} KB that a link can safely hold. `,
        offer,
      );
      return;
    }
    text.value = wrap(link);
    text.select();
    text.scrollIntoView({ block: "nearest" });
    const reach =
      location.protocol === "file:"
        ? " It opens on this computer only, until the page is put on a web site."
        : "";
    const result = (await copied)
      ? `Copied, at step ${shared.step}${shared.document.paused ? ", paused" : ""}.`
      : "The browser does not allow the clipboard, so copy this by hand.";
    const length =
      link.length > MAX_LINK_LENGTH ? " It holds the scene's meshes, so a chat program may cut it." : "";
    outcome.textContent = `${result}${shared.caveat}${reach}${length}`;
  };

  const picker = element("input", { type: "file", accept: ".json,application/json", hidden: true });
  picker.addEventListener(
    "change",
    () => void openFile(session, picker.files?.[0]).then(() => (picker.value = "")),
  );
  listenForDrops(session);
  session.on("scene", () => {
    text.hidden = true;
    outcome.replaceChildren();
  });

  const chosen = (): string[] =>
    [...choices.querySelectorAll<HTMLInputElement>("input:checked")].map(({ value }) => value);
  host.classList.add("sharing");
  host.append(
    element("h3", {}, "This flight"),
    element(
      "p",
      { class: "help" },
      "A link or a scene file holds all that you did, and flies it again exactly. To open a file, you can also drop it on the page.",
    ),
    element(
      "div",
      { class: "row" },
      button("Copy link", () => session.attempt(() => copy(null)), { class: "primary" }),
      button("Save scene", () => session.attempt(async () => save(await takeFlight(session)))),
      button("Open scene", () => picker.click()),
      picker,
    ),
    text,
    outcome,
    element(
      "details",
      {},
      element("summary", {}, "Put it in a lesson"),
      element("p", { class: "help" }, "Your readers see the flock and only these controls."),
      choices,
      element(
        "div",
        { class: "row" },
        button("Copy lesson link", () => session.attempt(() => copy(chosen()))),
        button("Copy embed code", () => session.attempt(() => copy(chosen(), embedCode))),
      ),
    ),
  );
}
