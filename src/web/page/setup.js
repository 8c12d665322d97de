// The set-up view: aiming, the calibration's fields, and jogging.

import { post } from "./api.js";
import * as calibration from "./calibration.js";
import { LiveCamera } from "./camera.js";
import { button, checkbox, choice, command, enable, tabs } from "./controls.js";
import { box, el } from "./dom.js";
import { whyEnded } from "./faults.js";
import { runToEnd } from "./jobs.js";
import { canJog, jogPanel } from "./jog.js";
import { link, onConnect, watch } from "./link.js";
import { report } from "./messages.js";
import { faceGrid } from "./net.js";
import { SpotCameras } from "./spots.js";
import { tints } from "./tints.js";
import { setWords } from "./words.js";

const { change, valueOf, hasChanges } = calibration;
const ROTATIONS_DEG = [0, 45, 90, 135, 180, 225, 270, 315];

const camera = new LiveCamera("setup-camera", (corners, size) =>
  change({ "grid.corners": corners, "grid.size": size }),
);
const spots = new SpotCameras("setup-spots", (name, picture, at) => change({ [`spots.${name}`]: [picture, ...at] }));
const sampled = faceGrid();
camera.look = spots.look = calibration.preview;
camera.pinned = calibration.cornersIn;
camera.onView = (view) => sampled.draw(sampled.cells.map((_, cell) => ({ rgb: view.colours?.[cell] ?? null })));
spots.moved = (name) => (calibration.isChanged(`spots.${name}`) ? valueOf(`spots.${name}`).slice(1) : null);

/**
 * @param {string} id
 * @param {string} label
 * @param {string} key
 */
function numberField(id, label, key) {
  const input = el("input", { id, type: "number", min: 0, step: 1, placeholder: "automatic" });
  const typed = () => (input.value === "" ? null : input.valueAsNumber);
  input.addEventListener("input", () => change({ [key]: typed() }));
  calibration.onChange(() => typed() === valueOf(key) || (input.value = valueOf(key) ?? ""));
  return el("label", { className: "field" }, label, input);
}

const rotation = choice(
  "rotation",
  "Rotation",
  ROTATIONS_DEG.map((degrees) => [`${degrees}`, `${degrees}°`]),
);
const mirror = el("input", { id: "mirror" });
rotation.addEventListener("input", () => change({ "picture.rotation": Number(rotation.value) }));
mirror.addEventListener("input", () => change({ "picture.mirror": mirror.checked }));

const note = el("p", { id: "calibration-note", className: "note", role: "status" });
const gridNote = el("p", { id: "grid-note", className: "quiet" });
/** What last happened to the file. */
let news = "From";
let visible = false;

async function save() {
  await calibration.save();
  news = "Saved to";
  draw();
}

async function learn() {
  // The robot goes by the file alone, and to save a trial unasked could spoil every later solve.
  if (hasChanges()) throw new Error("the robot learns with the saved settings; save or discard your changes first");
  const run = await runToEnd("calibrate");
  if (run.error) throw new Error(`nothing was learned: ${whyEnded(run)}`);
  news = "Learned, and saved to";
  await calibration.load();
}

const saveButton = button("Save", save, { id: "save-calibration", className: "primary" });
const discard = button("Discard", calibration.discard, { id: "discard" });
const autoGrid = button("Find it by itself", () => change({ "grid.corners": null, "grid.size": null }), {
  id: "auto-grid",
});
const toView = command(
  "Reading position",
  () => post("jog", { view: true }),
  { id: "to-view" },
  (status) => canJog(status) && !status.in_view,
);

function draw() {
  rotation.value = String(((valueOf("picture.rotation") % 360) + 360) % 360);
  mirror.checked = valueOf("picture.mirror") ?? false;
  camera.drawGrid();
  const file = calibration.fileName() && `${news} \`${calibration.fileName()}\``;
  setWords(note, calibration.isCrossed() ? calibration.CROSSED : hasChanges() ? "Not saved yet." : file);
  note.classList.toggle("bad", hasChanges());
  const isPinned = valueOf("grid.corners");
  setWords(
    gridNote,
    `${isPinned ? "The grid is pinned where you see it." : "The face is found by itself."} Drag a corner, or use the arrow keys, to ${isPinned ? "move" : "pin"} it.`,
  );
  enable(autoGrid, isPinned);
  for (const control of [saveButton, discard]) enable(control, hasChanges());
}
calibration.onChange(draw);

function load() {
  if (visible && link.status && link.status.state !== "setup" && link.robot?.role === "owner")
    calibration.load().catch(report);
}
onConnect(load);
// A run may have learned, whoever asked for it.
let lastId = 0;
watch((status) => {
  if (!status?.last_run || status.last_run.id === lastId) return;
  lastId = status.last_run.id;
  load();
});

const SPOTS =
  "Put in a solved cube and press Learn. The robot turns it, finds each sticker, and leaves it solved. To move a spot, drag it or use the arrow keys, and save.";
const panels = tabs("setup-tabs", {
  Aim: box("aim for-face", box("sampled", sampled.element, gridNote), box("bar", autoGrid, toView)),
  Spots: el("p", { className: "quiet for-spots" }, SPOTS),
  Colours: tints,
  Camera: box(
    "fields for-face for-spots",
    numberField("exposure", "Exposure", "camera.exposure"),
    numberField("white-balance", "White balance, K", "camera.white_balance"),
    el("label", { className: "field for-face" }, "Rotation", rotation),
    box("for-face", checkbox(mirror, "Mirrored")),
  ),
  Jog: jogPanel,
});
const actions = box(
  "bar",
  command("Learn", learn, { id: "calibrate", title: "Learn from the cube" }),
  discard,
  saveButton,
);
const screen = box(
  "screen setup",
  box("lens card for-face for-spots", camera.element, spots.element),
  panels,
  box("saving card for-face for-spots", note, actions),
);
draw();

/** @type {View} */
export const setupView = {
  name: "setup",
  title: "Set-up",
  forOwner: true,
  screens: [screen],
  show(now) {
    visible = now;
    load();
  },
};
