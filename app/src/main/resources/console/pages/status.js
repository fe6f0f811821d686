// Throughput, lag, estates and alerts, kept current.
import {post} from '../api.js';
import {commandButton} from '../command.js';
import {box, el, fill, heading, muted, warning} from '../dom.js';
import {number} from '../format.js';
import {KEPT, trend, watch} from '../readings.js';
import {table} from '../table.js';

const FIGURES = {messages: 'Messages a second', events: 'Events a second', deletes: 'Deletes a second', lag: 'Lag, in records'};

const counter = (title, name) => ({title, cell: item => number(item[name]), numeric: true});

const ESTATES = [
  {title: 'Estate', cell: estate => estate.name},
  {title: 'Instance', cell: estate => estate.owner ?? muted('none')},
  {title: 'Alerts', cell: ({error, alerts}) => error ? warning(error) : alerts.length > 0 ? alerts.map(text => warning(text)) : muted('none')},
  counter('Held', 'held'),
];

const INSTANCES = [
  {title: 'Instance, since it started', cell: instance => instance.address},
  counter('Messages', 'messages'),
  counter('Events', 'events'),
  counter('Deletes', 'deletes'),
  counter('Dead letters', 'deadLetters'),
  counter('Lag', 'lag'),
];

export function statusPage(parameters, {status: first, signal}) {
  const live = el('div');
  const show = ({status, error}) => fill(live, error ? warning(error.message) : [
    box('tiles', Object.entries(FIGURES).map(([name, title]) => tile(title, trend.map(reading => reading[name])))),
    box('card', table(ESTATES, status.estates)),
    box('card', table(INSTANCES, status.instances)),
  ]);
  show({status: first});
  watch(show, signal);
  return [
    heading('Status', 'The charts cover the last two minutes in which this tab was in view.',
      first.estates.some(estate => estate.alerts.length > 0) && commandButton({
        label: 'Clear alerts…',
        admin: first.admin,
        question: {title: 'Clear the alerts?', verb: 'Clear', body: el('p', {}, 'Every estate forgets its alerts.')},
        send: () => post('alerts/clear'),
      })),
    live,
  ];
}

const tile = (title, values) =>
  box('card tile', muted(title), el('strong', {}, values.length > 0 ? number(values.at(-1)) : '…'), sparkline(values));

function sparkline(values) {
  const [svg, line] = ['svg', 'polyline'].map(tag => document.createElementNS('http://www.w3.org/2000/svg', tag));
  const top = Math.max(1, ...values);
  svg.setAttribute('viewBox', `1 -0.05 ${KEPT - 1} 1.1`);
  svg.setAttribute('preserveAspectRatio', 'none');
  line.setAttribute('points', values.map((value, i) => `${KEPT - values.length + i + 1},${1 - value / top}`).join(' '));
  svg.ariaHidden = 'true';
  svg.append(line);
  return svg;
}
