// The addresses of the console's pages. They live in the fragment, so each can be bookmarked.

/** Leaves out the parameters that have no value. */
export function withQuery(path, parameters = {}) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => (value ?? '') !== '')).toString();
  return query ? `${path}?${query}` : path;
}

export const pageAddress = (page, parameters) => withQuery(`#/${page}`, parameters);

export const planAddress = ({guid, estate}, cascade) => pageAddress('entities/plan', {guid, estate, cascade});

export const cascadeAddress = ({id, estate}) => pageAddress('cascades/one', {id, estate});

export function currentAddress() {
  const url = new URL(location.hash.slice(1), location.origin);
  return {page: url.pathname.slice(1) || 'entities', parameters: Object.fromEntries(url.searchParams)};
}

/** Shows the page at an address, afresh if it is the current one. */
export function visit(address = location.hash) {
  if (address === location.hash) {
    dispatchEvent(new HashChangeEvent('hashchange'));
  } else {
    location.hash = address;
  }
}
