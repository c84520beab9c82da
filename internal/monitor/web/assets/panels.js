// The parts of the page that are text. Users' text only ever goes into text nodes.

import { isAlarming } from "./appearance.js";
import { channelOf, entryID } from "./state.js";

// No tree has this many servers or topics, but a file may claim to.
const MAX_ROWS = 100;
const ARROWS = { input: "→ ", output: "← ", inout: "↔ " };
const TROUBLES = ["failed", "faulted", "aborted", "rejected", "refused", "lost", "cut short"];
const TONES = { succeeded: "SUCCESS", running: "RUNNING", ...Object.fromEntries(TROUBLES.map((trouble) => [trouble, "FAILURE"])) };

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

export const hint = (text) => element("p", "muted", text);
const badge = (tone, text) => element("span", `badge ${tone}`, text);
export const titled = (made, title) => Object.assign(made, { title });

/** Says in a word how a run stands. */
export function standingOf(run, { end, paused }) {
  if (!run.about.started) return "no goal";
  return end?.verdict ?? (run.cutShort ? "cut short" : paused ? "paused" : "running");
}

export function outcomePanel(run) {
  if (run.cutShort) return [element("span", "", "The end of this goal was not seen. This is the last that is known of it.")];
  const { node, reason, values } = run.state.end ?? {};
  if (!node && !reason) return [];
  return [
    node && element("strong", "", `${run.node(node).name}: `),
    element("span", "", reason ?? "returned FAILURE"),
    values && hint(`with ${values}`),
    node && placeHint(run, node),
  ];
}

const placeHint = (run, uid) => run.placeOf(uid) && hint(`in ${run.placeOf(uid)}`);

export function nodePanel(run, uid) {
  const node = run.node(uid);
  if (!node) return [hint("Select a node to see its ports.")];
  const state = run.state.node(uid);
  const { failures, reason, values } = state;
  const end = run.state.end?.node === uid ? run.state.end : null;
  const faulted = end?.verdict === "faulted";
  const tone = isAlarming(run, uid) ? "FAILURE" : "IDLE";
  const failed = node.kind === "Condition" ? "False" : "Failed";
  const seen = end?.values ?? values;
  const rows = [...(node.ports ?? []), ...(node.variables ?? [])].flatMap((port) => portRow(port, run.state));
  return [
    element("div", "row", element("h3", "", node.name), faulted ? badge("FAILURE", "faulted") : statusBadge(state, run.cutShort, tone)),
    node.type !== node.name && hint(node.type),
    titled(hint(`${node.file.split("/").at(-1)}:${node.line}`), node.file),
    placeHint(run, uid),
    faulted && element("p", "reason FAILURE", `Faulted: ${end.reason}`),
    failures > 0 && element("p", `reason ${tone}`, `${failed} ${failures}×${reason ? `: ${reason}` : ""}`),
    seen && hint(`${node.kind === "Condition" && !end ? "It last turned" : "It failed"} with ${seen}`),
    rows.length > 0 && element("dl", "", ...rows),
  ];
}

function statusBadge({ status, last }, cutShort, failureTone) {
  if (status !== "IDLE") return cutShort ? badge("IDLE", `last seen ${status}`) : badge(status, status);
  return badge(last === "FAILURE" ? failureTone : status, last ? `Idle · ${last === "RUNNING" ? "halted" : last}` : status);
}

// A literal that is given to a subtree has an entry too, which the subtree may have changed.
function portRow({ name, direction, text, entry }, state) {
  const value = entry && (state.entries.get(entryID(entry)) ?? { value: "unset" }).value;
  const content = entry && value !== text ? [element("span", "key", text), value && ` ${value}`] : [text];
  return [titled(element("dt", "", `${ARROWS[direction] ?? ""}${name}`), direction ?? ""), element("dd", "", ...content)];
}

export function goalsPanel(run) {
  const newestFirst = [...run.state.goals.values()].reverse();
  // Nav2 aborts a goal that a newer one replaces, which is no news.
  const latestOfServer = [...Map.groupBy(newestFirst, (goal) => goal.server).values()].map(([latest]) => latest);
  const shown = [...newestFirst.filter((goal) => !goal.final), ...latestOfServer.filter((goal) => goal.final)];
  return shown.length > 0 ? rowsOf(shown, (goal) => goalRow(goal, run.cutShort)) : [hint("None yet.")];
}

const rowsOf = (items, row) => [...items.slice(0, MAX_ROWS).map(row), items.length > MAX_ROWS && hint(`and ${items.length - MAX_ROWS} more`)];

// A long name breaks after a slash.
const endpoint = (name = "") => element("span", "", ...name.split(/(?<=.\/)/).flatMap((part) => [part, element("wbr")]));

function goalRow({ server, stage, final, request }, cutShort) {
  const tone = final ? toneOf(stage) : cutShort ? "IDLE" : "RUNNING";
  return element("div", "goal", element("div", "row", endpoint(server), badge(tone, stage)), !final && fieldsOf(request));
}

function fieldsOf(message = {}, label = "") {
  const fields = Object.entries(message).filter(([, value]) => value).map(([name, value]) => `${name}: ${value}`);
  return fields.length > 0 && hint(label + fields.join(" · "));
}

/** A row for each topic, and for each service with its latest answer. */
export function trafficPanel(run) {
  const { traffic } = run.state;
  const sent = [...traffic.values()].filter(({ kind }) => kind !== "answered").sort((a, b) => a.name.localeCompare(b.name));
  return rowsOf(sent, ({ kind, name, fields, count }) => {
    const answer = kind === "called" && (traffic.get(channelOf({ kind: "answered", name })) ?? { count: 0 });
    return element("div", "goal",
      element("div", "row", endpoint(name), badge("IDLE", `${kind} ${count}×`)),
      fieldsOf(fields),
      answer && fieldsOf(answer.fields, "Answer: "),
      answer.count < count && hint(`${count - answer.count} with no answer`));
  });
}
