// Painting a cube for the tutor. The painting stays until it is used, or the user starts again.

import { button, showScreen } from "./controls.js";
import { draft } from "./drafts.js";
import { Editor } from "./editor.js";
import { lesson } from "./lesson.js";

const kept = draft("painting.1", { painting: /** @type {Painting | null} */ (null), isOpen: false });

/** @returns {Painting} */
const tutorsCube = () => ({ stickers: lesson().stickers, palette: lesson().palette, marked: [] });

/**
 * @param {(painting: Painting) => Promise<unknown>} use
 * @param {() => void} leave
 */
export function createPainter(use, leave) {
  function close() {
    kept.set({ isOpen: false });
    leave();
  }
  async function finish() {
    const painting = await editor.checked();
    if (!painting) return;
    await use(painting);
    kept.set({ painting: null });
    close();
  }
  const editor = new Editor({
    id: "painter",
    onChange: (painting) => kept.set({ painting }),
    close,
    restart: () => (kept.set({ painting: null }), editor.show(tutorsCube())),
    main: button("Use this cube", finish, { id: "use-painted", className: "primary" }),
  });
  /**
   * @param {Painting | null} [painting] What to begin with, in place of the user's own or the tutor's cube.
   * @param {string} [note]
   */
  function open(painting = kept.now.painting, note) {
    kept.set({ painting, isOpen: true });
    editor.show(painting ?? tutorsCube(), note);
    showScreen(editor.element);
  }
  return { element: editor.element, open, wasOpen: () => kept.now.isOpen };
}
