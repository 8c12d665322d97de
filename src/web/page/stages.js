// A bar of stages. Its size is the same whatever they are; where it is narrow, only the one in hand is named.

import { el } from "./dom.js";

/** @param {string} id */
export function stageBar(id) {
  const element = el("ol", { id, className: "stages" });
  let drawn = "";
  return {
    element,
    /**
     * @param {string[]} names
     * @param {number} at The stage in hand; those before it are done.
     * @param {"current" | "stopped" | "failed"} how
     */
    draw(names, at, how = "current") {
      if (drawn === `${names} ${at} ${how}`) return;
      drawn = `${names} ${at} ${how}`;
      const items = names.map((name, index) => {
        const className = index < at ? "done" : index === at ? how : "";
        return el("li", { className, title: `${name}: ${className || "to come"}` }, el("span", {}, name));
      });
      element.classList.toggle("many", names.length > 4);
      element.replaceChildren(...items);
    },
  };
}
