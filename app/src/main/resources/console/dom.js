// Builds elements. A string is always a text node, so no name can become markup.

/** Children may be nested in arrays, and falsy ones are left out. */
export function el(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  fill(element, ...children);
  return element;
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
}

export const box = (className, ...children) => el('div', {className}, children);

export const muted = (...children) => el('span', {className: 'muted'}, children);

export const button = (label, onclick, className = '') => el('button', {type: 'button', onclick, className}, label);

export const checkbox = properties => el('input', {type: 'checkbox', ...properties});

export const heading = (title, lead, ...actions) =>
  box('heading', box('titles', el('h1', {}, title), el('p', {className: 'muted'}, lead)), box('actions', actions));

export const empty = (title, ...advice) => box('empty', el('h2', {}, title), el('p', {}, advice));

export const warning = (...text) => el('p', {className: 'warning'}, text);

export const failure = (error, retry) =>
  el('div', {className: 'empty failure', role: 'alert'}, el('p', {}, error.message), button('Try again', retry));
