// The timeline's canvas: a lane for each of the leaves that tell the most.

import { clamp, elide, prepare } from "./canvas.js";

const GUTTER = 232; // as --gutter
const [LANE, BAR, AXIS] = [18, 10, 22];
const MIN_BAR_WIDTH = 2;

export class Timeline {
  #canvas;
  #uids = [];

  /** `seek` gets a fraction of the run, and `select` a uid. */
  constructor(canvas, { seek, select }) {
    this.#canvas = canvas;
    const scrub = (event) => seek(clamp((event.offsetX - GUTTER) / (canvas.clientWidth - GUTTER), 0, 1));
    canvas.addEventListener("pointerdown", (event) => {
      if (event.offsetX < GUTTER) {
        select(this.#uids[Math.floor(event.offsetY / LANE)]);
        return;
      }
      canvas.setPointerCapture(event.pointerId);
      scrub(event);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (canvas.hasPointerCapture(event.pointerId)) scrub(event);
    });
  }

  draw(run, time, selectedUID, theme) {
    const { g, width, height } = prepare(this.#canvas);
    const xOf = (us) => GUTTER + ((width - GUTTER - 2) * Math.max(us - run.start, 0)) / Math.max(run.duration - run.start, 1);
    g.font = `11px ${theme.sans}`;
    drawAxis(g, run, xOf, height, theme);
    g.fillStyle = theme.text;
    g.fillRect(xOf(time), 0, 1, height - AXIS + 2);
    this.#uids = chooseLanes(run, time, selectedUID, Math.floor((height - AXIS) / LANE));
    g.font = `12px ${theme.sans}`;
    this.#uids.forEach((uid, row) => {
      const y = (row + 0.5) * LANE;
      g.fillStyle = uid === selectedUID ? theme.accent : theme.muted;
      g.fillText(elide(g, run.node(uid).name, GUTTER - 32), 16, y);
      drawSpans(g, run.lanes.get(uid).spans, (us) => xOf(us ?? run.duration), y, theme);
    });
  }
}

// The selection comes first, then leaves that take time, and of those the ones that ran last before the moment shown.
function chooseLanes(run, time, selectedUID, count) {
  const ranked = [...run.lanes].map(([uid, { spans, lasted }]) => {
    const span = spans.findLast(({ from }) => from <= time);
    const running = span !== undefined && !(span.to <= time);
    return { uid, rank: uid === selectedUID ? 2 : Number(lasted || running), idleFor: running ? 0 : time - (span?.to ?? -1) };
  });
  ranked.sort((a, b) => b.rank - a.rank || a.idleFor - b.idleFor);
  return ranked.slice(0, count).map(({ uid }) => uid).sort((a, b) => a - b);
}

function drawSpans(g, spans, xOf, y, theme) {
  let drawn = { right: 0 };
  for (const { from, to, status } of spans) {
    const left = xOf(from);
    const right = Math.max(xOf(to), left + MIN_BAR_WIDTH);
    if (status === drawn.status && right < drawn.right + 1) continue;
    drawn = { right, status };
    g.fillStyle = theme[status];
    g.beginPath();
    g.roundRect(left, y - BAR / 2, Math.max(right - left - 1, MIN_BAR_WIDTH), BAR, 2);
    g.fill();
  }
}

function drawAxis(g, run, xOf, height, theme) {
  const rough = Math.max(run.duration - run.start, 1000) / 10;
  const decade = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].find((factor) => factor * decade >= rough) * decade;
  for (let us = Math.ceil(run.start / step) * step; us <= run.duration; us += step) {
    g.fillStyle = theme.line;
    g.fillRect(Math.round(xOf(us)), 0, 1, height - 6);
    g.fillStyle = theme.muted;
    if (run.duration - us > step / 3) g.fillText(`${us / 1e6} s`, xOf(us) + 5, height - AXIS / 2);
  }
}
