// Finds live entities by the start of their names.
import {currentAddress, pageAddress, planAddress} from '../address.js';
import {box, el, empty, failure, fill, heading, muted} from '../dom.js';
import {typeLabel} from '../systems.js';
import {pagedTable} from '../table.js';

const TYPING_MILLIS = 150;

const COLUMNS = [
  {
    title: 'Qualified name',
    cell: entity => [el('a', {href: planAddress(entity)}, entity.name), entity.incomplete && muted(' (known by name alone)')],
  },
  {title: 'Type', cell: entity => typeLabel(entity.typeName)},
  {title: 'Estate', cell: entity => entity.estate},
];

const nothing = () => empty('No live entity matches',
  'Names are matched from their first letter, and case counts. What was deleted is under ',
  el('a', {href: pageAddress('cascades')}, 'Cascades'), '.');

export async function entitiesPage(parameters) {
  const prefix = el('input', {type: 'search', value: parameters.prefix ?? '', placeholder: 'sales.orders'});
  const type = el('input', {type: 'search', value: parameters.type ?? '', placeholder: 'Any, or one such as hive_db'});
  const results = el('div');
  let latest;
  let timer;

  async function search() {
    if (currentAddress().page !== 'entities') {
      return;
    }
    const query = latest = {prefix: prefix.value.trim(), type: type.value.trim()};
    history.replaceState(null, '', pageAddress('entities', query));
    const found = await pagedTable('entities', query, COLUMNS, nothing()).catch(error => box('card', failure(error, search)));
    if (query === latest) {
      fill(results, found);
    }
  }

  function oninput() {
    clearTimeout(timer);
    timer = setTimeout(search, TYPING_MILLIS);
  }

  await search();
  return [
    heading('Entities', 'Choose one to see what a delete would take with it. Looking changes nothing.'),
    el('div', {className: 'filters', role: 'search', oninput, spellcheck: false},
      el('label', {className: 'field'}, 'Name starts with', prefix),
      el('label', {className: 'field'}, 'Type', type)),
    results,
  ];
}
