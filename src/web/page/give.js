// For a robot with no camera: the cube is typed, painted or photographed, and the page shows how to put it in.

import { Refusal, post } from "./api.js";
import { FACES, SCHEMES, SOLVED, USUAL, centreOn, colourName, looksOf } from "./colours.js";
import { button } from "./controls.js";
import { Cube3D } from "./cube3d.js";
import { box, el, sentence, setText } from "./dom.js";
import { draft, kept } from "./drafts.js";
import { Editor } from "./editor.js";
import { isImpossible } from "./faults.js";
import { watch } from "./link.js";
import { told } from "./messages.js";

/** Enough for nine stickers, and quick to send. */
const PHOTO_PX = 800;
/** The faces in an order that takes little turning, each with how to bring it before the lens. */
const SHOTS = [
  ["F", "Hold the cube as it will sit in the robot, and photograph its front."],
  ["R", "Turn the cube to the left, keeping its top up, and photograph the side that comes round."],
  ["B", "Turn it to the left again."],
  ["L", "Turn it to the left once more."],
  ["U", "Turn it to the left, back to the first side. Tip its top towards you, and photograph that."],
  ["D", "Tip it back, and then as far again, and photograph its bottom."],
];

/** @type {Painting} */
const BLANK = { stickers: SOLVED, palette: SCHEMES.western, marked: [] };
/** By face, in Base64. @type {(string | null)[]} */
const NO_PHOTOS = FACES.map(() => null);

/** @type {Record<string, string>} */
const EMOJI = { white: "⬜⚪◻🤍", red: "🟥🔴❤", green: "🟩🟢💚", yellow: "🟨🟡💛", orange: "🟧🟠🧡", blue: "🟦🔵💙" };

/** The painting is the user's work until they give it to the robot. */
const given = draft("given.1", BLANK);
// A phone may well drop the page while its camera is open.
const photos = draft("photos.1", { pictures: NO_PHOTOS });
/** What was in the text field when it was last read. */
const lastRead = draft("given-read.1", { text: "" });

/**
 * The colours that a text's centres name, such as W or white. Other symbols stand for the usual ones.
 * @param {string[] | null} centres
 */
function paletteNamed(centres) {
  const named = (centres ?? []).map((symbol) =>
    Object.keys(USUAL).find((name) => name.startsWith(symbol.toLowerCase()) || EMOJI[name].includes([...symbol][0])),
  );
  return new Set(named.filter(Boolean)).size === 6 ? named.map((name) => USUAL[name ?? ""]) : SCHEMES.western;
}

/**
 * 54 symbols as a painting, so that what is wrong with them can be seen and mended there.
 * @param {string} typed
 * @returns {Painting | null}
 */
function asTyped(typed) {
  const symbols = [...typed.replace(/\s/g, "")];
  const centres = FACES.map((_, side) => symbols[9 * side + 4]);
  const stickers = symbols.map((symbol) => FACES[centres.indexOf(symbol)] ?? "").join("");
  return symbols.length === 54 && stickers.length === 54
    ? { stickers, palette: paletteNamed(centres), marked: [] }
    : null;
}

/** @param {File} file */
async function shrunk(file) {
  const photo = await createImageBitmap(file).catch(() => {
    throw new Error("this file is no picture that the browser can open; take a photo");
  });
  const scale = Math.min(1, PHOTO_PX / Math.max(photo.width, photo.height));
  const canvas = el("canvas", { width: photo.width * scale, height: photo.height * scale });
  canvas.getContext("2d")?.drawImage(photo, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL("image/jpeg", 0.9).split(",")[1];
}

const nextShot = () => SHOTS.find(([face]) => !photos.now.pictures[FACES.indexOf(face)]) ?? SHOTS[0];
const askForPhoto = () => `Photo ${SHOTS.indexOf(nextShot()) + 1} of 6: ${nextShot()[1]}`;

/** The cube that the robot has been told of, and how to put it in. */
function createPicture() {
  const cube = new Cube3D({ id: "given-cube", name: "How to put the cube in", labelled: true });
  const how = el("p", { id: "given-how", className: "quiet" });
  watch((status) => {
    const stickers = (status?.cube.source === "told" && status.cube.lying) || null;
    const palette = status?.cube.colours ?? SCHEMES.western;
    cube.element.style.visibility = stickers ? "" : "hidden";
    if (!stickers) return setText(how, status?.cube.lying ? "The robot knows this cube from its own moves." : "");
    cube.draw(looksOf(stickers, palette));
    const [top, front] = ["U", "F"].map((side) => colourName(centreOn(stickers, side), palette));
    setText(how, `Put it in with ${top} on top and ${front} in front.`);
  });
  return box("given for-none", cube.element, how);
}

/** @param {() => void} close */
export function createGiving(close) {
  /** Whoever paints or types has given up on their photographs. @param {Painting} painting */
  function keep(painting) {
    given.set(painting);
    photos.set({ pictures: NO_PHOTOS });
  }

  /**
   * @param {Painting} painting
   * @param {string} [note]
   */
  function take(painting, note) {
    keep(painting);
    editor.show(painting, note);
  }

  /** @param {File} file */
  async function addPhoto(file) {
    const side = FACES.indexOf(nextShot()[0]);
    const pictures = photos.now.pictures.with(side, await shrunk(file));
    /** @type {PhotoReading} */
    const { faces, cube, colours, doubtful, refusal } = await post("read", { pictures });
    if (faces[side]?.why) return editor.say(`${sentence(faces[side].why)}. ${askForPhoto()}`, true);
    photos.set({ pictures: cube ? NO_PHOTOS : pictures });
    if (!cube || !colours) return editor.say(`Got it. ${askForPhoto()}`);
    const advice = refusal
      ? "The photos leave doubts: compare each face with your cube, and paint what is wrong."
      : "Read.";
    take({ stickers: cube, palette: colours, marked: doubtful }, advice);
  }

  /** Says whether the painting is now what was typed. */
  async function readText() {
    const typed = text.value;
    try {
      const { cube, centres } = await post("read", { text: typed });
      take({ stickers: cube, palette: paletteNamed(centres), marked: [] }, "Read.");
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const painting = isImpossible(error) && asTyped(typed);
      if (!painting) return (editor.say(`Check what you typed: ${error.message}`, true), false);
      take(painting);
      await editor.checked();
    }
    lastRead.set({ text: typed });
    return true;
  }

  /** Tells the robot of the cube, unless some of it is missing or wrong. */
  async function use() {
    const isUnread = text.value.trim() && text.value !== lastRead.now.text;
    if (isUnread && !(await readText())) return;
    const taken = photos.now.pictures.filter(Boolean).length;
    if (taken) return editor.say(`Only ${taken} of 6 faces are photographed. ${askForPhoto()}`, true);
    const painting = await editor.checked();
    if (!painting) return;
    const { stickers, palette } = painting;
    const colours = FACES.map((side) => palette[FACES.indexOf(centreOn(stickers, side))]);
    await post("cube", { cube: stickers, colours });
    close();
  }

  const text = kept(
    el("input", {
      id: "given-text",
      type: "text",
      ariaLabel: "The cube's 54 stickers",
      placeholder: "Or type all 54",
      autocapitalize: "off",
      autocomplete: "off",
      spellcheck: false,
    }),
  );
  const read = button("Read", readText, { id: "given-read", className: "snug" });
  text.addEventListener("keydown", (event) => event.key === "Enter" && read.click());
  const photo = el("input", { id: "given-photo", className: "unseen", type: "file", accept: "image/*" });
  photo.setAttribute("capture", "environment");
  photo.addEventListener(
    "change",
    told(async () => {
      const files = [...(photo.files ?? [])];
      photo.value = "";
      for (const file of files) await addPhoto(file);
    }),
  );
  const opening = () => `Paint your cube, or photograph it. ${askForPhoto()}`;

  const editor = new Editor({
    id: "giving",
    onChange: keep,
    close,
    restart: () => (keep(BLANK), take(BLANK, opening())),
    main: button("Use this cube", use, { id: "use-given", className: "primary" }),
    more: box("bar", el("label", { className: "button snug" }, "Photo", photo), text, read),
  });
  editor.show(given.now, opening());
  return { element: editor.element, picture: createPicture() };
}
