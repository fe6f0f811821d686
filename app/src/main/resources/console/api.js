// Calls the HTTP API. A failure is an Error whose message can be shown.
import {withQuery} from './address.js';
import {askForToken, token} from './token.js';

const V1 = '/api/v1/';

export const get = (path, parameters) => call(withQuery(V1 + path, parameters));

/** As `get`, but never asks for a token. */
export const poll = path => send(V1 + path).then(read);

/** Resolves to the outcome of a command, however long it takes. */
export async function post(path, parameters, body = {}) {
  let command = await call(withQuery(V1 + path, parameters), body);
  while (!command.done) {
    command = await call(command.url);
  }
  return command;
}

async function call(url, body) {
  let response = await send(url, body);
  while (response.status === 401) {
    if (!await askForToken()) {
      throw new Error('Cannot go on without a token. Try again to sign in.');
    }
    response = await send(url, body);
  }
  return read(response);
}

function send(url, body) {
  return fetch(url, {
    method: body ? 'POST' : 'GET',
    body: JSON.stringify(body),
    cache: 'no-store',
    headers: {...body && {'Content-Type': 'application/json'}, ...token() && {Authorization: `Bearer ${token()}`}},
  }).catch(() => {
    throw new Error(body
      ? 'Cannot tell whether the command was done: Topple did not answer. Look before you send it again.'
      : 'Cannot reach Topple. Check that it is running.');
  });
}

async function read(response) {
  const answer = await response.json().catch(() => null);
  if (!response.ok || !answer) {
    throw new Error(answer?.error ?? `Cannot read Topple's answer, which has status ${response.status}.`);
  }
  return answer;
}
