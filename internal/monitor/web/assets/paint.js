// Paints the part of a laid-out tree that is in view. Details that would be too small to see are left out.

import { appearanceOf, countOf, leadsToCause } from "./appearance.js";
import { ICON_WIDTH, KNOB_WIDTH, NODE_HEIGHT } from "./layout.js";

const MIN_DETAILED_SCALE = 0.35;

const ICONS = Object.fromEntries(Object.entries({
  sequence: "M-4.5 0H4.5M1-3.5 4.5 0 1 3.5",
  fallback: "M-2.8-2.3C-2.8-5.7 2.8-5.7 2.8-2.4 2.8-.3 0-.5 0 1.8M0 4.5V4.6",
  parallel: "M-4.5-2.5H4.5M-4.5 2.5H4.5",
  Control: "M-4.5 0H-1L4-3.5M-1 0 4 3.5",
  Decorator: "M0-4.5 4.5 0 0 4.5-4.5 0Z",
  SubTree: "M-4.5-1.5H1.5V4.5H-4.5ZM-1.5-4.5H4.5V1.5",
  Condition: "M-4 0A4 4 0 1 0 4 0 4 4 0 1 0-4 0",
  Action: "M-3-4 4 0-3 4Z",
  SUCCESS: "M-4 .5-1.3 3.3 4-3.3",
  FAILURE: "M-3.3-3.3 3.3 3.3M3.3-3.3-3.3 3.3",
  RUNNING: "M-2.2-3.5V3.5M2.2-3.5V3.5", // halted
  open: "M-2.5 0H2.5",
  folded: "M-2.5 0H2.5M0-2.5V2.5",
}).map(([name, path]) => [name, new Path2D(path)]));

export const labelFont = (theme) => `500 13px ${theme.sans}`;

/** `view` has the scale, and the top and bottom of what is in view, in the layout's units. */
export function paintTree(g, layout, run, { theme, view, selected }) {
  const inView = (top, bottom) => bottom > view.top - NODE_HEIGHT && top < view.bottom + NODE_HEIGHT;
  const detailed = view.scale >= MIN_DETAILED_SCALE;
  const linked = layout.visible.filter(({ y, parent }) => parent && inView(Math.min(y, parent.y), Math.max(y, parent.y)));
  paintEdges(g, linked, theme.edge, Math.max(1.25, 1 / view.scale), detailed);
  const running = linked.filter((node) => run.state.node(node.uid).status === "RUNNING" && !run.cutShort);
  paintEdges(g, running, theme.RUNNING, Math.max(2, 1 / view.scale), detailed);
  paintEdges(g, linked.filter((node) => leadsToCause(node, run.state)), theme.FAILURE, Math.max(2, 2 / view.scale), detailed);

  g.font = labelFont(theme);
  g.lineCap = g.lineJoin = "round";
  for (const node of layout.visible) {
    if (inView(node.y, node.y)) (detailed ? paintNode : paintBlock)(g, node, appearanceOf(node, run), theme, view.scale);
  }
  if (selected && !selected.hidden) {
    g.strokeStyle = theme.accent;
    g.lineWidth = Math.max(1.75, 1.5 / view.scale);
    outline(g, selected, 3);
    g.stroke();
  }
}

// Siblings share one trunk, so a node with hundreds of children costs little more than one with two.
function paintEdges(g, nodes, colour, width, rounded) {
  const trunks = new Map();
  g.beginPath();
  for (const { x, y, parent } of nodes) {
    const middle = (parent.x + parent.width + x) / 2;
    const bend = rounded ? Math.sign(y - parent.y) * Math.min(8, Math.abs(y - parent.y)) : 0;
    g.moveTo(middle, y - bend);
    if (bend !== 0) g.quadraticCurveTo(middle, y, middle + Math.abs(bend), y);
    g.lineTo(x, y);
    const { top = parent.y, bottom = parent.y } = trunks.get(parent) ?? {};
    trunks.set(parent, { middle, top: Math.min(top, y - bend), bottom: Math.max(bottom, y - bend) });
  }
  for (const [parent, { middle, top, bottom }] of trunks) {
    g.moveTo(parent.x + parent.width, parent.y);
    g.lineTo(middle, parent.y);
    g.moveTo(middle, top);
    g.lineTo(middle, bottom);
  }
  g.strokeStyle = colour;
  g.lineWidth = width;
  g.stroke();
}

// A node that has failed gets a dot, which stays the same size however far away the tree is.
function paintBlock(g, node, { tone, active, cause, failures }, theme, scale) {
  g.fillStyle = theme[failures > 0 && !active ? "FAILURE" : tone];
  g.globalAlpha = active || cause ? 1 : 0.5;
  g.fillRect(node.x, node.y - NODE_HEIGHT / 2, node.width, NODE_HEIGHT);
  g.globalAlpha = 1;
  if (failures === 0 && !cause) return;
  g.fillStyle = theme.FAILURE;
  g.beginPath();
  g.arc(node.x + node.width + 10 / scale, node.y, 4 / scale, 0, 2 * Math.PI);
  g.fill();
}

// An idle node keeps a trace of its last result, which is otherwise gone within the tick.
function paintNode(g, node, { tone, result, active, cause, failures }, theme) {
  const [plain, strong] = [tone === "IDLE", active || tone === "FAILURE"];
  outline(g, node, 0);
  g.fillStyle = theme.card;
  g.fill();
  g.fillStyle = g.strokeStyle = plain ? theme.edge : theme[tone];
  if (!plain) {
    g.globalAlpha = cause ? 1 : active ? 0.2 : 0.07;
    g.fill();
  }
  g.globalAlpha = strong || plain ? 1 : 0.5;
  g.lineWidth = strong ? 1.5 : 1;
  g.stroke();
  g.globalAlpha = 1;

  g.fillStyle = cause ? theme.panel : result ? theme.text : theme.muted;
  g.fillText(node.label, node.x + ICON_WIDTH, node.y + 0.5);
  paintIcon(g, result && !(active && result === "RUNNING") ? ICONS[result] : iconOf(node), node.x + 14, node.y, cause ? theme.panel : theme[tone]);
  if (node.children.length > 0) {
    paintIcon(g, node.folded ? ICONS.folded : ICONS.open, node.x + node.width - KNOB_WIDTH / 2, node.y, cause ? theme.panel : theme.IDLE);
  }
  let right = node.x + node.width + 8;
  if (node.folded) {
    g.fillStyle = theme.muted;
    g.fillText(node.below, right, node.y + 0.5);
    right += g.measureText(node.below).width + 8;
  }
  if (failures > 0) {
    g.fillStyle = theme.FAILURE;
    g.fillText(countOf(failures), right, node.y + (node.folded || node.children.length === 0 ? 0.5 : -11));
  }
}

function iconOf(node) {
  const family = node.kind === "Control" && node.type.match(/sequence|fallback|parallel/i)?.[0].toLowerCase();
  return ICONS[family || node.kind] ?? ICONS.Action;
}

function paintIcon(g, icon, x, y, colour) {
  g.translate(x, y);
  g.strokeStyle = colour;
  g.lineWidth = 1.6;
  g.stroke(icon);
  g.translate(-x, -y);
}

function outline(g, { x, y, width, kind }, margin) {
  const radius = kind === "Condition" ? NODE_HEIGHT / 2 : 6;
  g.beginPath();
  g.roundRect(x - margin, y - NODE_HEIGHT / 2 - margin, width + 2 * margin, NODE_HEIGHT + 2 * margin, radius + margin);
}
