// The geometry of a face's four corners in a picture.

/**
 * The corners in order round their middle. The daemon takes them in any order.
 * @param {Point[]} corners
 */
function inOrder(corners) {
  const [x, y] = [0, 1].map((axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / 4);
  return [...corners].sort((a, b) => Math.atan2(a[1] - y, a[0] - x) - Math.atan2(b[1] - y, b[0] - x));
}

/**
 * Whether they can be the corners of a face: none lies within the other three.
 * @param {Point[]} corners
 */
export function isConvex(corners) {
  const round = inOrder(corners);
  return round.every(([x, y], at) => {
    const [next, after] = [round[(at + 1) % 4], round[(at + 2) % 4]];
    return (next[0] - x) * (after[1] - next[1]) - (next[1] - y) * (after[0] - next[0]) > 1;
  });
}

/**
 * The eight lines of a 3×3 grid, as an SVG path.
 * @param {Point[]} corners
 */
export function gridPath(corners) {
  const round = inOrder(corners);
  /** @type {(from: number, to: number, share: number) => number[]} */
  const along = (from, to, share) => round[from].map((value, axis) => value + share * (round[to][axis] - value));
  const lines = [0, 1 / 3, 2 / 3, 1].map(
    (share) => `M${along(0, 1, share)}L${along(3, 2, share)}M${along(0, 3, share)}L${along(1, 2, share)}`,
  );
  return lines.join("");
}

/**
 * Where corners start when no face is found.
 * @param {Point} size
 * @returns {Point[]}
 */
export function aroundTheMiddle([width, height]) {
  const [left, right, top, bottom] = [width / 2 - height / 4, width / 2 + height / 4, height / 4, (3 * height) / 4];
  return [
    [left, top],
    [right, top],
    [right, bottom],
    [left, bottom],
  ];
}
