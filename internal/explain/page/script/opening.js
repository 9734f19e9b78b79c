// Where a page opens when its address names no place.

/**
 * Chooses the collection that a lesson is about, else the first OutOfMemoryError,
 * else the moment of the first finding, else the end. The note's paths are drawn there.
 * @type {(run: Run, moments: Moment[]) => {index: number, note?: Note}}
 */
export function openingOf(run, moments) {
  const end = moments.length - 1;
  if (!moments.some((m) => m.mapped)) return { index: end };
  /** @param {Note | undefined} note */
  const firstOf = (note) => moments.findIndex((m) => m.gc && m.gc.id === note?.collections?.[0][0]);
  const taught = (run.topics ?? []).map((word) => run.notes.find((n) => n.word === word)).find(Boolean);
  if (!taught?.finding && firstOf(taught) >= 0) return { index: firstOf(taught), note: taught };
  const findings = run.notes.filter((n) => n.finding);
  // The cause of a leak says more than the error that it led to.
  const cause = findings.find((n) => n.paths && n.word !== "out-of-memory");
  const note = (taught?.finding ? taught : undefined) ?? cause ?? findings[0];
  const error = moments.findIndex((m) => m.key === "error-0");
  if (error >= 0) return { index: error, note };
  if (firstOf(note) >= 0) return { index: firstOf(note), note };
  if (!note?.paths) return { index: end };
  const alive = moments.map((m) => m.snapshot?.live.bytes ?? 0);
  return { index: alive.reduce((best, bytes, i) => (bytes >= alive[best] ? i : best), 0), note };
}
