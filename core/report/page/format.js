// Numbers and dates as the page words them.
/* exported whole, count, decimal, signed, pValue, span, shellWord, listOf, dateOf, estimateOf */

const MISSING = '–';
const DAY = 86400;

function whole(number) {
  return number === undefined ? MISSING : number.toLocaleString('en');
}

function count(number, noun) {
  return `${whole(number)} ${noun}${number === 1 ? '' : 's'}`;
}

function decimal(number) {
  if (number === null) return MISSING;
  return (number <= -0.005 ? '−' : '') + (Math.abs(number) + 1e-9).toFixed(2);
}

function signed(number) {
  return (number >= 0.005 ? '+' : '') + decimal(number);
}

function pValue(p) {
  return p < 0.001 ? 'p < 0.001' : `p = ${p.toFixed(3)}`;
}

function span(days) {
  if (days === null) return MISSING;
  if (days < 2) return count(Math.round(days * 24), 'hour');
  return days < 1000 ? count(Math.round(days), 'day') : count(Math.round(days / 365.25), 'year');
}

/** `text` as one word of a shell command that the reader may paste. */
function shellWord(text) {
  return /^\w[\w.-]*$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

function listOf(names) {
  return new Intl.ListFormat('en-GB').format(names);
}

/** A time in UTC, to the month, day or minute as suits a range of `range` seconds. */
function dateOf(seconds, range) {
  const end = range > 1500 * DAY ? -17 : range > 10 * DAY ? -14 : -8;
  return new Date(seconds * 1000).toISOString().slice(0, end).replace('T', ' ');
}

function estimateOf([time, earliest, latest]) {
  const date = (seconds) => dateOf(seconds, 4 * (latest - earliest));
  return {time: `about ${date(time)}`, interval: `${date(earliest)} to ${date(latest)}`};
}
