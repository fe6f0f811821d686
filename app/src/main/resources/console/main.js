// Shows the page that the address names. A page is a function of its parameters and {status, signal}.
import {currentAddress} from './address.js';
import {get} from './api.js';
import {box, empty, failure, fill} from './dom.js';
import {markPage, startHeader} from './header.js';
import {clearNotice} from './notice.js';
import {cascadePage} from './pages/cascade.js';
import {cascadesPage, heldPage} from './pages/cascades.js';
import {deadLetterPage, deadLettersPage} from './pages/dead-letters.js';
import {entitiesPage} from './pages/entities.js';
import {planPage} from './pages/plan.js';
import {statusPage} from './pages/status.js';
import {keepReading, record} from './readings.js';

const PAGES = new Map([
  ['entities', entitiesPage],
  ['entities/plan', planPage],
  ['cascades', cascadesPage],
  ['cascades/one', cascadePage],
  ['held', heldPage],
  ['dead-letters', deadLettersPage],
  ['dead-letters/one', deadLetterPage],
  ['status', statusPage],
]);

const missingPage = () => box('card', empty('There is no such page', 'Choose one above.'));
const main = document.querySelector('main');
let leaving = new AbortController();

async function show() {
  leaving.abort();
  leaving = new AbortController();
  const {signal} = leaving;
  fill(main, box('empty loading', 'Loading…'));
  const content = await build(signal).catch(error => box('card', failure(error, show)));
  if (!signal.aborted) {
    fill(main, content);
    document.title = [main.querySelector('h1')?.textContent, 'Topple'].filter(Boolean).join(' · ');
    (main.querySelector('[type=search]') ?? main).focus({preventScroll: true});
  }
}

async function build(signal) {
  const {page, parameters} = currentAddress();
  markPage(page);
  const status = await get('status');
  record(status);
  return (PAGES.get(page) ?? missingPage)(parameters, {status, signal});
}

addEventListener('hashchange', show);
addEventListener('click', event => event.target.closest('a') && clearNotice());
startHeader();
show().then(keepReading);
