// What a run's events add up to, as package trace defines it.

const MAX_ENDED_GOALS = 32;
const UNTOUCHED = Object.freeze({ status: "IDLE", failures: 0 });

export const entryID = ({ scope = 0, key }) => `${scope}/${key}`;
export const channelOf = ({ kind, name }) => `${kind} ${name}`;

/** What its maps hold is replaced and never changed, so a clone can share it. */
export class State {
  nodes = new Map();
  goals = new Map();
  endedGoals = []; // their IDs, oldest first
  entries = new Map();
  traffic = new Map();
  scene = {};
  paused = false;
  end = null;

  node(uid) {
    return this.nodes.get(uid) ?? UNTOUCHED;
  }

  /** Applies an event, or that many ticks of a pattern. */
  apply({ snapshot, changes = [], traffic = [], goals = [], writes = [], map, robot, path, target, paused, end }, times = 1) {
    if (snapshot) this.#restore(snapshot);
    for (const change of changes) this.#change(change, times);
    for (const item of traffic) {
      const before = this.traffic.get(channelOf(item));
      this.traffic.set(channelOf(item), { ...item, count: (before?.count ?? 0) + times });
    }
    for (const goal of goals) this.#advance(goal);
    for (const write of writes) {
      if (write.type) this.entries.set(entryID(write), write);
      else this.entries.delete(entryID(write));
    }
    if (map || robot || path || target) {
      const { scene } = this;
      this.scene = { map: map ?? scene.map, robot: robot ?? scene.robot, path: path ?? scene.path, target: target ?? scene.target };
    }
    this.paused = paused ?? this.paused;
    this.end = end ?? this.end;
  }

  clone() {
    const copy = Object.assign(new State(), this, { endedGoals: [...this.endedGoals] });
    for (const name of ["nodes", "goals", "entries", "traffic"]) copy[name] = new Map(this[name]);
    return copy;
  }

  #restore({ nodes = [], goals = [], entries = [], traffic = [] }) {
    Object.assign(this, new State(), { end: this.end });
    for (const node of nodes) this.nodes.set(node.node, { ...UNTOUCHED, ...node });
    for (const goal of goals) this.#advance(goal);
    for (const write of entries) this.entries.set(entryID(write), write);
    for (const item of traffic) this.traffic.set(channelOf(item), item);
  }

  #change({ node: uid, to, reason, values }, times) {
    const before = this.node(uid);
    this.nodes.set(uid, {
      status: to,
      last: to === "IDLE" ? before.last : to,
      reason: to === "FAILURE" ? reason : before.reason,
      values: values ?? before.values,
      failures: before.failures + (to === "FAILURE" ? times : 0),
    });
  }

  #advance(goal) {
    this.goals.set(goal.id, { ...this.goals.get(goal.id), ...goal });
    if (goal.final && this.endedGoals.push(goal.id) > MAX_ENDED_GOALS) this.goals.delete(this.endedGoals.shift());
  }
}
