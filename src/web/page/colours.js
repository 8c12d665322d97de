// Sticker colours: the usual schemes, their names, and how far apart two of them are.

export const FACES = [..."URFDLB"];
export const SOLVED = FACES.map((face) => face.repeat(9)).join("");
export const UNSEEN = ".".repeat(54);

/** @type {Record<string, Rgb>} */
export const USUAL = {
  white: [244, 244, 240],
  red: [216, 36, 47],
  green: [19, 163, 90],
  yellow: [255, 213, 0],
  orange: [255, 128, 20],
  blue: [22, 98, 220],
};
const { white, red, green, yellow, orange, blue } = USUAL;

/** @type {Record<string, Palette>} */
export const SCHEMES = {
  western: [white, red, green, yellow, orange, blue],
  japanese: [white, red, green, blue, orange, yellow],
};

/** @param {Rgb} rgb */
export const hex = (rgb) => `#${rgb.map((value) => value.toString(16).padStart(2, "0")).join("")}`.toUpperCase();

/**
 * @param {string | Rgb} colour
 * @returns {Rgb}
 */
export function toRgb(colour) {
  if (typeof colour !== "string") return colour;
  const value = parseInt(colour.replace("#", ""), 16);
  return [value >> 16, (value >> 8) & 255, value & 255];
}

/** The hue, in degrees, at which each colour is usually seen. @type {Record<string, number>} */
const HUES = { red: 355, orange: 25, yellow: 60, green: 135, blue: 220 };
/** A colour whose weakest channel has this share of its strongest is as much white as coloured. */
const PALE = 0.62;

/**
 * How unlike the colour of this name `rgb` is. It goes by hue, which holds in dim light too.
 * @param {Rgb} rgb
 * @param {string} name
 */
function unlikeness([r, g, b], name) {
  const paleness = Math.min(r, g, b) / Math.max(r, g, b, 1);
  if (name === "white") return 300 * Math.max(0, PALE - paleness);
  const hue = (Math.atan2(Math.sqrt(3) * (g - b), 2 * r - g - b) * 180) / Math.PI;
  return Math.abs(((hue - HUES[name] + 900) % 360) - 180) + (paleness > PALE ? 180 : 0);
}

/**
 * The likeliest name of one colour by itself. A palette's six are better named together.
 * @param {Rgb} rgb
 */
const nameOf = (rgb) => bestNames([rgb], Object.keys(USUAL)).names[0];

/**
 * @param {Rgb[]} colours
 * @param {string[]} free The names that are left.
 * @returns {{ names: string[], cost: number }}
 */
function bestNames([first, ...rest], free) {
  if (!first) return { names: [], cost: 0 };
  const choices = free.map((name) => {
    const others = bestNames(
      rest,
      free.filter((other) => other !== name),
    );
    return { names: [name, ...others.names], cost: unlikeness(first, name) ** 2 + others.cost };
  });
  return choices.reduce((best, choice) => (choice.cost < best.cost ? choice : best));
}

/** A status comes twenty times a second, nearly always with a palette that has been named before. */
const named = /** @type {Map<string, string[]>} */ (new Map());
const MOST_NAMED = 50;

/**
 * The names of a palette's six colours. They are found together, so no two have the same.
 * @param {Palette} palette
 */
export function namesOf(palette) {
  const names = named.get(String(palette)) ?? bestNames(palette, Object.keys(USUAL)).names;
  if (named.size >= MOST_NAMED) named.clear();
  named.set(String(palette), names);
  return names;
}

/** @param {Rgb} rgb */
function lab(rgb) {
  const [r, g, b] = rgb.map((value) => (value > 10 ? ((value / 255 + 0.055) / 1.055) ** 2.4 : value / 3294.6));
  const [x, y, z] = [
    0.4339 * r + 0.3762 * g + 0.1899 * b,
    0.2126 * r + 0.7152 * g + 0.0722 * b,
    0.0177 * r + 0.1095 * g + 0.8728 * b,
  ].map((value) => (value > 0.008856 ? Math.cbrt(value) : 7.787 * value + 16 / 116));
  return [116 * y - 16, 500 * (x - y), 200 * (y - z)];
}

/**
 * The CIE 1976 colour difference.
 * @param {Rgb} one
 * @param {Rgb} other
 */
export function difference(one, other) {
  const far = lab(other);
  return Math.hypot(...lab(one).map((value, axis) => value - far[axis]));
}

/**
 * How 54 letters look. Any other character is grey.
 * @param {string} stickers
 * @param {Palette} palette
 * @param {(sticker: number) => boolean} marked
 * @returns {Look[]}
 */
export function looksOf(stickers, palette, marked = () => false) {
  const names = namesOf(palette);
  return [...stickers].map((letter, at) => {
    const colour = FACES.indexOf(letter);
    return { rgb: palette[colour] ?? null, name: names[colour], marked: marked(at) };
  });
}

/**
 * The name of the colour that a letter has.
 * @param {string} letter
 * @param {Palette} palette
 */
export const colourName = (letter, palette) => namesOf(palette)[FACES.indexOf(letter)];

/** The name of the colour that a sticker has, if it has one. @param {Look} look */
export const nameOfLook = ({ rgb, name }) => name ?? (rgb ? nameOf(rgb) : "");

/**
 * The letter of the centre on one side.
 * @param {string} stickers
 * @param {string} side
 */
export const centreOn = (stickers, side) => stickers[9 * FACES.indexOf(side) + 4];

/** @type {WeakMap<HTMLElement, Look>} */
const painted = new WeakMap();
/** @type {WeakMap<Rgb, { css: string, isDark: boolean }>} */
const inks = new WeakMap();

/** @param {Rgb | null} rgb */
function inkFor(rgb) {
  if (!rgb) return { css: "", isDark: false };
  const ink = inks.get(rgb) ?? { css: hex(rgb), isDark: lab(rgb)[0] < 52 };
  inks.set(rgb, ink);
  return ink;
}

/**
 * Colours an element as a sticker. The letter shows when the page's "Letters" box is ticked.
 * @param {HTMLElement} element
 * @param {Look} look
 */
export function paint(element, look) {
  const was = painted.get(element);
  painted.set(element, look);
  if (was?.marked !== look.marked) element.classList.toggle("marked", Boolean(look.marked));
  // A status comes twenty times a second, and most change no sticker.
  const { css, isDark } = inkFor(look.rgb);
  if (was && inkFor(was.rgb).css === css && was.name === look.name) return;
  element.style.backgroundColor = css;
  element.dataset.letter = nameOfLook(look).charAt(0).toUpperCase();
  element.classList.toggle("dark", isDark);
}
