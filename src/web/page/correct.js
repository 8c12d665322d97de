// Putting a refused scan right. The edits stay until the robot has turned the cube, or the user starts again.

import { command } from "./controls.js";
import { draft } from "./drafts.js";
import { Editor } from "./editor.js";
import { refusedScan, whyEnded } from "./faults.js";
import { link, watch } from "./link.js";
import { unlessStopped } from "./stop.js";

/** As many as the robot lets a person overrule. */
const MOST_CHANGES = 9;
const HOW = "Compare each face with its photograph, and paint what is wrong. Stickers in doubt are marked.";

/** The edits, and the run that was last asked to go by them. */
const edits = draft("correction.1", { painting: /** @type {Painting | null} */ (null), sentAs: 0 });

const latest = () => link.status?.last_run ?? null;

/** Why edits that the user has made are still wanted. @param {Painting} painting */
function whyKept({ stickers, scan }) {
  const run = latest();
  if (!run || run.id === scan?.id) return HOW;
  if (run.id !== edits.now.sentAs)
    return "Your edits are kept, but are of an earlier scan. Start again takes the latest.";
  if (!refusedScan(run)) return `Your edits are kept. The new scan did not end: ${whyEnded(run)}.`;
  const changed = [...stickers].filter((letter, at) => letter !== scan?.cube[at]).length;
  return `Your edits are kept, but not taken. At most ${MOST_CHANGES} stickers may differ from what the robot sees, and you changed ${changed}.`;
}

watch((status) => {
  const [run, scan] = [status?.last_run, edits.now.painting?.scan];
  if (run && scan && run.id !== scan.id && (run.steps_done > 0 || !run.error)) edits.set({ painting: null });
});

/**
 * @param {(cube: string) => Promise<number>} solve Starts the run, and gives its id.
 * @param {() => void} close
 */
export function createCorrection(solve, close) {
  async function send() {
    const check = unlessStopped();
    const painting = await editor.checked();
    if (!painting) return;
    check();
    edits.set({ painting, sentAs: await solve(painting.stickers) });
    close();
  }
  function restart() {
    const scan = editor.painting?.scan;
    const fresh = refusedScan(latest()) ?? (editor.painting && scan && { ...editor.painting, stickers: scan.cube });
    edits.set({ painting: null });
    if (fresh) editor.show(fresh, HOW);
  }
  const editor = new Editor({
    id: "correction",
    onChange: (painting) => edits.set({ painting }),
    close,
    restart,
    main: command("Solve it", send, { id: "solve-corrected", className: "primary" }),
  });
  return {
    element: editor.element,
    isWanted: () => Boolean(link.status && !link.status.run && (edits.now.painting ?? refusedScan(latest()))),
    prepare() {
      const { painting } = edits.now;
      if (painting) editor.show(painting, whyKept(painting));
      else restart();
    },
  };
}
