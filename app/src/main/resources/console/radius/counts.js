// The entities of an outline by type, under their systems. It is the graph's legend too.
import {box, el} from '../dom.js';
import {number} from '../format.js';
import {systemOf, typeLabel} from '../systems.js';

export function counts(outline) {
  const systems = Map.groupBy(Object.entries(outline.counts), ([typeName]) => systemOf(typeName));
  return box('counts', [...systems].map(([system, types]) => box('system',
    el('strong', {}, typeLabel(system)),
    el('ul', {}, types.map(([typeName, count]) => el('li', {}, el('b', {}, number(count)), ` ${typeName}`))))));
}
