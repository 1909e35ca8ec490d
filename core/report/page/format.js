// Numbers and dates as the page words them.
/* exported whole, count, decimal, signed, pValue, span, shellWord, listOf, estimateOf */
/* exported dateTicks, positionTicks */

const MISSING = '–';
const HOUR = 3600;
const DAY = 24 * HOUR;
const MOST_TICKS = 8;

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
  if (days < 2 / 24) return count(Math.round(days * 24 * 60), 'minute');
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

function isoDate(seconds, unit) {
  const end = {year: -20, month: -17, day: -14, minute: -8}[unit];
  return new Date(seconds * 1000).toISOString().slice(0, end).replace('T', ' ');
}

/** A time in UTC, to the month, day or minute as suits a range of `range` seconds. */
function dateOf(seconds, range) {
  return isoDate(seconds, range > 1500 * DAY ? 'month' : range > 10 * DAY ? 'day' : 'minute');
}

function estimateOf([time, earliest, latest]) {
  const date = (seconds) => dateOf(seconds, 4 * (latest - earliest));
  return {time: `about ${date(time)}`, interval: `${date(earliest)} to ${date(latest)}`};
}

/** The multiples in [low, high] of the first of `steps` that has few enough; or none. */
function multiples(low, high, steps) {
  const step = steps.find((size) => (high - low) / size <= MOST_TICKS);
  const values = [];
  for (let value = Math.ceil(low / step) * step; value <= high; value += step) values.push(value);
  return values;
}

function roundSteps(unit) {
  return [1, 10, 100, 1e3, 1e4, 1e5].flatMap((power) => [1, 2, 5].map((n) => n * power * unit));
}

/** Ticks are [place, label]. */
function positionTicks(low, high) {
  return multiples(low, high, roundSteps(1)).map((position) => [position, whole(position)]);
}

function dateTicks(low, high) {
  const [minutes, hours, days] = [[1, 5, 15, 30], [1, 2, 3, 6, 12], [1, 2, 4, 7, 14]];
  let times = multiples(low, high,
      [minutes.map((n) => n * 60), hours.map((n) => n * HOUR), days.map((n) => n * DAY)].flat());
  let unit = times.every((time) => time % DAY === 0) ? 'day' : 'minute';
  if (times.length === 0) {
    const [first, last] = [low - 1, high].map((seconds) => new Date(seconds * 1000))
        .map((date) => 12 * date.getUTCFullYear() + date.getUTCMonth());
    const months = multiples(first + 1, last, [1, 2, 3, 6, ...roundSteps(12)]);
    times = months.map((month) => new Date(0).setUTCFullYear(0, month) / 1000);
    unit = months.every((month) => month % 12 === 0) ? 'year' : 'month';
  }
  return times.map((time) => [time, isoDate(time, unit)]);
}
