// Views describe elements, and this makes the document agree with them. Text only ever goes in as text.

const SVG = "http://www.w3.org/2000/svg";
/** A person changes these by typing and ticking, so they are compared with the element itself. */
const LIVE = ["value", "checked"];

/** The sketch that each element was last drawn from. @type {WeakMap<Node, Sketch>} */
const drawnFrom = new WeakMap();

/**
 * What is left out becomes an empty text, so that its neighbours keep their places.
 * @param {Content} content
 * @returns {Sketch["children"]}
 */
const flattened = (content) => (Array.isArray(content) ? content.flatMap(flattened) : [content || ""]);

/**
 * Describes an element. Properties are its attributes, its `on…` handlers and its `style` as an object. An `id` or a
 * `key` keeps it the same element wherever it moves, and `afterDraw` is given the element.
 * @param {string} tag
 * @param {Record<string, any>} properties
 * @param {Content[]} children
 * @returns {Sketch}
 */
export const h = (tag, properties = {}, ...children) => ({ tag, properties, children: flattened(children) });

/** @type {(className: string, ...children: Content[]) => Sketch} */
export const box = (className, ...children) => h("div", { class: className }, ...children);

/** @type {(className: string, ...children: Content[]) => Sketch} */
export const paragraph = (className, ...children) => h("p", { class: className }, ...children);

/** @param {unknown[]} names Those that are no text are left out. */
export const classes = (...names) => names.filter((name) => name && typeof name === "string").join(" ");

/** @param {Sketch | undefined} sketch */
const keyOf = (sketch) => sketch?.properties.key ?? sketch?.properties.id;

/**
 * @param {any} element
 * @param {string} name
 * @param {any} value
 * @param {any} before
 */
function setProperty(element, name, value, before) {
  if (name === "key" || name === "afterDraw" || LIVE.includes(name)) return;
  if (name.startsWith("on")) element[name] = value ?? null;
  else if (name === "style") {
    for (const key of Object.keys({ ...before, ...value })) element.style.setProperty(key, value?.[key] ?? "");
  } else if (value === undefined || value === null || (value === false && !name.startsWith("aria-"))) {
    element.removeAttribute(name);
  } else element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : String(value));
}

/**
 * @param {any} element
 * @param {Sketch} sketch
 */
function update(element, sketch) {
  const before = drawnFrom.get(element);
  if (before === sketch) return;
  const { properties } = sketch;
  for (const name of Object.keys({ ...before?.properties, ...properties })) {
    if (properties[name] !== before?.properties[name])
      setProperty(element, name, properties[name], before?.properties[name]);
  }
  drawnFrom.set(element, sketch);
  patch(element, sketch.children);
  for (const name of LIVE) {
    if (name in properties && String(element[name]) !== String(properties[name])) element[name] = properties[name];
  }
  if (properties.afterDraw) queueMicrotask(() => properties.afterDraw(element, !before));
}

/**
 * Makes the children of `parent` what `content` describes, and keeps every element that it can.
 * @param {Element} parent
 * @param {Content} content
 */
export function patch(parent, content) {
  const present = [...parent.childNodes];
  const keyed = new Map(present.map((node) => [keyOf(drawnFrom.get(node)), node]));
  const nodes = flattened(content).map((wanted, at) => {
    if (wanted instanceof Node) return wanted;
    const key = typeof wanted === "string" ? undefined : keyOf(wanted);
    const old = key === undefined ? present[at] : keyed.get(key);
    if (typeof wanted === "string") {
      if (!(old instanceof Text)) return new Text(wanted);
      if (old.data !== wanted) old.data = wanted;
      return old;
    }
    const before = old && drawnFrom.get(old);
    const isSvg = wanted.tag === "svg" || parent.namespaceURI === SVG;
    const create = () => (isSvg ? document.createElementNS(SVG, wanted.tag) : document.createElement(wanted.tag));
    const element = old && before?.tag === wanted.tag && keyOf(before) === key ? old : create();
    update(element, wanted);
    return element;
  });
  const kept = new Set(nodes);
  present.filter((node) => !kept.has(node) && node.parentNode === parent).forEach((node) => node.remove());
  nodes.forEach(
    (node, at) => parent.childNodes[at] === node || parent.insertBefore(node, parent.childNodes[at] ?? null),
  );
}
