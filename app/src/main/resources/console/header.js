// Keeps the header's figures current, and marks the open page.
import {fill} from './dom.js';
import {number} from './format.js';
import {lagOf, trend, watch} from './readings.js';
import {forgetToken, token} from './token.js';

const part = id => document.getElementById(id);

export function startHeader() {
  part('sign-out').onclick = () => {
    forgetToken();
    location.reload();
  };
  watch(({status}) => {
    part('sign-out').hidden = !token();
    fill(part('pulse'), status ? pulse(status) : 'Not connected');
    const total = count => String(status?.estates.reduce((sum, estate) => sum + count(estate), 0) || '');
    fill(part('held'), total(estate => estate.held));
    fill(part('alerts'), total(estate => estate.alerts.length + (estate.error ? 1 : 0)));
  });
}

export function markPage(page) {
  for (const link of document.querySelectorAll('nav a')) {
    link.ariaCurrent = link.hash === `#/${page.split('/')[0]}` ? 'page' : null;
  }
}

const pulse = status => [
  trend.length > 0 && `Messages ${number(trend.at(-1).messages)}/s`,
  `Lag ${number(lagOf(status))}`,
  token() && status.user + (status.admin ? '' : ' (read-only)'),
].filter(Boolean).join('  ·  ');
