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

/**
 * A name by hue, which holds in dim light too.
 * @param {Rgb} rgb
 */
export function nameOf([r, g, b]) {
  if (Math.min(r, g, b) > 0.62 * Math.max(r, g, b)) return "white";
  const hue = ((Math.atan2(Math.sqrt(3) * (g - b), 2 * r - g - b) * 180) / Math.PI + 360) % 360;
  if (hue < 10 || hue >= 290) return "red";
  if (hue < 42) return "orange";
  if (hue < 85) return "yellow";
  return hue < 180 ? "green" : "blue";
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
  return [...stickers].map((letter, at) => ({ rgb: palette[FACES.indexOf(letter)] ?? null, marked: marked(at) }));
}

/**
 * The name of the colour that a letter has.
 * @param {string} letter
 * @param {Palette} palette
 */
export const colourName = (letter, palette) => nameOf(palette[FACES.indexOf(letter)]);

/**
 * The letter of the centre on one side.
 * @param {string} stickers
 * @param {string} side
 */
export const centreOn = (stickers, side) => stickers[9 * FACES.indexOf(side) + 4];

/** @type {WeakMap<HTMLElement, Look>} */
const painted = new WeakMap();
/** @type {WeakMap<Rgb, { css: string, letter: string, isDark: boolean }>} */
const inks = new WeakMap();

/** @param {Rgb | null} rgb */
function inkFor(rgb) {
  if (!rgb) return { css: "", letter: "", isDark: false };
  const ink = inks.get(rgb) ?? { css: hex(rgb), letter: nameOf(rgb)[0].toUpperCase(), isDark: lab(rgb)[0] < 52 };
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
  const { css, letter, isDark } = inkFor(look.rgb);
  if (was && inkFor(was.rgb).css === css) return;
  element.style.backgroundColor = css;
  element.dataset.letter = letter;
  element.classList.toggle("dark", isDark);
}
