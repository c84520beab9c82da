// The blackboard's panel.

import { element, hint, titled } from "./panels.js";
import { entryID } from "./state.js";

// More than these are shown only on request, since the panel is written ten times a second.
const MAX_ENTRIES = 300;

/**
 * Returns the panel's `parts`, and how many `more` entries there are. It keeps those whose key, value or subtree has the text
 * of `filter`, and with `around`, a uid, those in that node's scope.
 */
export function blackboardPanel(run, { filter, around, all }) {
  const wanted = filter.trim().toLowerCase();
  const inScope = around ? scopeAround(run, around) : () => true;
  const writes = [...run.state.entries.values()]
    .filter((write) => inScope(write) && (!wanted || `${write.key}\n${write.value ?? ""}\n${nameOf(run, write.scope)}`.toLowerCase().includes(wanted)))
    .sort((a, b) => (a.scope ?? 0) - (b.scope ?? 0) || (a.key < b.key ? -1 : 1));
  if (writes.length === 0) return { parts: [hint(run.state.entries.size === 0 ? "Empty." : "No entry matches.")], more: 0 };
  const shown = all ? writes : writes.slice(0, MAX_ENTRIES);
  const parts = [...Map.groupBy(shown, (write) => write.scope)].flatMap(([scope, entries]) => [
    scope && element("h4", "", nameOf(run, scope)),
    element("dl", "", ...entries.flatMap(({ key, type, value }) => [titled(element("dt", "", key), type), element("dd", "", value)])),
  ]);
  return { parts, more: writes.length - shown.length };
}

const treeOf = (run, node) => run.callsAbove(node.uid).at(-1)?.uid ?? 0;
const nameOf = (run, scope) => (run.node(scope) ? [run.placeOf(scope), run.node(scope).name].filter(Boolean).join(" › ") : "");

// A scope is the blackboard of the subtree that a node is in or calls, and the entries of others that its nodes reach by remapping.
function scopeAround(run, uid) {
  const scope = run.node(uid).kind === "SubTree" ? uid : treeOf(run, run.node(uid));
  const members = run.nodes.filter((node) => node.uid === scope || (node.kind !== "SubTree" && treeOf(run, node) === scope));
  const reached = new Set(members.flatMap(({ ports = [], variables = [] }) => [...ports, ...variables]).map(({ entry }) => entry && entryID(entry)));
  return (write) => (write.scope ?? 0) === scope || reached.has(entryID(write));
}
