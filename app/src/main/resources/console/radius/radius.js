// A blast radius: the counts, the graph or the list, and why the chosen entity is in it.
import {box, button, el, fill, muted} from '../dom.js';
import {notify} from '../notice.js';
import {typeLabel} from '../systems.js';
import {counts} from './counts.js';
import {childrenOf, Folds, pathTo} from './folds.js';
import {Graph} from './graph.js';
import {list} from './list.js';

const ZOOM_STEP = 1.25;
const HINT = 'Choose an entity to see why it is here and what is below it. Choose a group to unfold it.';

/** @param more fetches another window of the outline */
export function radius(outline, more, signal) {
  const folds = new Folds(outline, more);
  const canvas = el('div', {className: 'graph', role: 'img', ariaLabel: 'A graph of the entities. The list has the same.'});
  const rows = el('div', {className: 'rows', hidden: true});
  const why = el('div', {className: 'why', ariaLive: 'polite'});
  const zoom = box('switch zoom',
    el('button', {ariaLabel: 'Zoom out', onclick: () => graph.zoom(1 / ZOOM_STEP)}, '−'),
    el('button', {ariaLabel: 'Zoom in', onclick: () => graph.zoom(ZOOM_STEP)}, '+'),
    button('Centre', () => graph.frame()));
  const tabs = [button('Graph', () => view(canvas)), button('List', () => view(rows))];
  let graph;
  let chosen;

  function view(shown) {
    [canvas, rows].forEach((pane, i) => {
      pane.hidden = pane !== shown;
      tabs[i].ariaPressed = String(pane === shown);
    });
    zoom.hidden = canvas.hidden;
    if (shown === canvas) {
      graph?.frame();
    }
  }

  /** A closed entity opens at once. An open one closes only if it was chosen already. */
  async function choose(item) {
    if (item.entity) {
      item.open = !(item.open && item === chosen);
      moveTo([item, ...childrenOf(item)], item);
    } else {
      await folds.unfold(item).then(added => moveTo([...added, item], item.parent), error => notify('failed', error.message));
    }
  }

  function moveTo(items, anchor) {
    if (!signal.aborted) {
      chosen = items.find(item => item.entity);
      draw(anchor);
      graph?.reveal(items);
      rows.querySelector('[aria-current]')?.focus();
    }
  }

  function draw(anchor) {
    graph?.draw(folds.roots(), pathTo(chosen), anchor);
    fill(rows, list(folds.roots(), chosen, choose));
    fill(why, chosen ? pathTo(chosen).map(hop) : muted(HINT));
  }

  // The graph needs a size, which its container has only once it is on the page.
  const sized = new ResizeObserver(() => {
    if (canvas.clientWidth > 0) {
      sized.disconnect();
      graph = new Graph(canvas, choose, signal);
      draw();
      graph.frame();
    }
  });
  sized.observe(canvas);
  view(canvas);
  draw();
  return box('card radius', box('bar', counts(outline), box('actions', zoom, box('switch', tabs))), canvas, rows, why);
}

const hop = ({entity, parent}) => el('span', {className: 'hop'},
  parent && muted(`→ ${entity.rule}${entity.via ? ` (${entity.via})` : ''} → `),
  typeLabel(entity.typeName), ' ', el('b', {}, entity.name), ' ');
