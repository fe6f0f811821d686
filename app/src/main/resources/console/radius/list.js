// The items in view as a nested list of buttons: the graph for keyboards and screen readers, with whole names.
import {el, muted} from '../dom.js';
import {number} from '../format.js';
import {typeLabel} from '../systems.js';
import {childrenOf, foldTitle, hiddenBelow} from './folds.js';

export const list = (items, chosen, onChoose) => items.length > 0 && el('ul', {}, items.map(item => {
  const {entity} = item;
  const hidden = hiddenBelow(item);
  return el('li', {},
    el('button', {
      className: entity ? '' : 'fold',
      ariaExpanded: item.groups?.length > 0 ? String(item.open) : null,
      ariaCurrent: item === chosen ? 'true' : null,
      onclick: () => onChoose(item),
    },
    entity ? [typeLabel(entity.typeName), ' ', el('span', {className: 'name'}, entity.name)] : foldTitle(item),
    entity?.from && muted(` ${entity.rule}`),
    hidden > 0 && muted(` +${number(hidden)}`)),
    list(childrenOf(item), chosen, onChoose));
}));
