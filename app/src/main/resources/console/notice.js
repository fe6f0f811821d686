// The line under the header, which tells how the last action went.
import {box, button, el, fill} from './dom.js';

const place = document.getElementById('notice');

export const clearNotice = () => fill(place);

/** @param {'busy'|'done'|'failed'} kind */
export function notify(kind, text, notes = []) {
  fill(place, box(`notice ${kind}`,
    el('div', {}, el('strong', {}, text), notes.length > 0 && el('ul', {}, notes.map(note => el('li', {}, note)))),
    kind !== 'busy' && button('Dismiss', clearNotice)));
}
