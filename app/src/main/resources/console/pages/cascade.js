// One cascade: what it took, who asked for it, and what can be done with it now.
import {cascadeAddress, planAddress} from '../address.js';
import {get, post} from '../api.js';
import {commandButton} from '../command.js';
import {box, el, empty, heading, warning} from '../dom.js';
import {entities, source, time} from '../format.js';
import {OVERVIEW} from '../radius/folds.js';
import {radius} from '../radius/radius.js';
import {typeLabel} from '../systems.js';
import {stateBadge} from './cascades.js';

export async function cascadePage({id, estate}, {status, signal}) {
  const path = `cascades/${encodeURIComponent(id)}`;
  const more = part => get(`${path}/tree`, {estate, ...part});
  const [cascade, tree] = await Promise.all([get(path, {estate}), more(OVERVIEW)]);
  const {root} = cascade;
  const action = ([verb, consequence, danger]) => commandButton({
    label: `${verb}…`,
    admin: status.admin,
    question: {title: `${verb} the cascade of ${root.qualifiedName}?`, body: el('p', {}, consequence), verb, danger},
    send: () => post(`${path}/${verb.toLowerCase()}`, {estate}),
  });
  const plan = el('a', {href: planAddress({guid: root.guid, estate}, cascade.cascade)}, 'See what a delete would take now');
  return [
    heading([root.qualifiedName, ' ', stateBadge(cascade)],
      [typeLabel(root.typeName), ` · ${time(cascade.time)}`, cascade.user && ` by ${cascade.user}`,
        ` · ${source(cascade.source)} · Cascade ${cascade.id}`],
      cascade.state === 'RESTORED' && plan,
      choices(cascade).map(action)),
    cascade.replacedBy && warning('A ', el('a', {href: cascadeAddress({id: cascade.replacedBy, estate})}, 'later cascade'),
      ' took its place.'),
    tree.size > 0 ? radius(tree, more, signal) : box('card', cascade.state === 'HELD'
      ? empty('Waiting for your decision', 'This passed limits.cascade, so nothing is deleted yet. ', plan, '.')
      : empty('No entities to show', 'Topple lists none for this cascade.')),
  ];
}

/** Each is [verb, consequence, danger]. */
function choices({state, mode, size}) {
  if (state === 'HELD') {
    return [
      ['Discard', 'The delete is dropped, and every entity stays.', false],
      ['Release', `The root and all that goes with it are deleted${mode === 'HARD' ? ' for good' : ''}, however many.`, true],
    ];
  }
  if (state === 'PARTLY_RESTORED') {
    return [
      ['Purge', 'This removes for good what the restore skipped. What it brought back stays.', true],
      ['Restore', 'This tries again to bring back what the restore skipped. A name that is taken again is left alone.', false],
    ];
  }
  return state === 'DELETED' && mode === 'SOFT' ? [
    ['Purge', `This removes ${entities(size)} for good. The cascade cannot be restored afterwards.`, true],
    ['Restore', `This brings back ${entities(size)}, with the same guids and links. A name that is taken again is left alone, with all that went with it.`, false],
  ] : [];
}
