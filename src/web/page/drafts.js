// Keeps what the user has made in the browser, so that it outlasts a reload.

/** Changes that come in a burst, as in a drag, are written once. */
const WRITE_MS = 250;

/** @type {Map<string, object>} */
const unwritten = new Map();

function write() {
  for (const [key, value] of unwritten) {
    try {
      localStorage.setItem(key, JSON.stringify(value));
    } catch {
      // With storage full or forbidden, a draft lasts as long as the page.
    }
  }
  unwritten.clear();
}
addEventListener("pagehide", write);
document.addEventListener("visibilitychange", write);

/** @param {string} key */
function read(key) {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "{}");
  } catch {
    return {};
  }
}

/**
 * @template {object} T
 * @param {string} name It ends in a number, which changes when the draft's form does.
 * @param {T} initial
 * @returns {{ now: Readonly<T>, set(changes: Partial<T>): void }}
 */
export function draft(name, initial) {
  const key = `cubebot.${name}`;
  return {
    now: { ...initial, ...read(key) },
    set(changes) {
      if (!unwritten.size) setTimeout(write, WRITE_MS);
      unwritten.set(key, (this.now = { ...this.now, ...changes }));
    },
  };
}

/**
 * Makes a field keep its value. A list must have its options by then.
 * @template {HTMLInputElement | HTMLSelectElement} Field
 * @param {Field} field
 */
export function kept(field) {
  const stored = draft(`${field.id}.1`, { value: field.value });
  const initial = field.value;
  field.value = stored.now.value;
  if (field.value !== stored.now.value) field.value = initial;
  field.addEventListener("input", () => stored.set({ value: field.value }));
  return field;
}
