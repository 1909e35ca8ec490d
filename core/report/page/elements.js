'use strict';
// Building blocks. Strings only ever become text nodes, so no text is read as markup.
/* exported html, svg, readData, panel, caption, notice, chooser, showTip, PagedTable */

/** Sets attributes and `on...` listeners, and adds the children that are not empty. */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) {
      node.addEventListener(name.slice(2), value);
    } else if (value !== false && value !== undefined) {
      node.setAttribute(name, value);
    }
  }
  for (const child of children.flat(Infinity)) {
    if (child) node.append(child);
  }
  return node;
}

function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/** One of the page's blocks of data, or null if it has no such block. */
function readData(name) {
  const block = document.getElementById(`data-${name}`);
  return block && JSON.parse(block.textContent);
}

function panel(name, title, controls, ...contents) {
  return html('div', {class: `panel ${name}`},
      html('div', {class: 'bar'}, html('h3', {}, title), controls), contents);
}

function caption(...contents) {
  return html('p', {class: 'caption'}, contents);
}

function notice(kind, ...contents) {
  return html('p', {class: `notice ${kind}`}, contents);
}

/** Calls `choose` with an index into `names`, now and on each change. One name needs no menu. */
function chooser(label, names, choose, first = 0) {
  const menu = html('select', {'aria-label': label, 'onchange': () => choose(menu.selectedIndex)},
      names.map((name) => html('option', {}, name)));
  menu.selectedIndex = first;
  choose(first);
  return names.length > 1 && menu;
}

/** Shows `text` beside the pointer, or with none hides the tip. */
function showTip(event, text) {
  const tip = document.getElementById('tooltip');
  tip.hidden = !text;
  if (!text) return;
  tip.textContent = text;
  tip.style.left = `${Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20)}px`;
  tip.style.top = `${Math.min(event.clientY + 14, innerHeight - tip.offsetHeight - 4)}px`;
}

/** A sortable, searchable table that holds one page of its rows at a time. */
class PagedTable {
  /**
   * Each column has a `title`, the `value` of a row to sort by, and `text: true` if that is text.
   * `cells` draws a row, `name` gives the text to search, and `choose` is told of a click.
   */
  constructor({rows, columns, cells, name, choose, pageSize}) {
    Object.assign(this, {rows: [...rows], cells, name, choose, pageSize, page: 0, chosen: null});
    this.headers = columns.map((column) => {
      const header = html('th', {class: column.text && 'text', scope: 'col'},
          html('button', {onclick: () => this.sort(column, header)}, column.title));
      return header;
    });
    this.search = html('input', {
      'type': 'search',
      'placeholder': 'Search',
      'aria-label': 'Search',
      'hidden': rows.length <= pageSize,
      'oninput': () => this.draw(0),
    });
    this.body = html('tbody');
    this.pager = html('div', {class: 'bar', hidden: rows.length <= pageSize});
    this.element = html('div', {},
        html('div', {class: 'scroller'},
            html('table', {}, html('thead', {}, html('tr', {}, this.headers)), this.body)),
        this.pager);
    this.draw(0);
  }

  matches() {
    const query = this.search.value.toLowerCase();
    return this.rows.filter((row) => this.name(row).toLowerCase().includes(query));
  }

  /** Rows without a value go last in either direction. */
  sort({value, text}, header) {
    const sign = header.getAttribute('aria-sort') === 'ascending' ? -1 : 1;
    for (const other of this.headers) other.removeAttribute('aria-sort');
    header.setAttribute('aria-sort', sign > 0 ? 'ascending' : 'descending');
    const compare = text ? new Intl.Collator('en', {numeric: true}).compare : (a, b) => a - b;
    const missing = (row) => value(row) === null || value(row) === undefined;
    this.rows.sort((a, b) => missing(a) - missing(b) || sign * compare(value(a), value(b)) || 0);
    this.draw(0);
  }

  /** Marks `row`, and turns to its page. */
  reveal(row) {
    this.chosen = row;
    const place = this.matches().indexOf(row);
    this.draw(place < 0 ? this.page : Math.floor(place / this.pageSize));
  }

  draw(page) {
    this.page = page;
    const rows = this.matches();
    const first = page * this.pageSize;
    const end = Math.min(first + this.pageSize, rows.length);
    this.body.replaceChildren(...rows.slice(first, end).map((row) => html('tr', {
      class: row === this.chosen ? 'choosable chosen' : 'choosable',
      tabindex: 0,
      onclick: () => this.choose(row),
      onkeydown: (event) => event.key === 'Enter' && this.choose(row),
    }, this.cells(row))));
    const range = `${first + 1}–${end} of ${rows.length.toLocaleString('en')}`;
    const turn = (label, pages, disabled) =>
      html('button', {disabled, onclick: () => this.draw(page + pages)}, label);
    this.pager.replaceChildren(
        html('span', {class: 'caption'}, rows.length > 0 ? range : 'No match'),
        turn('Previous', -1, page === 0), turn('Next', 1, end === rows.length));
  }
}
