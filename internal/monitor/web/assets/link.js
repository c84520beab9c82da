// The stream from the navigator, kept open across restarts and dead networks.

const RETRY_MS = 1000;
const SILENCE_MS = 10_000; // the server sends an event at least every second

/** Calls `handlers[name]` with each message's data and then `received`, and `changed` with whether the stream is up. */
export function connect(handlers, { received, changed }) {
  const source = new EventSource("events");
  let watchdog;
  const retry = () => {
    clearTimeout(watchdog);
    source.close();
    changed(false);
    setTimeout(() => connect(handlers, { received, changed }), RETRY_MS);
  };
  const expectMore = () => {
    clearTimeout(watchdog);
    watchdog = setTimeout(retry, SILENCE_MS);
  };
  expectMore();
  source.onerror = retry;
  source.onopen = () => changed(true);
  for (const [name, handle] of Object.entries(handlers)) {
    source.addEventListener(name, (message) => {
      expectMore();
      handle(JSON.parse(message.data));
      received();
    });
  }
}
