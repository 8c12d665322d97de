// The first step: the robot is chosen from its drawing.

import { attempt } from "../../../core/actions.js";
import { post } from "../../../core/api.js";
import { box, h } from "../../../core/dom.js";
import { draft } from "../../../core/drafts.js";
import { Complaint } from "../../../core/failures.js";
import { read } from "../../../core/resources.js";
import { go } from "../../../core/router.js";
import { nameOf, t } from "../../../core/words.js";
import { button, news } from "../../../widgets/controls.js";
import { PRESET_ORDER, robotDrawing } from "../../../widgets/drawings/robots.js";
import { config } from "../settings.js";

/** The most that the daemon takes. */
const MOST_BYTES = 64 * 1024;
const WITH_SETTINGS = ["cubotino", "cubotino-micro"];

export const NOTHING_CHOSEN = {
  /** The preset that is to replace the config. With none, the config on file is kept. */
  preset: "",
  /** A CUBOTino's settings. @type {{ name: string, text: string } | null} */
  upload: null,
  /** What has been set among the parts and not yet saved, by the fields' ids. @type {Record<string, string>} */
  picks: {},
};
export const chosen = draft("chosen-robot.1", NOTHING_CHOSEN);

/** @param {HTMLInputElement} input */
async function takeFile(input) {
  const [file] = input.files ?? [];
  if (!file) return;
  const text = file.size <= MOST_BYTES && (await file.text());
  // The same file may be chosen again, once it is mended.
  input.value = "";
  if (text === false) throw new Complaint("gallery.too-large");
  await post("config/check", { preset: chosen.now.preset, cubotino: text });
  chosen.set({ upload: { name: file.name, text } });
}

/** @type {(preset: string, drawn: string, label: string) => Sketch} */
function robotCard(preset, drawn, label) {
  const [title, detail] = label.split(" · ");
  const choose = () => preset === chosen.now.preset || chosen.set({ ...NOTHING_CHOSEN, preset });
  const content = [robotDrawing(drawn), h("b", {}, title), h("small", {}, detail)];
  return button(`preset-${preset || "kept"}`, content, choose, {
    "aria-pressed": preset === chosen.now.preset,
    repeats: true,
  });
}

function advice() {
  const { preset, upload } = chosen.now;
  if (upload) return t("gallery.uploaded", { name: upload.name });
  if (WITH_SETTINGS.includes(preset)) return t("gallery.upload-about");
  return t(preset && config()?.text ? "gallery.replaces" : "gallery.choose");
}

export function galleryStep() {
  const place = (/** @type {string} */ name) => PRESET_ORDER.indexOf(name) + 1 || PRESET_ORDER.length + 1;
  const presets = [...(read("setup")?.presets ?? [])].sort((one, other) => place(one.name) - place(other.name));
  const file = config();
  const own = file?.text && robotCard("", "", t("gallery.kept"));
  const cards = presets.map(({ name, mechanism }) =>
    robotCard(name, PRESET_ORDER.includes(name) ? name : mechanism, nameOf("preset", name)),
  );
  const onchange = (/** @type {{ target: HTMLInputElement }} */ { target }) => attempt(() => takeFile(target));
  const input = h("input", {
    id: "cubotino-file",
    class: "unseen",
    type: "file",
    accept: ".txt,.json,text/plain",
    onchange,
  });
  return box(
    "stack wide",
    h("div", { id: "presets", role: "group", "aria-label": t("setup.robot") }, own, cards),
    box(
      "card stack sticky",
      news("preset-note", advice()),
      box(
        "bar",
        WITH_SETTINGS.includes(chosen.now.preset) && h("label", { class: "button" }, t("gallery.upload"), input),
        button("step-next", t("setup.next", { step: t("setup.parts") }), () => go("setup/parts"), {
          class: "primary",
          enabled: chosen.now.preset || file?.text,
        }),
      ),
    ),
  );
}
