// Ties the stream, the playhead and the views together. Nothing is drawn unless something has changed.

import { clamp, readTheme } from "./canvas.js";
import { connect } from "./link.js";
import { drawMap } from "./map.js";
import { blackboardPanel, element, fill, goalsPanel, nodePanel, toneOf } from "./panels.js";
import { Run } from "./run.js";
import { Timeline } from "./timeline.js";
import { TreeView } from "./tree.js";

const MAX_RUNS = 10;
const PANEL_PERIOD_MS = 100;

const $ = (id) => document.getElementById(id);

const scene = {};
let runs = []; // oldest first
let run = null; // the one that is shown
let pausedAt = null; // null follows the newest moment of the newest run
let playback = null; // while a recording plays: when, and from what moment, it began
let online = false;
let theme;
let frame = 0;
let panelTimer = 0;

const tree = new TreeView($("tree"), redraw);
const timeline = new Timeline($("timeline"), {
  seek: (fraction) => run && pause(run.start + fraction * (run.duration - run.start)),
  select: (uid) => tree.select(uid),
});

const shownTime = () => clamp(pausedAt ?? Infinity, run.start, run.duration);

function redraw() {
  frame ||= requestAnimationFrame(draw);
  panelTimer ||= setTimeout(writePanels, PANEL_PERIOD_MS);
}

function draw() {
  frame = 0;
  $("map-panel").hidden = !scene.map;
  if (scene.map) drawMap($("map"), scene, theme);
  if (!run) return;
  if (playback) advancePlayback();
  const time = shownTime();
  run.seek(time);
  tree.draw(run.state, theme);
  timeline.draw(run, time, tree.selected?.uid, theme);
  Object.assign($("scrubber"), { min: run.start, max: run.duration + 999, value: time + 499 });
}

function advancePlayback() {
  pausedAt = playback.from + (performance.now() - playback.began) * 1000;
  if (pausedAt >= run.duration) playback = null;
  redraw();
}

function writePanels() {
  panelTimer = 0;
  document.body.classList.toggle("offline", !online);
  Object.assign($("link"), online
    ? { className: "SUCCESS", textContent: run?.replay ? "Replay" : "Live" }
    : { className: "FAILURE", textContent: "Reconnecting" });
  const { robot } = scene;
  if (robot) $("pose").textContent = `(${robot.x.toFixed(2)}, ${robot.y.toFixed(2)}) ${Math.round((robot.yaw * 180) / Math.PI)}°`;
  if (!run) return;
  run.seek(shownTime());
  writeHeader();
  writeOutcome();
  fill($("node"), ...nodePanel(run, tree.selected?.uid));
  fill($("goals"), ...goalsPanel(run));
  fill($("blackboard"), ...blackboardPanel(run));
  $("clock").value = `${(shownTime() / 1e6).toFixed(2)} s`;
  $("play").textContent = isMoving() ? "Pause" : run.replay ? "Play" : "Go live";
}

function writeHeader() {
  const { started, navigator, goal, tree: { id } } = run.about;
  const verdict = run.state.end?.verdict;
  const cutShort = run.replay && !verdict && shownTime() === run.duration;
  const [tone, text] = verdict ? [toneOf(verdict), verdict] : cutShort ? ["FAILURE", "cut short"] : started ? ["RUNNING", "running"] : ["IDLE", "no goal"];
  Object.assign($("verdict"), { hidden: false, className: `badge ${tone}`, textContent: text });
  fill($("title"), element("span", "", goal), element("span", "muted", [navigator, id].filter(Boolean).join(" · ")));
  const label = ({ about, end }) => `${new Date(about.started).toLocaleTimeString()} ${end?.verdict ?? ""} ${about.goal}`;
  fill($("runs"), ...runs.map((other) => element("option", "", label(other))));
  Object.assign($("runs"), { hidden: runs.length < 2, selectedIndex: runs.indexOf(run) });
}

function writeOutcome() {
  const { verdict, node, reason } = run.state.end ?? {};
  Object.assign($("outcome"), { hidden: !node && !reason, className: toneOf(verdict) });
  fill($("outcome"), node && element("strong", "", `${run.node(node).name}: `), element("span", "", reason ?? "returned FAILURE"));
}

function show(chosen) {
  run = chosen;
  $("empty").hidden = true;
  tree.show(run.about.tree.nodes, theme);
  redraw();
}

function pause(time) {
  [pausedAt, playback] = [time, null];
  redraw();
}

const isMoving = () => (run.replay ? playback !== null : pausedAt === null);

function togglePlay() {
  if (isMoving()) {
    pause(shownTime());
  } else if (run.replay) {
    playback = { began: performance.now(), from: shownTime() < run.duration ? shownTime() : run.start };
    redraw();
  } else {
    pausedAt = null;
    show(runs.at(-1));
  }
}

// A run that the page already has comes again after a reconnection, from its start.
function open(opening) {
  const opened = new Run(opening);
  const kept = runs.filter((other) => other.id !== opened.id && other.about.started && !other.replay && !opened.replay);
  runs = [...kept.slice(1 - MAX_RUNS), opened];
  if (run?.id !== opened.id && (opened.replay || run?.replay || !run?.about.started)) pause(null);
  if (pausedAt === null || run.id === opened.id) show(opened);
}

function setTheme(dark) {
  document.documentElement.classList.toggle("dark", dark);
  theme = readTheme();
  redraw();
}

function listen(id, type, handle) {
  $(id).addEventListener(type, (event) => run && handle(event));
}

listen("fit", "click", () => tree.fit());
listen("expand", "click", () => tree.expandAll());
listen("find", "input", ({ target }) => tree.find(target.value, false));
listen("find", "keydown", ({ target, key }) => key === "Enter" && tree.find(target.value, true));
listen("outcome", "click", () => tree.select(run.end.node));
listen("play", "click", togglePlay);
listen("previous", "click", () => pause(run.step(shownTime(), -1)));
listen("next", "click", () => pause(run.step(shownTime(), +1)));
listen("scrubber", "input", ({ target }) => pause(target.valueAsNumber));
listen("runs", "change", ({ target }) => {
  show(runs[target.selectedIndex]);
  pause(run === runs.at(-1) ? null : Infinity);
});

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
setTheme(prefersDark.matches);
prefersDark.addEventListener("change", ({ matches }) => setTheme(matches));
$("theme").addEventListener("click", () => setTheme(!document.documentElement.classList.contains("dark")));
addEventListener("resize", redraw);

const handlers = {
  run: open,
  events: (events) => runs.at(-1).add(events),
  elapsed: (micros) => {
    const newest = runs.at(-1);
    if (newest) newest.duration = Math.max(newest.duration, micros);
  },
  map: (map) => (scene.map = map),
  robot: (pose) => (scene.robot = pose),
  path: (points) => (scene.path = points),
  goal: (pose) => (scene.goal = pose),
};
connect(handlers, {
  received: redraw,
  changed: (up) => {
    online = up;
    redraw();
  },
});
