// Reads the status every two seconds while the tab is visible, and works out rates from its counters.
import {poll} from './api.js';

const PERIOD_MILLIS = 2000;
export const KEPT = 60;

/** The latest readings, oldest first. Each is {messages, events, deletes} a second, and the lag. */
export const trend = [];

const changes = new EventTarget();
let last;

/** Calls the listener with {status} or {error} at each reading, until the signal aborts. */
export const watch = (listener, signal) => changes.addEventListener('reading', event => listener(event.detail), {signal});

export function record(status) {
  // Over a shorter span a rate is mostly noise.
  if (!last || status.time - last.time >= PERIOD_MILLIS / 2) {
    if (last) {
      trend.push({
        messages: rate(status, 'messages'), events: rate(status, 'events'), deletes: rate(status, 'deletes'), lag: lagOf(status),
      });
      trend.splice(0, trend.length - KEPT);
    }
    last = status;
  }
  publish({status});
}

export const lagOf = status => status.instances.reduce((sum, instance) => sum + instance.lag, 0);

export async function keepReading() {
  if (!document.hidden) {
    await poll('status').then(record, error => publish({error}));
  }
  setTimeout(keepReading, PERIOD_MILLIS);
}

/** An instance that has just joined or restarted adds nothing. */
function rate(status, counter) {
  const growth = status.instances.map(now => {
    const before = last.instances.find(instance => instance.address === now.address) ?? now;
    return Math.max(0, now[counter] - before[counter]);
  });
  return 1000 * growth.reduce((sum, each) => sum + each, 0) / (status.time - last.time);
}

function publish(detail) {
  changes.dispatchEvent(new CustomEvent('reading', {detail}));
}
