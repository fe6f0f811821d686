// Draws the items in view as a tree that grows to the right, with the rule on each edge.
import {number} from '../format.js';
import {colourOf} from '../systems.js';
import {childrenOf, foldTitle, hiddenBelow} from './folds.js';

const NODE = {width: 236, height: 38};
const COLUMN = 376;
const ROW = 46;
const MARGIN = 20;
const READABLE_ZOOM = 0.8;
const NAME_LENGTH = 32;
const FONT = {'font-family': 'system-ui, Liberation Sans, sans-serif', 'font-size': 12};

const STYLE = Object.entries({
  node: {
    ...NODE, ...FONT, shape: 'round-rectangle', label: 'data(label)', color: '#1d2430',
    'text-wrap': 'wrap', 'text-valign': 'center', 'line-height': 1.25,
    'background-color': 'data(colour)', 'background-opacity': 0.1, 'border-color': 'data(colour)', 'border-width': 1.2,
  },
  'node.fold': {'background-opacity': 0, 'border-style': 'dashed'},
  'node.chosen': {'background-opacity': 0.22, 'border-width': 2.5},
  edge: {
    ...FONT, width: 1.2, 'line-color': '#b4bcc9', 'target-arrow-color': '#b4bcc9', 'target-arrow-shape': 'triangle',
    'arrow-scale': 0.8, 'curve-style': 'round-taxi', 'taxi-direction': 'rightward', 'taxi-turn': 16, 'taxi-radius': 6,
    'target-label': 'data(rule)', 'target-text-offset': 62, 'target-text-margin-y': -8, color: '#566072', events: 'no',
  },
  'edge.fold': {'line-style': 'dashed'},
  'edge.chosen': {width: 2, 'line-color': '#394354', 'target-arrow-color': '#394354', color: '#1d2430', 'z-index': 1},
}).map(([selector, style]) => ({selector, style}));

export class Graph {
  #cy;

  /** The container must be on the page. */
  constructor(container, onChoose, signal) {
    this.#cy = cytoscape({
      container, style: STYLE, pixelRatio: 2, minZoom: 0.2, maxZoom: 2, autoungrabify: true, autounselectify: true,
    });
    this.#cy.on('tap', 'node', event => onChoose(event.target.scratch('item')));
    this.#cy.on('mouseover mouseout', 'node', event => container.classList.toggle('pointing', event.type === 'mouseover'));
    signal.addEventListener('abort', () => this.#cy.destroy());
  }

  /** Marks the path, and keeps the item `anchor` where it is on the screen. */
  draw(roots, path, anchor) {
    const cy = this.#cy;
    const before = anchor && cy.$id(anchor.id).renderedPosition();
    cy.batch(() => {
      cy.elements().remove();
      cy.add(layOut(roots));
      path.forEach(({id}) => cy.$id(`to ${id}`).addClass('chosen'));
      cy.$id(path.at(-1)?.id).addClass('chosen');
    });
    if (before) {
      const after = cy.$id(anchor.id).renderedPosition();
      cy.panBy({x: before.x - after.x, y: before.y - after.y});
    }
  }

  /** Pans no further than it takes to see the items, or the first of them if they do not fit. */
  reveal(items) {
    const cy = this.#cy;
    const ids = new Set(items.map(item => item.id));
    const {x1, x2, y1, y2} = cy.nodes().filter(node => ids.has(node.id())).renderedBoundingBox();
    const shift = (start, end, room) => Math.max(MARGIN - start, Math.min(0, room - MARGIN - end));
    cy.panBy({x: shift(x1, x2, cy.width()), y: shift(y1, y2, cy.height())});
  }

  /** Shows everything, or as much from the root on as can be read. */
  frame() {
    const cy = this.#cy;
    cy.resize().fit(MARGIN);
    cy.zoom(Math.min(1.1, Math.max(READABLE_ZOOM, cy.zoom())));
    cy.center();
    cy.panBy({x: Math.max(0, MARGIN - cy.elements().renderedBoundingBox().x1), y: 0});
  }

  zoom(factor) {
    const cy = this.#cy;
    cy.zoom({level: cy.zoom() * factor, renderedPosition: {x: cy.width() / 2, y: cy.height() / 2}});
  }
}

/** Each leaf has a row of its own, and a parent sits level with the middle of its children. */
function layOut(roots) {
  const elements = [];
  let rows = 0;
  function place(item, depth) {
    const below = childrenOf(item).map(child => place(child, depth + 1));
    const y = below.length > 0 ? (below[below.length >> 1] + below[(below.length - 1) >> 1]) / 2 : ROW * rows++;
    const {id, entity, parent} = item;
    const classes = entity ? '' : 'fold';
    const data = {id, label: label(item), colour: colourOf((entity ?? item).typeName)};
    elements.push({data, classes, position: {x: depth * COLUMN, y}, scratch: {item}});
    if (parent) {
      elements.push({data: {id: `to ${id}`, source: parent.id, target: id, rule: entity?.rule ?? ''}, classes});
    }
    return y;
  }
  roots.forEach(root => place(root, 0));
  return elements;
}

function label(item) {
  const hidden = hiddenBelow(item);
  if (!item.entity) {
    return foldTitle(item) + (hidden > 0 ? `\nand ${number(hidden)} below them` : '');
  }
  return `${shorten(item.entity.name)}\n${item.entity.typeName}${hidden > 0 ? `  +${number(hidden)}` : ''}`;
}

/** The end of a name is what tells it from its siblings. */
function shorten(name) {
  const letters = [...name.replace(/\s+/g, ' ')];
  return letters.length > NAME_LENGTH ? `…${letters.slice(1 - NAME_LENGTH).join('').replace(/^\./, '')}` : letters.join('');
}
