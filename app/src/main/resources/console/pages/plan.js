// What a delete would take, and the button that deletes exactly that.
import {cascadeAddress, planAddress, visit} from '../address.js';
import {get, post} from '../api.js';
import {commandButton} from '../command.js';
import {checkbox, el, heading, warning} from '../dom.js';
import {entities} from '../format.js';
import {counts} from '../radius/counts.js';
import {OVERVIEW} from '../radius/folds.js';
import {radius} from '../radius/radius.js';
import {typeLabel} from '../systems.js';

export async function planPage({guid, estate, cascade: given}, {status, signal}) {
  const cascade = given !== 'false';
  const plan = await get('plan', {guid, estate, cascade, ...OVERVIEW});
  const {root, tree} = plan;
  const more = part => get('plan', {guid, estate, cascade, plan: plan.fingerprint, ...part}).then(shown => shown.tree);
  return [
    heading(root.name, [typeLabel(root.typeName), ` · A delete would take ${sizeOf(plan)}.`],
      el('label', {}, checkbox({checked: !cascade, onchange: () => visit(planAddress(root, !cascade))}), 'Only what it owns'),
      deleteButton(plan, cascade, status.admin)),
    caveats(plan),
    radius(tree, more, signal),
  ];
}

const sizeOf = plan => (plan.complete ? '' : 'at least ') + entities(plan.tree.size);

const caveats = plan => [
  !plan.complete && warning('This passes limits.cascade, so only some branches are shown, without what leads to them. ',
    'A delete would be held until you release it.'),
  !plan.exact && warning('This plan is approximate: the graph kept changing while it was read.'),
];

function deleteButton(plan, cascade, admin) {
  const {guid, estate, name} = plan.root;
  const hard = checkbox({checked: plan.mode === 'HARD'});
  return commandButton({
    label: 'Delete…',
    admin,
    question: {
      title: `Delete ${name}?`,
      verb: `Delete ${sizeOf(plan)}`,
      danger: true,
      body: [
        counts(plan.tree),
        caveats(plan),
        el('p', {}, 'If the plan has changed since it was shown, nothing is deleted.'),
        el('label', {}, hard, 'Delete for good: it cannot be restored'),
      ],
    },
    send: () => post('delete', {estate}, {guid, cascade, mode: hard.checked ? 'HARD' : 'SOFT', plan: plan.fingerprint}),
    next: outcome => cascadeAddress({id: outcome.cascade, estate}),
  });
}
