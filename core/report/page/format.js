// Numbers and dates as the page words them.
/* exported whole, count, decimal, signed, pValue, span, shellWord, listOf, percent, shortened */
/* exported dateText, zoneName, positionTicks, dateTicks */

const MISSING = '–';
const HOUR = 3600;
const DAY = 24 * HOUR;
const MONTHS = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ');

function whole(number) {
  return number === undefined || number === null ? MISSING : number.toLocaleString('en');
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

function percent(share) {
  return share > 0.995 ? 'over 99%' : `${Math.round(share * 100)}%`;
}

/** `text` within `length` characters. It loses its middle, since ids differ at their ends. */
function shortened(text, length) {
  const characters = [...text];
  if (characters.length <= length) return text;
  characters.splice(Math.floor(length / 3), characters.length - length + 1, '…');
  return characters.join('');
}

/** The parts of a date that `parts` names, such as 'day month'. */
function datePart(seconds, parts) {
  const date = new Date(seconds * 1000);
  const values = {
    day: date.getUTCDate(),
    month: MONTHS[date.getUTCMonth()],
    year: date.getUTCFullYear(),
    clock: date.toISOString().slice(-13, -8),
  };
  return parts.replace(/[a-z]+/g, (part) => values[part]);
}

/** A time as exactly as it is known. An instant is given in `zone`, in seconds east of UTC. */
function dateText({text, start, offset}, zone = offset) {
  if (/^[^/]*T[^/]*$/.test(text)) return datePart(start + zone, 'day month year, clock');
  if (/^\d{4}-\d\d-\d\d(Z|[+-][\d:]+)?$/.test(text)) {
    return datePart(start + offset, 'day month year');
  }
  if (/^\d{4}-\d\d$/.test(text)) return datePart(start, 'month year');
  return text.replace(/^\.\.\//, 'by ').replace(/^(.*)\/\.\.$/, 'from $1').replace('/', ' to ')
      .replace(/^(.*)[~%]$/, 'c. $1');
}

function zoneName(zone) {
  return zone === 0 ? 'UTC' : `UTC${zone < 0 ? '−' : '+'}${datePart(Math.abs(zone), 'clock')}`;
}

/** The multiples in [low, high] of the first of `steps` that has about `most`; or none. */
function multiples(low, high, steps, most) {
  const size = steps.find((candidate) => (high - low) / candidate <= most);
  const values = [];
  for (let value = Math.ceil(low / size) * size; value <= high; value += size) values.push(value);
  return values;
}

function roundSteps(unit) {
  return [1, 10, 100, 1e3, 1e4, 1e5].flatMap((power) => [1, 2, 5].map((n) => n * power * unit));
}

/** Ticks are [place, label]. */
function positionTicks(low, high, most) {
  return multiples(low, high, roundSteps(1), most).map((position) => [position, whole(position)]);
}

function dateTicks(low, high, most, zone) {
  const [minutes, hours, days] = [[1, 5, 15, 30], [1, 2, 3, 6, 12], [1, 2, 4, 7, 14]];
  let times = multiples(low + zone, high + zone,
      [minutes.map((n) => n * 60), hours.map((n) => n * HOUR), days.map((n) => n * DAY)].flat(),
      most);
  let partsOf = (time) => time % DAY === 0 ? 'day month' : 'clock';
  if (times.length === 0) {
    const [first, last] = [low - 1, high].map((seconds) => new Date((seconds + zone) * 1000))
        .map((date) => 12 * date.getUTCFullYear() + date.getUTCMonth());
    const months = multiples(first + 1, last, [1, 2, 3, 6, ...roundSteps(12)], most);
    times = months.map((month) => new Date(0).setUTCFullYear(0, month) / 1000);
    partsOf = () => months.every((month) => month % 12 === 0) ? 'year' : 'month year';
  }
  return times.map((time) => [time - zone, datePart(time, partsOf(time))]);
}
