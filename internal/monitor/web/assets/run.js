// One run: its events, and its state at any moment. Times are in microseconds.

import { Lanes } from "./lanes.js";
import { State } from "./state.js";

// A live run keeps about this many transitions.
const MAX_LIVE_WEIGHT = 200_000;
// Going back starts from a saved state, of which there is one for this many steps.
const CHECKPOINT_STEPS = 5000;
// A tick is routine if the same was done less than this long before.
const LATELY = 1_000_000;

const isTick = (step) => Boolean(step.changes || step.traffic);
const weigh = (step) => 1 + (step.count ? 0 : (step.changes?.length ?? 0) + (step.snapshot?.nodes?.length ?? 0));

// A step is an event, or `count` ticks of a pattern that are evenly spaced after `from`, up to `us`.
const timeOfTick = ({ from, us, count }, nth) => (count ? Math.ceil(from + (nth * (us - from)) / count) : us);

function ticksBy({ from, us, count }, time) {
  if (us <= time) return count ?? 1;
  return count && time > from ? Math.floor(((time - from) * count) / (us - from)) : 0;
}

export class Run {
  start = 0; // of the events that are kept
  duration = 0;
  end = null;
  closed = false; // nothing more will come
  state = new State();
  /** The robot's poses, each with its time. */
  trail = [];

  #steps = [];
  #patterns = [];
  #seen = []; // when each pattern last occurred, by its number
  #lastTick = 0;
  #weight = 0;
  #checkpoints = [new State()];
  #time = -Infinity; // of state
  #applied = 0; // whole steps in state
  #partial = 0; // and ticks of the next

  constructor({ id, run, replay }) {
    Object.assign(this, { id, about: run, replay, nodes: run.tree?.nodes ?? [] });
    this.lanes = new Lanes(this.nodes);
  }

  node(uid) {
    return this.nodes[uid - 1];
  }

  /** Returns the SubTree nodes that a node is in, outermost first. */
  callsAbove(uid) {
    const calls = [];
    for (let node = this.node(this.node(uid).parent); node; node = this.node(node.parent)) {
      if (node.kind === "SubTree") calls.unshift(node);
    }
    return calls;
  }

  /** Names those subtrees, which tells apart the nodes of one that is called many times. */
  placeOf(uid) {
    return this.callsAbove(uid).map(({ name }) => name).join(" › ");
  }

  /** Whether `state` is the last that was seen of a run that did not end. */
  get cutShort() {
    return this.closed && !this.end && Boolean(this.about.started) && this.#time >= this.duration;
  }

  add({ events = [], us, last }) {
    for (const event of events) this.#add(event);
    this.duration = Math.max(this.duration, us);
    this.closed ||= Boolean(last);
    if (!this.replay && this.#weight > MAX_LIVE_WEIGHT) this.#forgetOldest();
  }

  /** Makes `state` that of a moment. */
  seek(time) {
    if (time < this.#time) {
      this.#rewind(Math.max(this.#checkpoints.findLastIndex((_, i) => this.#steps[i * CHECKPOINT_STEPS - 1]?.us <= time), 0));
    }
    this.#time = time;
    for (let step; (step = this.#steps[this.#applied]); ) {
      const due = ticksBy(step, time);
      if (due > this.#partial) this.state.apply(step, due - this.#partial);
      this.#partial = step.us > time ? due : 0;
      if (step.us > time) break;
      if (++this.#applied === this.#checkpoints.length * CHECKPOINT_STEPS) this.#checkpoints.push(this.state.clone());
    }
  }

  /** Returns the time of the nearest tick that did something, after (+1) or before (-1) a moment. `far` skips those that repeat a recent one. */
  step(time, direction, far) {
    const wanted = (step) => isTick(step) && !(far && step.routine);
    if (direction > 0) {
      const next = this.#steps.find((step) => step.us > time && wanted(step));
      return next ? timeOfTick(next, ticksBy(next, time) + 1) : this.duration;
    }
    const previous = this.#steps.findLast((step) => ticksBy(step, time - 1) > 0 && wanted(step));
    return previous ? timeOfTick(previous, ticksBy(previous, time - 1)) : this.start;
  }

  #add(event) {
    event.us ??= 0;
    const { us, snapshot, repeats = [], changes, traffic, pattern, robot, end } = event;
    if (snapshot) {
      if (this.#steps.length === 0) this.start = us;
      this.lanes.resume(snapshot, this.#steps.at(-1)?.us ?? 0, us);
      this.#patterns = [...(snapshot.patterns ?? [])];
      this.#lastTick = us;
    }
    for (const [number, count, ago] of repeats) {
      const routine = count > 1 || us - ago - (this.#seen[number] ?? us) < LATELY;
      this.#repeat({ ...this.#patterns[number - 1], from: this.#lastTick, us: us - ago, count, routine });
      this.#seen[number] = us - ago;
    }
    if (pattern) [this.#patterns[pattern - 1], this.#seen[pattern]] = [{ changes, traffic }, us];
    if (isTick(event)) this.#lastTick = us;
    if (robot) this.trail.push({ us, robot, afterGap: Boolean(snapshot) });
    if (end?.node) this.lanes.include(end.node);
    if (end) this.end = { ...end, us };
    this.lanes.tick(changes ?? [], us);
    this.#push(event);
  }

  #repeat(step) {
    this.lanes.tick(step.changes ?? [], timeOfTick(step, 1));
    if (step.count > 1) this.lanes.tick(step.changes ?? [], step.us, step.count - 1, true);
    this.#lastTick = step.us;
    this.#push(step);
  }

  #push(step) {
    this.#steps.push(step);
    this.#weight += weigh(step);
    this.duration = Math.max(this.duration, step.us);
  }

  #rewind(checkpoint) {
    this.state = this.#checkpoints[checkpoint].clone();
    [this.#applied, this.#partial] = [checkpoint * CHECKPOINT_STEPS, 0];
  }

  #forgetOldest() {
    const [base] = this.#checkpoints;
    let count = 0;
    for (; this.#weight > MAX_LIVE_WEIGHT * 0.75; count++) {
      base.apply(this.#steps[count], this.#steps[count].count);
      this.#weight -= weigh(this.#steps[count]);
    }
    this.start = this.#steps.splice(0, count).at(-1).us;
    this.lanes.forgetBefore(this.start);
    this.trail = this.trail.filter(({ us }) => us >= this.start);
    this.#checkpoints = [base];
    this.#rewind(0);
  }
}
