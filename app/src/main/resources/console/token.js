// The bearer token. It is kept for this tab alone.
import {ask} from './dialog.js';
import {el, warning} from './dom.js';

const KEY = 'topple.token';
let asking;

export const token = () => sessionStorage.getItem(KEY);

export const forgetToken = () => sessionStorage.removeItem(KEY);

/** Resolves to whether one was given. Requests that are refused together share one dialog. */
export const askForToken = () => asking ??= prompt().finally(() => asking = undefined);

async function prompt() {
  const refused = token() !== null;
  forgetToken();
  const field = el('input', {
    type: 'password', required: true, autocomplete: 'off', pattern: '[ -~]+', title: 'A token has only ASCII characters.',
  });
  const given = await ask({
    title: 'Sign in',
    verb: 'Sign in',
    body: [
      refused && warning('Topple does not know that token.'),
      el('p', {}, 'Give a secret from http.tokens. It is kept until you close this tab.'),
      el('label', {className: 'field'}, 'Token', field),
    ],
  });
  if (given) {
    sessionStorage.setItem(KEY, field.value.trim());
  }
  return given;
}
