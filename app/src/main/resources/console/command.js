// The button for anything that changes the graph. It asks first, and reports the real outcome.
import {visit} from './address.js';
import {ask} from './dialog.js';
import {el} from './dom.js';
import {number, words} from './format.js';
import {notify} from './notice.js';

/**
 * @param question as `ask` takes it
 * @param send posts the command
 * @param next gives the address to show after an outcome; by default the page is shown afresh
 */
export function commandButton({label, admin, question, send, next = () => location.hash}) {
  const control = el('button', {
    className: question.danger ? 'risky' : 'primary',
    disabled: !admin,
    title: admin ? '' : 'Your token is read-only.',
    async onclick() {
      if (await ask(question)) {
        control.disabled = true;
        const address = await carryOut(send, next);
        if (control.isConnected) {
          visit(address);
        }
      }
    },
  }, label);
  return control;
}

async function carryOut(send, next) {
  notify('busy', 'Waiting for the outcome…');
  try {
    const outcome = await send();
    const counts = Object.entries(outcome.counts).map(([name, count]) => `${number(count)} ${words(name)}`);
    notify('done', counts.length > 0 ? `Done: ${counts.join(', ')}.` : 'Done.', outcome.notes);
    return next(outcome);
  } catch (error) {
    notify('failed', error.message);
    return location.hash;
  }
}
