// A sortable table that shows one page of its rows, and becomes a list of cards on a phone.
/* global address, step, caption, html, whole */
/* exported PAGE_ROWS, sortedRows, drawTable */

const PAGE_ROWS = 15;
const COLLATOR = new Intl.Collator('en', {numeric: true});

/**
 * `rows` in the order that the address has under `key`: a column's title, after a minus sign if
 * it descends. Rows without a value go last in either direction.
 */
function sortedRows(rows, columns, key) {
  const choice = address.get(key) || '';
  const column = columns.find(({title}) => title === choice.replace(/^-/, ''));
  if (!column) return rows;
  const sign = choice.startsWith('-') ? -1 : 1;
  const compare = column.text ? COLLATOR.compare : (a, b) => a - b;
  const missing = (value) => value === null || value === undefined || value === '';
  return rows.map((row) => [column.value(row), row])
      .sort(([a], [b]) => missing(a) - missing(b) || sign * compare(a, b) || 0)
      .map(([, row]) => row);
}

function drawHeader({title, text, meaning}, keys) {
  const choice = address.get(keys.sort);
  const order = choice === title ? 'ascending' : choice === `-${title}` && 'descending';
  const changes = {[keys.sort]: choice === title ? `-${title}` : title, [keys.page]: null};
  return html('th', {'class': text && 'text', 'scope': 'col', 'aria-sort': order, 'title': meaning},
      step(title, `${keys.sort} ${title}`, changes));
}

/**
 * Each column has a `title`, the `value` of a row to sort by, `text: true` if that is text, and
 * may `draw` it. `keys` are the address's for the `sort` and the `page`. `rows` are sorted.
 */
function drawTable(rows, columns, keys) {
  const pages = Math.ceil(rows.length / PAGE_ROWS);
  const page = Math.max(Math.min(Math.trunc(address.get(keys.page)) || 1, pages), 1);
  const shown = rows.slice((page - 1) * PAGE_ROWS, page * PAGE_ROWS);
  const cell = (row, {title, text, value, draw = value}) =>
    html('td', {'class': text && 'text', 'data-title': title}, draw(row));
  const first = (page - 1) * PAGE_ROWS + 1;
  return [
    html('div', {class: 'scroller'}, html('table', {class: 'cards'},
        html('thead', {}, html('tr', {}, columns.map((column) => drawHeader(column, keys)))),
        html('tbody', {},
            shown.map((row) => html('tr', {}, columns.map((column) => cell(row, column))))))),
    pages === 0 && caption('No match'),
    pages > 1 && html('div', {class: 'bar pager'},
        caption(`${whole(first)}–${whole(first + shown.length - 1)} of ${whole(rows.length)}`),
        step('Previous', `${keys.page} back`, page > 1 && {[keys.page]: page - 1}),
        step('Next', `${keys.page} on`, page < pages && {[keys.page]: page + 1})),
  ];
}
