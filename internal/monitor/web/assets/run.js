// One run: its events, its state at any moment, and when each leaf was active. Times are in microseconds.

import { State } from "./state.js";

// A live run keeps about this many transitions.
const MAX_LIVE_CHANGES = 200_000;
// Spans with one result that are closer than this are one span on the timeline.
const MERGE_GAP = 30_000;

const weigh = (event) => 1 + (event.changes?.length ?? 0) + (event.snapshot?.nodes?.length ?? 0);

export class Run {
  start = 0; // of the events that are kept
  duration = 0;
  end = null;
  state = new State();
  /** The spans of each leaf that has run, by uid. A span that is still open has no `to`. */
  lanes = new Map();

  #events = [];
  #base = new State(); // before #events
  #applied = 0; // events in state
  #weight = 0;
  #leaves;

  constructor({ run, replay }) {
    this.about = run;
    this.replay = replay;
    this.id = `${run.started} ${run.goal_id}`;
    const parents = new Set(run.tree.nodes.map((node) => node.parent));
    this.#leaves = new Set(run.tree.nodes.map((node) => node.uid).filter((uid) => !parents.has(uid)));
  }

  node(uid) {
    return this.about.tree.nodes[uid - 1];
  }

  add(events) {
    for (const event of events) {
      this.#events.push(event);
      this.#weight += weigh(event);
      this.duration = Math.max(this.duration, event.us);
      this.end = event.end ?? this.end;
      if (event.snapshot) this.#resume(event);
      for (const { node, to } of event.changes ?? []) this.#track(node, to, event.us);
    }
    if (!this.replay && this.#weight > MAX_LIVE_CHANGES) this.#forgetOldest();
  }

  /** Makes `state` that of a moment. */
  seek(time) {
    if (this.#events[this.#applied - 1]?.us > time) this.#rewind();
    while (this.#events[this.#applied]?.us <= time) this.state.apply(this.#events[this.#applied++]);
  }

  /** Returns the time of the nearest transition after (+1) or before (-1) a moment. */
  step(time, direction) {
    const beyond = (event) => event.changes && (event.us - time) * direction > 0;
    return direction > 0 ? (this.#events.find(beyond)?.us ?? this.duration) : (this.#events.findLast(beyond)?.us ?? this.start);
  }

  #rewind() {
    this.state = this.#base.clone();
    this.#applied = 0;
  }

  #resume({ snapshot, us }) {
    if (this.#events.length === 1) this.start = us;
    for (const { node, status, last } of snapshot.nodes ?? []) {
      const span = this.lanes.get(node)?.spans.at(-1);
      const wasRunning = span !== undefined && span.to === undefined;
      if (wasRunning !== (status === "RUNNING")) this.#track(node, wasRunning && last !== "RUNNING" ? last : status, us);
    }
  }

  #track(uid, status, time) {
    if (!this.#leaves.has(uid) || (status === "IDLE" && !this.lanes.has(uid))) return;
    if (!this.lanes.has(uid)) this.lanes.set(uid, { spans: [], lasted: false });
    const lane = this.lanes.get(uid);
    const last = lane.spans.at(-1);
    if (last && last.to === undefined) {
      Object.assign(last, { to: time, status });
      lane.lasted ||= time > last.from;
    } else if (status === "RUNNING") {
      lane.spans.push({ from: time, to: undefined, status });
    } else if (last?.status === status && time - last.to < MERGE_GAP && status !== "IDLE") {
      last.to = time;
    } else if (status !== "IDLE") {
      lane.spans.push({ from: time, to: time, status });
    }
  }

  #forgetOldest() {
    let count = 0;
    for (; this.#weight > MAX_LIVE_CHANGES * 0.75; count++) {
      this.#base.apply(this.#events[count]);
      this.#weight -= weigh(this.#events[count]);
    }
    this.start = this.#events.splice(0, count).at(-1).us;
    for (const lane of this.lanes.values()) lane.spans = lane.spans.filter((span) => !(span.to < this.start));
    this.#applied -= count;
    if (this.#applied < 0) this.#rewind();
  }
}
