// Tables, whole or fetched a page at a time. A column is {title, cell(item), numeric}.
import {get} from './api.js';
import {box, button, el, failure, fill} from './dom.js';

const align = column => ({className: column.numeric ? 'numeric' : ''});

const row = (columns, item) => el('tr', {}, columns.map(column => el('td', align(column), column.cell(item))));

export const table = (columns, items) => el('table', {},
  el('thead', {}, el('tr', {}, columns.map(column => el('th', {scope: 'col', ...align(column)}, column.title)))),
  el('tbody', {}, items.map(item => row(columns, item))));

/** Resolves once the first page is there, to `whenEmpty` if the list has nothing. */
export async function pagedTable(path, parameters, columns, whenEmpty) {
  const first = await get(path, parameters);
  if (first.items.length === 0 && !first.next) {
    return box('card', whenEmpty);
  }
  const rows = table(columns, first.items);
  const footer = box('more');
  const offer = cursor => fill(footer, cursor && button('Show more', () => load(cursor)));
  async function load(cursor) {
    fill(footer, 'Loading…');
    try {
      const page = await get(path, {...parameters, cursor});
      const added = page.items.map(item => row(columns, item));
      rows.tBodies[0].append(...added);
      added[0]?.querySelector('a')?.focus();
      offer(page.next);
    } catch (error) {
      fill(footer, failure(error, () => load(cursor)));
    }
  }
  offer(first.next);
  return box('card', rows, footer);
}
