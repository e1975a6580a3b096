/**
 * Wraps a refresh so that one runs at a time. Calls made meanwhile share one more run,
 * so the last answer shown is always for the latest state.
 */
export function refresher(refresh: () => Promise<void>): () => void {
  let last = Promise.resolve();
  let queued = false;
  return () => {
    if (queued) return;
    queued = true;
    const run = () => {
      queued = false;
      return refresh();
    };
    last = last.then(run, run);
  };
}
