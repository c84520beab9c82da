// The tree as an indented list, for a screen too small for the canvas. It scrolls with the page.

import { appearanceOf, countOf } from "./appearance.js";
import { element, fill } from "./panels.js";

const MARKS = { SUCCESS: "✓", FAILURE: "✕", RUNNING: "‖" };
const MAX_INDENT = 12;

export class Outline {
  #list;
  #tree;
  #details;

  /** `details` is shown below the selected row. */
  constructor(list, tree, details) {
    [this.#list, this.#tree, this.#details] = [list, tree, details];
    list.addEventListener("click", ({ target }) => {
      const uid = Number(target.closest("button")?.value);
      if (!uid) return;
      if (target.closest(".knob")) tree.fold(uid);
      else if (tree.selected?.uid === uid) tree.deselect();
      else tree.select(uid);
    });
  }

  write(run) {
    const { layout, selected } = this.#tree;
    const rows = (layout?.visible ?? []).map((node) => row(node, appearanceOf(node, run), node === selected));
    const split = layout?.visible.indexOf(selected) + 1 || rows.length;
    const [above, below] = [this.#list.firstElementChild, this.#list.lastElementChild];
    fill(above, ...rows.slice(0, split));
    fill(below, ...rows.slice(split));
    if (this.#details.parentNode !== this.#list) above.after(this.#details);
    this.#details.hidden = !selected || selected.hidden;
  }

  /** Scrolls to the selected row and its details. */
  reveal() {
    this.#details.scrollIntoView({ block: "nearest" });
    this.#list.querySelector(".selected")?.scrollIntoView({ block: "nearest" });
  }
}

function row(node, { tone, result, active, cause, failures }, selected) {
  const mark = active && result === "RUNNING" ? "▶" : (MARKS[result] ?? "·");
  const button = (className, ...children) => Object.assign(element("button", className, ...children), { value: node.uid });
  const made = element("div", ["branch", tone, active && "active", cause && "cause", !result && "untouched", selected && "selected"].filter(Boolean).join(" "),
    button("name", element("span", "mark", mark), element("span", "", node.name), failures > 0 && element("span", "badge FAILURE", countOf(failures))),
    node.children.length > 0 && button("knob", node.folded ? `+${node.below}` : "−"));
  made.style.setProperty("--depth", Math.min(node.depth, MAX_INDENT));
  return made;
}
