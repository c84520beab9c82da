// The tree's canvas: pan, zoom, fold and select, by pointer or keyboard.

import { clamp, prepare } from "./canvas.js";
import { KNOB_WIDTH, Layout } from "./layout.js";
import { labelFont, paintTree } from "./paint.js";

const [MIN_SCALE, MAX_SCALE, MAX_FITTED_SCALE] = [0.01, 3, 1.25];
const MARGIN = 22;
const BAR_HEIGHT = 44; // of the tools above the tree, and the legend below
const DRAG_THRESHOLD = 4;

export class TreeView {
  selected = null;
  layout = null;

  #canvas;
  #changed;
  #nodes = [];
  #suggested = null; // the selection, if the user did not make it
  #camera = { x: 0, y: 0, scale: 1 };
  #fitted = true; // until the user moves the camera
  #pointers = new Map();
  #travel = 0;

  constructor(canvas, changed) {
    this.#canvas = canvas;
    this.#changed = changed;
    const on = (type, handle) => canvas.addEventListener(type, (event) => {
      if (this.layout) handle(event);
    }, { passive: false });
    on("pointerdown", (event) => this.#press(event));
    on("pointermove", (event) => this.#move(event));
    on("pointerup", (event) => this.#release(event));
    on("pointercancel", (event) => this.#pointers.delete(event.pointerId));
    on("keydown", (event) => this.#key(event));
    on("wheel", (event) => {
      event.preventDefault();
      this.#zoom(Math.exp(-clamp(event.deltaY, -120, 120) * (event.ctrlKey ? 0.01 : 0.002)), event.offsetX, event.offsetY);
    });
  }

  /** Shows a tree. One that is shown already keeps its folds, selection and camera. */
  show(nodes, theme) {
    if (nodes === this.#nodes || JSON.stringify(nodes) === JSON.stringify(this.#nodes)) return;
    const g = this.#canvas.getContext("2d");
    g.font = labelFont(theme);
    this.#nodes = nodes;
    this.layout = nodes.length > 0 ? new Layout(nodes, g) : null;
    this.selected = null;
    this.fit();
  }

  fit() {
    this.#fitted = true;
    this.#changed();
  }

  expandAll() {
    this.layout?.expandAll();
    this.fit();
  }

  /** Selects a node, and brings it into view. */
  select(uid) {
    const node = this.layout?.node(uid);
    if (!node) return;
    [this.selected, this.#suggested] = [node, null];
    this.layout.reveal(node);
    this.#refit();
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    const { x, y, scale } = this.#camera;
    const [left, right, middle] = [x + node.x * scale, x + (node.x + node.width) * scale, y + node.y * scale];
    if (width > 0 && (scale < 0.5 || left < 0 || right > width || middle < BAR_HEIGHT || middle > height - BAR_HEIGHT)) {
      const legible = Math.max(scale, 0.9);
      this.#aim({ x: width / 2 - (node.x + node.width / 2) * legible, y: height / 2 - node.y * legible, scale: legible });
    }
    this.#changed();
  }

  /** Selects a node, unless the user has selected another. Then it is only unfolded. */
  suggest(uid) {
    if (this.selected && this.selected !== this.#suggested) {
      this.layout.reveal(this.layout.node(uid));
      return;
    }
    this.select(uid);
    this.#suggested = this.selected;
  }

  deselect() {
    this.selected = null;
    this.#changed();
  }

  fold(uid) {
    this.layout.toggle(this.layout.node(uid));
    this.#changed();
  }

  /** Selects a node whose name or type has the text: the best (0), or the next (+1) or previous (-1). */
  find(text, direction) {
    const found = this.#search(text) ?? [];
    const at = found.indexOf(this.selected);
    this.select(found.at(direction === 0 || at < 0 ? 0 : (at + direction) % found.length)?.uid);
  }

  /** Returns the `count` of matches and the `position` of the selection among them, from 1; or nothing, for no text. */
  matches(text) {
    const found = this.#search(text);
    return found && { count: found.length, position: found.indexOf(this.selected) + 1 };
  }

  #search(text) {
    const wanted = text.trim().toLowerCase();
    if (!wanted) return undefined;
    const [exact, exactType, partial] = [[], [], []];
    for (const node of this.layout?.nodes ?? []) {
      const [name, type] = [node.name.trim().toLowerCase(), node.type.toLowerCase()];
      if (name === wanted) exact.push(node);
      else if (type === wanted) exactType.push(node);
      else if (name.includes(wanted) || type.includes(wanted)) partial.push(node);
    }
    return [...exact, ...exactType, ...partial];
  }

  draw(run, theme) {
    const { g, height } = prepare(this.#canvas);
    if (!this.layout) return;
    this.#refit();
    const { x, y, scale } = this.#camera;
    g.translate(x, y);
    g.scale(scale, scale);
    const view = { scale, top: -y / scale, bottom: (height - y) / scale };
    paintTree(g, this.layout, run, { theme, view, selected: this.selected });
  }

  #refit() {
    if (!this.#fitted) return;
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    const tree = this.layout;
    const scale = clamp(Math.min((width - 2 * MARGIN) / tree.width, (height - 2 * BAR_HEIGHT) / tree.height), MIN_SCALE, MAX_FITTED_SCALE);
    this.#camera = { x: (width - tree.width * scale) / 2, y: (height - tree.height * scale) / 2, scale };
  }

  #aim(camera) {
    Object.assign(this.#camera, camera);
    this.#fitted = false;
    this.#changed();
  }

  #zoom(factor, aboutX, aboutY) {
    const { x, y, scale } = this.#camera;
    const ratio = clamp(scale * factor, MIN_SCALE, MAX_SCALE) / scale;
    this.#aim({ x: aboutX - (aboutX - x) * ratio, y: aboutY - (aboutY - y) * ratio, scale: scale * ratio });
  }

  // The node stays under the pointer while the rows around it move.
  #toggle(node) {
    const before = node.y;
    this.layout.toggle(node);
    this.#aim({ y: this.#camera.y + (before - node.y) * this.#camera.scale });
  }

  #hit({ offsetX, offsetY }) {
    const { x, y, scale } = this.#camera;
    const node = this.layout.at((offsetX - x) / scale, (offsetY - y) / scale);
    return { node, onKnob: node?.children.length > 0 && (offsetX - x) / scale > node.x + node.width - KNOB_WIDTH };
  }

  #press(event) {
    this.#canvas.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, { x: event.offsetX, y: event.offsetY });
    this.#travel = 0;
  }

  #move(event) {
    const from = this.#pointers.get(event.pointerId);
    if (!from) {
      this.#canvas.classList.toggle("over-node", Boolean(this.#hit(event).node));
      return;
    }
    const to = { x: event.offsetX, y: event.offsetY };
    const distance = (a, b) => Math.max(Math.hypot(a.x - b.x, a.y - b.y), 0.01);
    const otherFinger = [...this.#pointers.values()].find((point) => point !== from);
    this.#pointers.set(event.pointerId, to);
    this.#travel += distance(from, to);
    if (otherFinger) {
      this.#zoom(distance(to, otherFinger) / distance(from, otherFinger), otherFinger.x, otherFinger.y);
    } else if (this.#travel > DRAG_THRESHOLD) {
      this.#aim({ x: this.#camera.x + to.x - from.x, y: this.#camera.y + to.y - from.y });
    }
  }

  #release(event) {
    if (!this.#pointers.delete(event.pointerId) || this.#travel > DRAG_THRESHOLD) return;
    const { node, onKnob } = this.#hit(event);
    if (onKnob) this.#toggle(node);
    else [this.selected, this.#suggested] = [node ?? null, null];
    this.#changed();
  }

  #key(event) {
    const node = this.selected ?? this.layout.node(1);
    const siblings = node.parent?.children ?? [node];
    const sibling = (offset) => siblings[siblings.indexOf(node) + offset];
    const go = (to) => this.select((this.selected ? (to ?? node) : node).uid);
    const zoom = (factor) => this.#zoom(factor, this.#canvas.clientWidth / 2, this.#canvas.clientHeight / 2);
    const action = {
      ArrowLeft: () => go(node.parent),
      ArrowRight: () => go(node.children[0]),
      ArrowUp: () => go(sibling(-1)),
      ArrowDown: () => go(sibling(1)),
      Enter: () => this.#toggle(node),
      "+": () => zoom(1.25),
      "-": () => zoom(0.8),
      0: () => this.fit(),
    }[event.key];
    if (action && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      action();
    }
  }
}
