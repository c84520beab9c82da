// The parts of the page that are text. Users' text only ever goes into text nodes.

import { entryID } from "./state.js";

const MAX_ENTRIES = 300;
const MAX_ENDED_GOALS = 3;
const ARROWS = { input: "→ ", output: "← ", inout: "↔ " };
const TONES = { succeeded: "SUCCESS", failed: "FAILURE", faulted: "FAILURE", aborted: "FAILURE", rejected: "FAILURE", lost: "FAILURE" };

export const toneOf = (ending) => TONES[ending] ?? "IDLE";

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

/** Replaces only the children that differ, so that text can be selected while the tree runs. */
export function fill(container, ...children) {
  const wanted = children.filter(Boolean);
  wanted.forEach((child, i) => {
    const current = container.childNodes[i];
    if (!current) container.append(child);
    else if (!current.isEqualNode(child)) current.replaceWith(child);
  });
  while (container.childNodes.length > wanted.length) container.lastChild.remove();
}

const hint = (text) => element("p", "muted", text);
const badge = (tone, text) => element("span", `badge ${tone}`, text);
const titled = (made, title) => Object.assign(made, { title });

export function nodePanel(run, uid) {
  const node = run.node(uid);
  if (!node) return [hint("Select a node to see its ports.")];
  const { status, last, reason, failures } = run.state.node(uid);
  const label = status === "IDLE" && last ? `Idle · ${last === "RUNNING" ? "halted" : last}` : status;
  const place = `${node.file.split("/").at(-1)}:${node.line}`;
  return [
    element("div", "row", element("h3", "", node.name), badge(status, label)),
    node.type !== node.name && hint(node.type),
    titled(hint(place), node.file),
    failures > 0 && element("p", "reason FAILURE", `Failed ${failures}×${reason ? `: ${reason}` : ""}`),
    node.ports && element("dl", "", ...node.ports.flatMap((port) => portRow(port, run.state))),
  ];
}

function portRow({ name, direction, text, entry }, state) {
  const value = entry && (state.entries.get(entryID(entry)) ?? { value: "unset" }).value;
  const content = entry ? [element("span", "key", text), value && ` ${value}`] : [text];
  return [titled(element("dt", "", `${ARROWS[direction] ?? ""}${name}`), direction ?? ""), element("dd", "", ...content)];
}

export function goalsPanel(run) {
  const newestFirst = [...run.state.goals.values()].reverse();
  // Nav2 aborts a goal that a newer one replaces, which is no news.
  const latestOfServer = newestFirst.filter((goal) => goal.final && newestFirst.find((other) => other.server === goal.server) === goal);
  const shown = [...newestFirst.filter((goal) => !goal.final), ...latestOfServer.slice(0, MAX_ENDED_GOALS)];
  return shown.length > 0 ? shown.map(goalRow) : [hint("None yet.")];
}

function goalRow({ server, stage, final, request = {} }) {
  const fields = Object.entries(request).filter(([, value]) => value).map(([name, value]) => `${name}: ${value}`);
  const heading = element("div", "row", element("span", "", server), badge(final ? toneOf(stage) : "RUNNING", stage));
  return element("div", "goal", heading, !final && titled(hint(fields.join(" · ")), fields.join("\n")));
}

export function blackboardPanel(run) {
  const writes = [...run.state.entries.values()].sort((a, b) => (a.scope ?? 0) - (b.scope ?? 0) || (a.key < b.key ? -1 : 1));
  if (writes.length === 0) return [hint("Empty.")];
  const parts = [...Map.groupBy(writes.slice(0, MAX_ENTRIES), (write) => write.scope)].flatMap(([scope, entries]) => [
    scope && element("h4", "", run.node(scope)?.name),
    element("dl", "", ...entries.flatMap(({ key, type, value }) => [titled(element("dt", "", key), type), element("dd", "", value)])),
  ]);
  return [...parts, writes.length > MAX_ENTRIES && hint(`${writes.length - MAX_ENTRIES} more; a node's ports show them.`)];
}
