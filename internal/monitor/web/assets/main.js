// Ties the stream, the playhead and the views together. Nothing is drawn unless something has changed.

import { blackboardPanel } from "./blackboard.js";
import { clamp, followTheme, readTheme } from "./canvas.js";
import { History } from "./history.js";
import { connect } from "./link.js";
import { MapView } from "./map.js";
import { Outline } from "./outline.js";
import { element, fill, goalsPanel, nodePanel, outcomePanel, standingOf, toneOf, trafficPanel } from "./panels.js";
import { clockTime, Timeline } from "./timeline.js";
import { TreeView } from "./tree.js";

const PANEL_PERIOD_MS = 100;
const LINK_TONES = { Live: "SUCCESS", Replay: "SUCCESS", Reconnecting: "FAILURE" };

const $ = (id) => document.getElementById(id);
const small = matchMedia("(max-width: 900px), (max-height: 500px)"); // as in the style sheet

const history = new History();
const live = {}; // the map and the robot as they are now
let run = null; // the one that is shown
let pausedAt = null; // null follows the newest moment of the current run
let playback = null; // while a recording plays: when, and from what moment, it began
let link = "Connecting";
let blamed = null; // the run whose cause has been pointed out
let allEntries = false;
let mustReveal = false; // the selection, on a small screen
let theme;
let frame = 0;
let panelTimer = 0;

const tree = new TreeView($("tree"), redraw);
const outline = new Outline($("outline"), tree, $("node-panel"));
const map = new MapView($("map"), redraw);
const timeline = new Timeline($("timeline"), {
  seek: (fraction) => run && pause(run.start + fraction * (run.duration - run.start)),
  select: (uid) => point(() => tree.select(uid)),
});

const shownTime = () => clamp(pausedAt ?? Infinity, run.start, run.duration);

function redraw() {
  frame ||= requestAnimationFrame(draw);
  panelTimer ||= setTimeout(writePanels, PANEL_PERIOD_MS);
}

// A goal that ran while nobody watched has no map of its own, and borrows the present one.
function shownScene() {
  const scene = run?.state.scene ?? {};
  const following = pausedAt === null && link === "Live";
  return following ? { ...scene, map: live.map ?? scene.map, robot: live.robot ?? scene.robot } : { ...scene, map: scene.map ?? live.map };
}

function draw() {
  frame = 0;
  if (playback) advancePlayback();
  const time = run && shownTime();
  run?.seek(time);
  const scene = shownScene();
  $("map-panel").hidden = !scene.map && !scene.robot;
  if (!$("map-panel").hidden) map.draw(scene, run?.trail.slice(0, run.trail.findLastIndex(({ us }) => us <= time) + 1) ?? [], theme);
  if (!run) return;
  pointOutCause();
  if (!small.matches) tree.draw(run, theme);
  timeline.draw(run, time, tree.selected?.uid, theme);
  Object.assign($("scrubber"), { min: run.start, max: run.duration, value: time });
}

function pointOutCause() {
  if (run.state.end?.node && blamed?.id !== run.id) {
    blamed = run;
    tree.suggest(run.state.end.node);
  }
}

function advancePlayback() {
  pausedAt = playback.from + (performance.now() - playback.began) * 1000;
  if (pausedAt >= run.duration) playback = null;
  redraw();
}

function writePanels() {
  panelTimer = 0;
  const linkText = link === "Live" && run?.replay ? "Replay" : link;
  Object.assign($("link"), { className: LINK_TONES[linkText] ?? "IDLE", textContent: linkText });
  run?.seek(shownTime());
  const [x, y, yaw] = shownScene().robot ?? [];
  $("pose").textContent = x === undefined ? "pose not known" : `(${x.toFixed(2)}, ${y.toFixed(2)}) ${Math.round((yaw * 180) / Math.PI)}°`;
  if (!run) return;
  document.body.classList.toggle("stale", link === "Reconnecting" && !run.end && !run.closed);
  writeHeader();
  writeDetails();
  $("clock").value = clockTime(shownTime(), 2);
  $("play").textContent = isMoving() ? "Pause" : isPast() ? "Play" : "Go live";
  $("gaps").hidden = run.lanes.gaps.length === 0;
  if (small.matches) outline.write(run);
  if (small.matches && mustReveal) outline.reveal();
  mustReveal = false;
}

// A navigation goal is known by its place, and any other by its action.
const nameOf = ({ navigator, mission, goal }) => [(mission || !goal) && navigator, goal].filter(Boolean).join(" ");

function writeHeader() {
  const { navigator, mission, goal, tree: { id } = {} } = run.about;
  const standing = standingOf(run, run.state);
  Object.assign($("verdict"), { hidden: false, className: `badge ${toneOf(standing)}`, textContent: standing });
  fill($("title"), element("span", "", nameOf(run.about)), element("span", "muted", [goal && !mission && navigator, id].filter(Boolean).join(" · ")));
  Object.assign($("empty"), { hidden: run.nodes.length > 0, textContent: "This goal ended before its tree ran." });
  const label = (other) => {
    const verdict = other.end?.verdict ?? (other.closed ? "cut short" : "running");
    return `${new Date(other.about.started).toLocaleTimeString()} ${verdict} ${nameOf(other.about)}`;
  };
  fill($("runs"), ...history.runs.map((other) => Object.assign(element("option", "", label(other)), { value: other.id })));
  $("runs").hidden = history.runs.every((other) => other === run);
  if ($("runs").value !== run.id) $("runs").value = run.id; // which would disturb an open menu
}

function writeDetails() {
  const uid = tree.selected?.uid;
  const outcome = outcomePanel(run);
  Object.assign($("outcome"), { hidden: outcome.length === 0, className: toneOf(standingOf(run, run.state)) });
  fill($("outcome"), ...outcome);
  fill($("node"), ...nodePanel(run, uid));
  fill($("goals"), ...goalsPanel(run));
  $("traffic-panel").hidden = run.state.traffic.size === 0;
  fill($("traffic"), ...trafficPanel(run));
  const { parts, more } = blackboardPanel(run, { filter: $("filter").value, around: $("scoped").checked && uid, all: allEntries });
  fill($("blackboard"), ...parts);
  Object.assign($("more"), { hidden: more === 0, textContent: `Show ${more} more` });
  const { count, position } = tree.matches($("find").value) ?? {};
  $("found").value = count === undefined ? "" : count === 0 ? "No match" : position ? `${position} of ${count}` : `${count} found`;
}

function show(chosen) {
  run = chosen;
  tree.show(run.nodes, theme);
  redraw();
}

function pause(time) {
  [pausedAt, playback] = [time, null];
  redraw();
}

const step = (direction, { shiftKey }) => pause(run.step(shownTime(), direction, shiftKey));
const isPast = () => run.replay || link === "Ended"; // there is nothing to follow, so a run can only be played
const isMoving = () => (isPast() ? playback !== null : pausedAt === null);

function togglePlay() {
  if (isMoving()) {
    pause(shownTime());
  } else if (isPast()) {
    playback = { began: performance.now(), from: shownTime() < run.duration ? shownTime() : run.start };
    redraw();
  } else {
    pause(null);
    show(history.current);
  }
}

/** Selects a node at the user's wish, and on a small screen scrolls to it. */
function point(select) {
  select();
  mustReveal = true;
  redraw();
}

function arrange() {
  if (!small.matches) {
    $("map-panel").after($("node-panel"));
    $("node-panel").hidden = false;
  }
  theme = readTheme();
  redraw();
}

function listen(id, type, handle) {
  $(id).addEventListener(type, (event) => run && handle(event));
}

listen("fit", "click", () => tree.fit());
listen("expand", "click", () => tree.expandAll());
listen("find", "input", ({ target }) => point(() => tree.find(target.value, 0)));
listen("find", "keydown", ({ target, key, shiftKey }) => key === "Enter" && point(() => tree.find(target.value, shiftKey ? -1 : +1)));
listen("outcome", "click", () => point(() => tree.select(run.end?.node)));
listen("outline", "click", ({ target }) => (mustReveal = Boolean(target.closest(".name"))));
listen("filter", "input", redraw);
listen("scoped", "change", redraw);
listen("more", "click", () => {
  allEntries = true;
  redraw();
});
listen("play", "click", togglePlay);
listen("previous", "click", (event) => step(-1, event));
listen("next", "click", (event) => step(+1, event));
listen("scrubber", "input", ({ target }) => pause(Math.round(target.valueAsNumber)));
listen("runs", "change", ({ target }) => {
  show(history.get(target.value) ?? run);
  pause(run === history.current ? null : Infinity);
});
addEventListener("keydown", (event) => {
  const direction = { ArrowLeft: -1, ArrowRight: +1 }[event.key];
  if (!run || !direction || event.defaultPrevented || event.altKey || event.metaKey || event.target.matches("select, [type=search]")) return;
  event.preventDefault();
  step(direction, event);
});
addEventListener("resize", arrange);
followTheme($("theme"), arrange);

connect({
  run: (opening) => {
    history.open(opening);
    if (run?.id === opening.id) show(history.get(opening.id));
  },
  progress: (progress) => history.get(progress.id)?.add(progress),
  menu: (menu) => {
    history.update(menu);
    if (history.current.id !== run?.id && (history.current.replay || run?.replay || !run?.about.started)) pause(null);
    if (pausedAt === null) show(history.current);
  },
  map: (grid) => (live.map = grid),
  robot: (pose) => (live.robot = pose),
  alive: () => {},
  ended: () => {
    history.closeAll();
    link = "Ended";
  },
}, {
  received: redraw,
  changed: (up) => {
    if (up) {
      history.closeAll(); // it may be another process by now; the same one sends its runs again
      live.map = live.robot = undefined;
    }
    if (up || link !== "Ended") link = up ? "Live" : "Reconnecting";
    redraw();
  },
});
