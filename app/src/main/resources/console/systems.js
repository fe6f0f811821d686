// An entity's system is the first word of its type. Each system has a colour.
import {el} from './dom.js';

const SPARE = ['#1d8a74', '#8a52c7', '#c4457b', '#5b8a1d', '#1789ad', '#66707f'];
const colours = new Map([['hive', '#c2761a'], ['trino', '#2f5fc4']]);
let spent = 0;

export const systemOf = typeName => typeName.split('_')[0];

export function colourOf(typeName) {
  const system = systemOf(typeName);
  if (!colours.has(system)) {
    colours.set(system, SPARE[spent++ % SPARE.length]);
  }
  return colours.get(system);
}

export function typeLabel(typeName) {
  const swatch = el('span', {className: 'swatch'});
  swatch.style.background = colourOf(typeName);
  return el('span', {className: 'type'}, swatch, typeName);
}
