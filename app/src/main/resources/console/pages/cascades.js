// The lists of recent and of held cascades.
import {cascadeAddress} from '../address.js';
import {el, empty, heading} from '../dom.js';
import {number, time, words} from '../format.js';
import {typeLabel} from '../systems.js';
import {pagedTable} from '../table.js';

export const stateBadge = ({state, mode}) => el('span', {className: `badge ${words(state)}`},
  state === 'DELETED' && mode === 'HARD' ? 'deleted for good' : words(state));

const COLUMNS = [
  {title: 'Root', cell: cascade => el('a', {href: cascadeAddress(cascade)}, cascade.root.qualifiedName)},
  {title: 'Type', cell: cascade => typeLabel(cascade.root.typeName)},
  {title: 'Entities', cell: cascade => cascade.state === 'HELD' ? 'over the limit' : number(cascade.size), numeric: true},
  {title: 'State', cell: stateBadge},
  {title: 'By', cell: cascade => cascade.user},
  {title: 'When', cell: cascade => time(cascade.time)},
  {title: 'Estate', cell: cascade => cascade.estate},
];

export const cascadesPage = async () => [
  heading('Cascades', 'Each delete, newest first. Choose one to see what it took, and to restore it.'),
  await pagedTable('cascades', {}, COLUMNS, empty('Nothing has been deleted', 'Deletes from hooks and from operators appear here.')),
];

export const heldPage = async () => [
  heading('Held cascades', 'Deletes that passed limits.cascade. Choose one to release or discard it.'),
  await pagedTable('held', {}, COLUMNS, empty('Nothing is held', 'A delete that is too large waits here for your decision.')),
];
