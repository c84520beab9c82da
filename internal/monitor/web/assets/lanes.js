// When each leaf of a run was active, for the timeline. Times are in microseconds.

// Spans with one result that are closer than this are one span.
const MERGE_GAP = 70_000;

export class Lanes {
  /** The lane of each leaf that has run, and of the node that decided the run. A span that is still open has no `to`. */
  byUID = new Map();
  /** The stretches of which only the totals are known. */
  gaps = [];

  #leaves;

  constructor(nodes) {
    const parents = new Set(nodes.map((node) => node.parent));
    this.#leaves = new Set(nodes.map((node) => node.uid).filter((uid) => !parents.has(uid)));
  }

  /** `continuous` says that the same happened in every tick since the last call. */
  tick(changes, time, times = 1, continuous = false) {
    for (const { node, to } of changes) {
      if (!this.#leaves.has(node) || (to === "IDLE" && !this.byUID.has(node))) continue;
      const lane = this.#lane(node);
      if (to === "FAILURE") lane.failures += times;
      track(lane, to, time, continuous);
    }
  }

  /** Takes up a snapshot. What failed since `from` is marked at its end. */
  resume({ gap, nodes = [] }, from, time) {
    if (gap && this.gaps.at(-1)?.to === from) this.gaps.at(-1).to = time;
    else if (gap) this.gaps.push({ from, to: time });
    for (const { node, status, last, failures = 0 } of nodes.filter(({ node }) => this.#leaves.has(node))) {
      const lane = this.#lane(node);
      const wasRunning = lane.spans.length > 0 && lane.spans.at(-1).to === undefined;
      if (failures > lane.failures) track(lane, "FAILURE", time);
      else if (wasRunning && status !== "RUNNING") track(lane, last === "RUNNING" ? "IDLE" : last, time);
      if (status === "RUNNING" && (!wasRunning || failures > lane.failures)) track(lane, status, time);
      lane.failures = failures;
    }
  }

  forgetBefore(time) {
    for (const lane of this.byUID.values()) lane.spans = lane.spans.filter((span) => !(span.to < time));
    this.gaps = [{ from: 0, to: time }, ...this.gaps.filter((gap) => gap.to > time)];
  }

  /** Gives a node a lane, even if it is no leaf or never changed, as one that faults does not. */
  include(uid) {
    this.#lane(uid);
  }

  #lane(uid) {
    if (!this.byUID.has(uid)) this.byUID.set(uid, { spans: [], lasted: false, failures: 0, failedAt: 0 });
    return this.byUID.get(uid);
  }
}

function track(lane, status, time, continuous) {
  const last = lane.spans.at(-1);
  if (status === "FAILURE") lane.failedAt = time;
  if (last && last.to === undefined) {
    Object.assign(last, { to: time, status });
    lane.lasted ||= time > last.from;
  } else if (status === "RUNNING") {
    lane.spans.push({ from: time, to: undefined, status });
  } else if (status !== "IDLE" && last?.status === status && (continuous || time - last.to < MERGE_GAP)) {
    last.to = time;
  } else if (status !== "IDLE") {
    lane.spans.push({ from: time, to: time, status });
  }
}
