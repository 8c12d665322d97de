// Sticker colours: the usual schemes, their names, and how far apart two of them are.

export const FACES = [..."URFDLB"];
export const SOLVED = FACES.map((face) => face.repeat(9)).join("");
export const UNSEEN = ".".repeat(54);

/** @type {Record<ColourName, Rgb>} */
export const USUAL = {
  white: [244, 244, 240],
  red: [216, 36, 47],
  green: [19, 163, 90],
  yellow: [255, 213, 0],
  orange: [255, 128, 20],
  blue: [22, 98, 220],
};
export const COLOUR_NAMES = /** @type {ColourName[]} */ (Object.keys(USUAL));
const { white, red, green, yellow, orange, blue } = USUAL;

export const SCHEMES = {
  western: [white, red, green, yellow, orange, blue],
  japanese: [white, red, green, blue, orange, yellow],
};

/** The hue, in degrees, at which each colour is usually seen. */
const HUES = { red: 355, orange: 25, yellow: 60, green: 135, blue: 220 };
/** A colour whose weakest channel has this share of its strongest is as much white as coloured. */
const PALE = 0.62;
/** Below this lightness, of 100, a sticker needs white ink. */
const DARK = 52;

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
 * How unlike the colour of this name `rgb` is. It goes by hue, which holds in dim light too.
 * @param {Rgb} rgb
 * @param {ColourName} name
 */
function unlikeness([r, g, b], name) {
  const paleness = Math.min(r, g, b) / Math.max(r, g, b, 1);
  if (name === "white") return 300 * Math.max(0, PALE - paleness);
  const hue = (Math.atan2(Math.sqrt(3) * (g - b), 2 * r - g - b) * 180) / Math.PI;
  return Math.abs(((hue - HUES[name] + 900) % 360) - 180) + (paleness > PALE ? 180 : 0);
}

/**
 * @param {Rgb[]} colours
 * @param {ColourName[]} free The names that are left.
 * @returns {{ names: ColourName[], cost: number }}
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
const named = /** @type {Map<string, ColourName[]>} */ (new Map());
const MOST_NAMED = 50;

/**
 * The names of a palette's six colours. They are found together, so no two have the same.
 * @param {Palette} palette
 */
export function namesOf(palette) {
  const names = named.get(String(palette)) ?? bestNames(palette, COLOUR_NAMES).names;
  if (named.size >= MOST_NAMED) named.clear();
  named.set(String(palette), names);
  return names;
}

/** The name of a sticker's colour. One that is of no palette gets its likeliest. @param {Look} look */
export const nameOfLook = ({ rgb, name }) => name ?? (rgb ? bestNames([rgb], COLOUR_NAMES).names[0] : null);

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

/** @param {Rgb} rgb */
export const isDark = (rgb) => lab(rgb)[0] < DARK;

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
 * @param {number[]} marked
 * @returns {Look[]}
 */
export function looksOf(stickers, palette, marked = []) {
  const names = namesOf(palette);
  return [...stickers].map((letter, at) => {
    const colour = FACES.indexOf(letter);
    return { rgb: palette[colour] ?? null, name: names[colour], marked: marked.includes(at) };
  });
}

/**
 * The letter of the centre on one side.
 * @param {string} stickers
 * @param {string} side
 */
export const centreOn = (stickers, side) => stickers[9 * FACES.indexOf(side) + 4];
