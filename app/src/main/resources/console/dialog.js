// Asks one question in a modal dialog.
import {box, button, el} from './dom.js';

/** Resolves to whether the answer was yes. The focus starts on a field or on Cancel, so a stray Enter changes nothing. */
export function ask({title, body, verb, danger = false}) {
  const cancel = button('Cancel', () => dialog.close());
  const onsubmit = event => {
    event.preventDefault();
    dialog.close('yes');
  };
  const dialog = el('dialog', {ariaLabel: title}, el('form', {onsubmit},
    el('h2', {}, title),
    body,
    box('actions', cancel, el('button', {className: danger ? 'danger' : 'primary'}, verb))));
  document.body.append(dialog);
  dialog.showModal();
  (dialog.querySelector('input[required]') ?? cancel).focus();
  return new Promise(resolve => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === 'yes');
    };
  });
}
