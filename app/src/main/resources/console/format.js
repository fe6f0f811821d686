// Numbers, times and offsets as people read them.

export const number = value => value.toLocaleString('en', {maximumFractionDigits: 1});

export const entities = count => `${number(count)} ${count === 1 ? 'entity' : 'entities'}`;

export const time = millis => new Date(millis).toLocaleString([], {dateStyle: 'medium', timeStyle: 'medium'});

export const source = ({topic, partition, offset}) => `${topic}, partition ${partition}, offset ${offset}`;

/** `refusedAgain` and `REFUSED_AGAIN` become `refused again`. */
export const words = name => name.replace(/([a-z])([A-Z])/g, '$1 $2').replaceAll('_', ' ').toLowerCase();
