// How a node looks. Red is kept for trouble: a condition that is false, and the controls above it, are a tree's ordinary work.

const isTroubled = ({ kind }, { failures, reason }) => failures > 0 && (kind === "Action" || (kind === "Decorator" && Boolean(reason)));

/** Whether the node that decided the run is a laid-out node, or is below it. */
export const leadsToCause = ({ uid, below }, { end }) => end?.node >= uid && end.node <= uid + below;

/**
 * For a laid-out node, returns its `tone` (a status), its latest `result` (RUNNING if it was halted), whether it is `active`
 * or the `cause`, and the `failures` to count beside it, which for a folded node are those below it too.
 */
export function appearanceOf(node, run) {
  const { state } = run;
  const own = state.node(node.uid);
  const active = own.status !== "IDLE" && !run.cutShort;
  const cause = state.end?.node === node.uid;
  const result = cause ? "FAILURE" : own.last;
  let failures = 0;
  for (let uid = node.uid; uid <= node.uid + (node.folded ? node.below : 0); uid++) {
    if (isTroubled(run.node(uid), state.node(uid))) failures += state.node(uid).failures;
  }
  let tone = "IDLE";
  if (leadsToCause(node, state)) tone = "FAILURE";
  else if (result === "SUCCESS" || (result === "RUNNING" && active)) tone = result;
  else if (isTroubled(node, own)) tone = "FAILURE";
  return { tone, result, active, cause, failures };
}

/** Whether a failure of this node is drawn in red. */
export const isAlarming = (run, uid) => isTroubled(run.node(uid), run.state.node(uid)) || run.node(uid).kind === "Action" || run.end?.node === uid;

export const countOf = (failures) => (failures > 999 ? "999+" : `${failures}×`);
