// The visitors' link, as a QR code.

import { action, agrees, review } from "./actions.js";
import { get, post } from "./api.js";
import { box, el, setText, svg } from "./dom.js";
import { clearButton } from "./leaderboard.js";

/** The blank squares that the standard asks for around a code. */
const MARGIN = 4;
const OLD_ONE = "the present link stops working, also for those who have it open.";

/** @type {Invitation} */
let invitation = { url: null, qr: [], networked: true };
const code = el("a", { id: "qr", ariaLabel: "The visitors' link", target: "_blank" });
const caption = el("p", { id: "qr-caption" });
export const invite = el("div", { className: "invite for-owner", hidden: true }, code, caption);

/** @param {string[]} rows */
function qr(rows) {
  const squares = rows.flatMap((row, y) => [...row].map((mark, x) => (mark === "#" ? `M${x} ${y}h1v1h-1z` : "")));
  const size = rows.length + 2 * MARGIN;
  const frame = { viewBox: `${-MARGIN} ${-MARGIN} ${size} ${size}`, "shape-rendering": "crispEdges" };
  return svg("svg", frame, svg("path", { d: squares.join("") }));
}

/** @param {Invitation} now */
function draw(now) {
  invitation = now;
  invite.hidden = !now.url;
  code.href = now.url ?? "";
  code.replaceChildren(qr(now.qr));
  setText(caption, now.networked ? "Scan to watch and play" : "Opens only on this computer");
  setText(make, now.url ? "New QR code" : "Make QR code");
  review();
}

export const loadInvitation = async () => draw(await get("visitors"));

/** @param {boolean} open */
async function welcome(open) {
  if (invitation.url && !(await agrees(OLD_ONE, open ? "Make a new one" : "Revoke"))) return;
  draw(await post("visitors", { open }));
}

const title = "Visitors can watch, solve, scramble and stop, and nothing else";
const make = action("Make QR code", () => welcome(true), { id: "invite", className: "primary", title });
const revoke = action(
  "Revoke",
  () => welcome(false),
  { id: "revoke" },
  () => invitation.url,
);
export const visitorsPanel = box("bar for-owner", clearButton, revoke, make);
