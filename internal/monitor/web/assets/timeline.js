// The timeline's canvas: a lane for each of the leaves that tell the most.

import { isAlarming } from "./appearance.js";
import { clamp, elide, prepare } from "./canvas.js";

const [LANE, BAR, AXIS] = [18, 10, 22];
const MIN_BAR_WIDTH = 2;
const MIN_LABEL_SPACING = 70;
const STEPS = [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 30, 60, 120, 300, 600, 1800, 3600, 7200].map((s) => s * 1e6);
const LONG = 600e6;
const MAX_FAILED_LANES = 2;

/** Writes microseconds as seconds, or from ten minutes on as h:mm:ss. */
export function clockTime(us, decimals) {
  if (us < LONG) return `${decimals === undefined ? us / 1e6 : (us / 1e6).toFixed(decimals)} s`;
  const two = (value) => String(Math.floor(value)).padStart(2, "0");
  return `${Math.floor(us / 3600e6)}:${two((us / 60e6) % 60)}:${two((us / 1e6) % 60)}${decimals ? `.${two((us / 1e4) % 100)}` : ""}`;
}

export class Timeline {
  #canvas;
  #uids = [];
  #gutter = 0;

  /** `seek` gets a fraction of the run, and `select` a uid. */
  constructor(canvas, { seek, select }) {
    this.#canvas = canvas;
    const scrub = (event) => seek(clamp((event.offsetX - this.#gutter) / (canvas.clientWidth - this.#gutter), 0, 1));
    // A finger that comes down may be about to scroll the page, so it counts only once it moves sideways or lifts.
    canvas.addEventListener("pointerdown", (event) => {
      if (event.offsetX < this.#gutter) return;
      canvas.setPointerCapture(event.pointerId);
      if (event.pointerType !== "touch") scrub(event);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (canvas.hasPointerCapture(event.pointerId) && Math.abs(event.movementX) > Math.abs(event.movementY)) scrub(event);
    });
    canvas.addEventListener("click", (event) => {
      if (event.offsetX < this.#gutter) select(this.#uids[Math.floor(event.offsetY / LANE)]);
      else scrub(event);
    });
  }

  draw(run, time, selectedUID, theme) {
    const { g, width, height } = prepare(this.#canvas);
    const gutter = (this.#gutter = parseFloat(theme.gutter));
    const xOf = (us) => gutter + ((width - gutter - 2) * Math.max(us - run.start, 0)) / Math.max(run.duration - run.start, 1);
    g.font = `11px ${theme.sans}`;
    drawGaps(g, run.lanes.gaps, xOf, height - AXIS, theme);
    drawAxis(g, run, xOf, height, theme);
    g.fillStyle = theme.text;
    g.fillRect(xOf(time), 0, 1, height - AXIS + 2);
    this.#uids = chooseLanes(run, time, selectedUID, Math.floor((height - AXIS) / LANE));
    this.#uids.forEach((uid, row) => {
      const [y, decided] = [(row + 0.5) * LANE, uid === run.end?.node];
      g.font = `${decided ? "bold " : ""}12px ${theme.sans}`;
      g.fillStyle = decided ? theme.FAILURE : uid === selectedUID ? theme.accent : theme.muted;
      drawLabel(g, run.node(uid).name, run.placeOf(uid), gutter - 28, y, theme);
      const colours = isAlarming(run, uid) ? theme : { ...theme, FAILURE: theme.edge };
      drawSpans(g, run.lanes.byUID.get(uid).spans, (us) => xOf(us ?? run.duration), y, colours);
      if (decided) drawDecision(g, xOf(run.end.us), y, theme);
    });
  }
}

function drawLabel(g, name, place, width, y, theme) {
  g.fillText(elide(g, name, width), 16, y);
  const taken = g.measureText(name).width + 8;
  g.font = `10px ${theme.sans}`;
  g.fillStyle = theme.IDLE;
  if (place && width - taken > 40) g.fillText(elide(g, place, width - taken), 16 + taken, y);
}

// The selection and the deciding node come first, then the actions that failed last, then leaves that take time, and of
// those the ones that ran last before the moment shown.
function chooseLanes(run, time, selectedUID, count) {
  const failed = [...run.lanes.byUID].filter(([uid, { failures }]) => failures > 0 && uid !== run.end?.node && isAlarming(run, uid));
  const failedLast = failed.sort(([, a], [, b]) => b.failedAt - a.failedAt).slice(0, MAX_FAILED_LANES).map(([uid]) => uid);
  const ranked = [...run.lanes.byUID].map(([uid, { spans, lasted }]) => {
    const span = spans.findLast(({ from }) => from <= time);
    const running = span !== undefined && !(span.to <= time);
    const rank = uid === selectedUID || uid === run.end?.node ? 3 : failedLast.includes(uid) ? 2 : Number(lasted || running);
    return { uid, rank, idleFor: running ? 0 : time - (span?.to ?? -1) };
  });
  ranked.sort((a, b) => b.rank - a.rank || a.idleFor - b.idleFor);
  return ranked.slice(0, count).map(({ uid }) => uid).sort((a, b) => a - b);
}

// Failures are drawn last, so that a long run's other spans do not cover them.
function drawSpans(g, spans, xOf, y, colours) {
  for (const wanted of ["IDLE", "SUCCESS", "RUNNING", "FAILURE"]) {
    let drawnTo = 0;
    g.fillStyle = colours[wanted];
    g.beginPath();
    for (const { from, to, status } of spans) {
      if (status !== wanted) continue;
      const left = xOf(from);
      const right = Math.max(xOf(to), left + MIN_BAR_WIDTH);
      if (right < drawnTo + 1) continue;
      drawnTo = right;
      g.roundRect(left, y - BAR / 2, Math.max(right - left - 1, MIN_BAR_WIDTH), BAR, 2);
    }
    g.fill();
  }
}

function drawDecision(g, x, y, theme) {
  g.fillStyle = theme.FAILURE;
  g.fill(new Path2D(`M${x + 2} ${y - 8}v16l-11-8z`));
}

function drawGaps(g, gaps, xOf, height, theme) {
  g.save();
  g.beginPath();
  for (const { from, to } of gaps) {
    const width = Math.max(xOf(to) - xOf(from), 8);
    g.rect(Math.max(xOf(to) - width, xOf(0)), 0, width, height);
  }
  g.clip();
  g.beginPath();
  for (let x = 0; gaps.length > 0 && x < g.canvas.clientWidth + height; x += 7) {
    g.moveTo(x, 0);
    g.lineTo(x - height, height);
  }
  g.strokeStyle = theme.edge;
  g.stroke();
  g.restore();
}

function drawAxis(g, run, xOf, height, theme) {
  const least = (MIN_LABEL_SPACING * (run.duration - run.start)) / (xOf(run.duration) - xOf(run.start));
  if (!(least > 0)) return;
  const step = STEPS.find((candidate) => candidate >= least) ?? Math.ceil(least / STEPS.at(-1)) * STEPS.at(-1);
  for (let us = Math.ceil(run.start / step) * step; us <= run.duration; us += step) {
    g.fillStyle = theme.line;
    g.fillRect(Math.round(xOf(us)), 0, 1, height - 6);
    g.fillStyle = theme.muted;
    if (xOf(run.duration) - xOf(us) > 50) g.fillText(clockTime(us), xOf(us) + 5, height - AXIS / 2);
  }
}
