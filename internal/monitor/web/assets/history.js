// The runs that the process has sent, and a few that it no longer has.

import { Run } from "./run.js";

const MAX_LEFT_OVER = 10;

export class History {
  /** Oldest first. */
  runs = [];
  /** The one that the process shows, or undefined. */
  current;

  #byID = new Map();
  #listed = [];
  #tree;

  /** A run that the page already has comes again after a reconnection, from its start. */
  open(opening) {
    if (opening.sameTree) opening.run.tree = this.#tree;
    this.#tree = opening.run.tree ?? this.#tree;
    this.#byID.set(opening.id, new Run(opening));
    this.#list();
  }

  get(id) {
    return this.#byID.get(id);
  }

  /** Takes the process's list. What is not on it will get no end. */
  update({ ids, shown }) {
    const listed = new Set(ids).add(shown);
    const leftOver = this.runs.filter((run) => !listed.has(run.id) && !run.replay).slice(-MAX_LEFT_OVER);
    for (const run of leftOver) run.closed = true;
    this.#listed = [...leftOver.map((run) => run.id), ...(ids ?? [])];
    for (const [id, run] of this.#byID) {
      if (!listed.has(id) && !leftOver.includes(run)) this.#byID.delete(id);
    }
    this.current = this.get(shown);
    this.#list();
  }

  closeAll() {
    for (const run of this.runs) run.closed = true;
  }

  #list() {
    this.runs = this.#listed.map((id) => this.get(id)).filter(Boolean);
  }
}
