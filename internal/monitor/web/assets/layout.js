// Lays a tree out from left to right, one row for each leaf, so that long names cost no more than short ones.

import { elide } from "./canvas.js";

export const NODE_HEIGHT = 26;
export const ICON_WIDTH = 26;
export const KNOB_WIDTH = 20;
const ROW = 32;
const COLUMN_GAP = 26;
const MAX_LABEL = 200;
// A tree with more rows than this opens with its lower levels folded.
const COMFORTABLE_ROWS = 32;

export class Layout {
  /** The nodes that are not folded away, parents first. */
  visible = [];
  width = 0;
  height = 0;

  /** `measurer` is a context with the labels' font. */
  constructor(outline, measurer) {
    this.nodes = outline.map((about) => ({ ...about, children: [], folded: false, below: 0 }));
    for (const node of this.nodes) {
      node.parent = this.node(node.parent);
      node.parent?.children.push(node);
      node.depth = (node.parent?.depth ?? -1) + 1;
    }
    for (const node of this.nodes.toReversed()) {
      if (node.parent) node.parent.below += node.below + 1;
      node.label = elide(measurer, node.name, MAX_LABEL);
      node.width = ICON_WIDTH + measurer.measureText(node.label).width + (node.children.length > 0 ? KNOB_WIDTH : 11);
    }
    this.#foldToFit();
  }

  node(uid) {
    return this.nodes[uid - 1];
  }

  at(x, y) {
    return this.visible.find((node) => x >= node.x && x <= node.x + node.width && Math.abs(y - node.y) <= NODE_HEIGHT / 2);
  }

  toggle(node) {
    node.folded = !node.folded && node.children.length > 0;
    this.#place();
  }

  /** Unfolds the way to a node. The branches beside it that were out of sight come folded. */
  reveal(node) {
    for (let step = node; step.hidden; step = step.parent) {
      for (const sibling of step.parent.children) sibling.folded = sibling.children.length > 0;
    }
    for (let above = node.parent; above; above = above.parent) above.folded = false;
    this.#place();
  }

  expandAll() {
    this.#foldAt(Infinity);
  }

  #foldToFit() {
    this.expandAll();
    const deepest = this.nodes.reduce((depth, node) => Math.max(depth, node.depth), 0);
    for (let depth = deepest - 1; depth > 0 && this.height > COMFORTABLE_ROWS * ROW; depth--) this.#foldAt(depth);
  }

  #foldAt(depth) {
    for (const node of this.nodes) node.folded = node.depth === depth && node.children.length > 0;
    this.#place();
  }

  #place() {
    this.visible = [];
    this.width = this.height = 0;
    for (const node of this.nodes) {
      const { parent } = node;
      node.hidden = Boolean(parent?.folded || parent?.hidden);
      if (node.hidden) continue;
      this.visible.push(node);
      node.x = parent ? parent.x + parent.width + COLUMN_GAP : 0;
      this.width = Math.max(this.width, node.x + node.width + (node.folded ? 3 : 1) * COLUMN_GAP);
      if (node.folded || node.children.length === 0) {
        node.y = this.height + ROW / 2;
        this.height += ROW;
      }
    }
    for (const node of this.visible.toReversed()) {
      if (!node.folded && node.children.length > 0) node.y = (node.children[0].y + node.children.at(-1).y) / 2;
    }
  }
}
