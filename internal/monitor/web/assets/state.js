// What a run's events add up to, as package trace defines it.

const MAX_GOALS = 32;
const UNTOUCHED = Object.freeze({ status: "IDLE", failures: 0 });

export const entryID = ({ scope = 0, key }) => `${scope}/${key}`;

export class State {
  nodes = new Map();
  goals = new Map();
  entries = new Map();
  end = null;

  node(uid) {
    return this.nodes.get(uid) ?? UNTOUCHED;
  }

  apply({ snapshot, changes = [], goals = [], writes = [], end }) {
    if (snapshot) this.#restore(snapshot);
    for (const change of changes) this.#change(change);
    for (const goal of goals) this.#advance(goal);
    for (const write of writes) {
      if (write.type) this.entries.set(entryID(write), write);
      else this.entries.delete(entryID(write));
    }
    this.end = end ?? this.end;
  }

  clone() {
    return Object.assign(new State(), structuredClone({ ...this }));
  }

  #restore({ nodes = [], goals = [], entries = [] }) {
    this.nodes = new Map(nodes.map((node) => [node.node, { ...UNTOUCHED, ...node }]));
    this.goals = new Map(goals.map((goal) => [goal.id, goal]));
    this.entries = new Map(entries.map((write) => [entryID(write), write]));
  }

  #change({ node: uid, to, reason }) {
    if (!this.nodes.has(uid)) this.nodes.set(uid, { ...UNTOUCHED });
    const node = this.nodes.get(uid);
    node.status = to;
    if (to !== "IDLE") node.last = to;
    if (to === "FAILURE") {
      node.reason = reason;
      node.failures++;
    }
  }

  #advance(goal) {
    this.goals.set(goal.id, { ...this.goals.get(goal.id), ...goal });
    if (this.goals.size > MAX_GOALS) {
      this.goals.delete([...this.goals.values()].find((other) => other.final)?.id);
    }
  }
}
