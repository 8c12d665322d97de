// The calibration's values, for the few cameras that need them set by hand.

import { box, h } from "../../../core/dom.js";
import { store } from "../../../core/store.js";
import { t } from "../../../core/words.js";
import { aside, checkbox, choice, field } from "../../../widgets/controls.js";
import { COLOUR_NAMES, USUAL, difference, hex, toRgb } from "../../../widgets/cube/colours.js";
import { change, valueOf } from "./calibration.js";

const ROTATIONS_DEG = [0, 45, 90, 135, 180, 225, 270, 315];
/** Two colours that differ by more than this, in CIE 1976, are told apart with ease. */
const COMFORTABLE = 20;

/** @type {(id: string, label: string, key: string) => Sketch} */
function numberField(id, label, key) {
  const type = (/** @type {string} */ typed) => change({ [key]: typed === "" ? null : Number(typed) });
  return field(id, label, String(valueOf(key) ?? ""), type, {
    type: "number",
    min: 0,
    step: 1,
    placeholder: t("aim.automatic"),
  });
}

function closestColours() {
  const known = COLOUR_NAMES.filter((name) => valueOf(`colours.${name}`));
  const rgbOf = (/** @type {ColourName} */ name) => toRgb(valueOf(`colours.${name}`));
  const pairs = known.flatMap((one, at) =>
    known.slice(at + 1).map((other) => ({ one, other, apart: difference(rgbOf(one), rgbOf(other)) })),
  );
  const [closest] = pairs.sort((one, other) => one.apart - other.apart);
  if (!closest) return t("aim.no-colours");
  return t(closest.apart > COMFORTABLE ? "aim.colours-apart" : "aim.colours-close", {
    one: t(`colour.${closest.one}`),
    other: t(`colour.${closest.other}`),
  });
}

/** @param {ColourName} name */
function colourField(name) {
  const oninput = (/** @type {{ target: HTMLInputElement }} */ { target }) =>
    change({ [`colours.${name}`]: hex(toRgb(target.value)) });
  const value = hex(toRgb(valueOf(`colours.${name}`) ?? USUAL[name])).toLowerCase();
  return h("label", { class: "colour" }, h("input", { type: "color", value, oninput }), t(`colour.${name}`));
}

export function calibrationFields() {
  const exposure = box(
    "bar",
    numberField("exposure", t("aim.exposure"), "camera.exposure"),
    numberField("white-balance", t("aim.white-balance"), "camera.white_balance"),
  );
  if (store.robot?.spots) return exposure;
  const rotations = ROTATIONS_DEG.map((degrees) => [`${degrees}`, `${degrees}°`]);
  const rotation = String(((valueOf("picture.rotation") % 360) + 360) % 360);
  return [
    exposure,
    box(
      "bar",
      choice("rotation", t("aim.rotation"), rotations, rotation, (degrees) =>
        change({ "picture.rotation": Number(degrees) }),
      ),
      checkbox("mirror", t("aim.mirror"), Boolean(valueOf("picture.mirror")), (isMirrored) =>
        change({ "picture.mirror": isMirrored }),
      ),
    ),
    box("colours", COLOUR_NAMES.map(colourField)),
    h("div", { id: "separation" }, aside(closestColours())),
  ];
}
