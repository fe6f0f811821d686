// The part of a plan or a cascade that is in view. Its cost depends on what is open, not on the size of the whole.
//
// An item is a branch {id, entity, size, parent, groups, open}, or a fold {id, typeName, count, size, parent, branches, shown},
// which stands for those children of one type that are not shown.
import {number} from '../format.js';

const FIRST_SHOWN = 2;
const FIRST_ROWS = 13;
const STEP = 10;

/** The window of the first request. */
export const OVERVIEW = {limit: FIRST_SHOWN + 1};

export class Folds {
  #top;
  #more;

  /** @param more fetches another window of the outline */
  constructor(outline, more) {
    this.#more = more;
    this.#top = {open: true, groups: outline.groups.map(group => toFold(group))};
    const queue = this.roots();
    let rows = queue.length;
    for (const item of queue) {
      const below = item.entity ? childrenOf({...item, open: true}) : [];
      if (below.length > 0 && (!item.parent || rows + below.length - 1 <= FIRST_ROWS)) {
        item.open = true;
        rows += below.length - 1;
        queue.push(...below);
      }
    }
  }

  roots() {
    return childrenOf(this.#top);
  }

  /** Shows the next few of a fold, and resolves to them. */
  async unfold(fold) {
    const {branches, parent, shown} = fold;
    const {groups} = await this.#more(
      {parent: parent?.entity.guid, childType: fold.typeName, offset: shown, limit: STEP, depth: 2});
    // A second click may have fetched the same window.
    if (fold.shown === shown) {
      branches.splice(shown, Infinity, ...groups.flatMap(group => group.branches).map(branch => toBranch(branch, parent)));
      fold.shown = branches.length;
    }
    return branches.slice(shown);
  }
}

export const childrenOf = item => item.open
  ? item.groups.flatMap(fold => [...fold.branches.slice(0, fold.shown), ...fold.shown < fold.count ? [fold] : []])
  : [];

export const pathTo = branch => branch ? [...pathTo(branch.parent), branch] : [];

export const foldTitle = ({count, shown, typeName}) => `${number(count - shown)} ${shown > 0 ? 'more ' : ''}${typeName}`;

/** How many entities lie out of view below an item, a fold's own members apart. */
export function hiddenBelow(item) {
  if (item.entity) {
    return item.open ? 0 : item.size - 1;
  }
  const inView = item.branches.slice(0, item.shown).reduce((sum, branch) => sum + branch.size, 0);
  return item.size - inView - (item.count - item.shown);
}

function toBranch({entity, size, groups}, parent) {
  const branch = {id: entity.guid, entity, size, parent, open: false};
  branch.groups = groups.map(group => toFold(group, branch));
  return branch;
}

/** A fold never starts with one member that is at hand: that would take the same room as the member. */
function toFold({typeName, count, size, branches}, parent) {
  return {
    id: `${parent?.id}/${typeName}`,
    typeName,
    count,
    size,
    parent,
    branches: branches.map(branch => toBranch(branch, parent)),
    shown: Math.min(branches.length, count <= FIRST_SHOWN + 1 ? count : FIRST_SHOWN),
  };
}
