// The records that Topple refused, and sending them again.
import {pageAddress} from '../address.js';
import {get, post} from '../api.js';
import {commandButton} from '../command.js';
import {box, el, empty, heading, muted, warning} from '../dom.js';
import {number, source, time} from '../format.js';
import {pagedTable} from '../table.js';

const SHOWN_CHARACTERS = 100_000;

const COLUMNS = [
  {title: 'Id', cell: ({id}) => el('a', {className: 'whole', href: pageAddress('dead-letters/one', {id})}, id)},
  {title: 'Reason', cell: letter => [el('span', {className: 'badge'}, letter.reason), letter.retried && muted(' after a retry')]},
  {title: 'Detail', cell: letter => letter.detail},
  {title: 'When', cell: letter => el('span', {className: 'whole'}, time(letter.time))},
];

const retryButton = (label, title, admin, which) => commandButton({
  label,
  admin,
  question: {
    title,
    verb: 'Retry',
    body: el('p', {}, 'What Topple can read now is applied, deletes too. Dead letters stay in the list either way.'),
  },
  send: () => post('dead-letters/retry', {}, which),
});

export async function deadLettersPage(parameters, {status}) {
  const list = await pagedTable('dead-letters', {}, COLUMNS,
    empty('No dead letters', 'A record that Topple cannot apply appears here, with the reason.'));
  return [
    heading('Dead letters', 'Records that Topple refused, newest first.',
      list.querySelector('table') && retryButton('Retry all…', 'Retry every dead letter?', status.admin, {all: true})),
    list,
  ];
}

export async function deadLetterPage({id}, {status}) {
  const letter = await get(`dead-letters/${encodeURIComponent(id)}`);
  const value = letter.value ?? '';
  return [
    heading(`Dead letter ${letter.id}`,
      `${letter.reason} · ${time(letter.time)} · ${source(letter.source)} · ${number(letter.bytes)} bytes`,
      retryButton('Retry…', `Retry dead letter ${letter.id}?`, status.admin, {ids: [letter.id]})),
    warning(letter.detail),
    box('card', value ? el('pre', {}, value.slice(0, SHOWN_CHARACTERS)) : empty('No value', 'The record was empty.')),
    value.length > SHOWN_CHARACTERS && muted('Only the start is shown. The API has the whole value.'),
  ];
}
