// Each traced fact as a small chart of its values over time.
/* global address, patternOf, step, byFrequency, groupBy, caption, html, joined, panel, replace */
/* global svg, withAttributes, canvasOf, drawDot, horizontalAxis, saveButton, scale, count */
/* global shortened, whole, showReader, choosing, chosenItem, documentLink, drawSourceLegend */
/* global whenText */
/* exported drawNews, factsPanel */

const FACTS_AT_ONCE = 6;
const MOST_VALUE_ROWS = 6;
const MOST_NEWS = 3;

/** Where each statement lies from `bottom` to `top`, and the ticks as [place, label]. */
function valueAxis(statements, bottom, top) {
  const figures = statements.filter(({number}) => number !== null);
  if (figures.length === statements.length) {
    const y = scale(figures.flatMap(({number, number_high: high}) => [number, high ?? number]),
        bottom, top);
    // The ticks are values as written: the extremes, and then any that have room.
    const sorted = [...figures].sort((a, b) => a.number - b.number);
    const ticks = [];
    for (const {number, value} of [sorted[0], sorted[sorted.length - 1], ...sorted]) {
      const apart = ticks.every(([place]) => Math.abs(place - y(number)) > 15);
      if (apart) ticks.push([y(number), value]);
    }
    return {of: ({number}) => y(number), high: ({number_high: high}) => high && y(high), ticks};
  }
  // Statements of one value share the document that first gave it.
  const common = byFrequency(statements.map((each) => each.first_id));
  const named = common.slice(0, MOST_VALUE_ROWS - (common.length > MOST_VALUE_ROWS));
  const rows = [...groupBy(statements, (each) => each.first_id)]
      .filter(([key]) => named.includes(key));
  const labels = rows.map(([, [{value}]]) => value);
  if (named.length < common.length) labels.push('other');
  const y = scale([0, labels.length - 1], bottom, top);
  const places = new Map(rows.map(([key], row) => [key, y(row)]));
  return {
    of: (statement) => places.get(statement.first_id) ?? top,
    high: () => null,
    ticks: labels.map((label, row) => [y(row), label]),
  };
}

function drawFactChart(cluster, {fact, label}, statements, width) {
  const [top, bottom, height] = [10, 98, 128];
  const values = valueAxis(statements, bottom, top);
  const labels = values.ticks.map(([, text]) => shortened(text, 20));
  const left = 20 + 6.2 * Math.max(...labels.map((text) => text.length));
  const items = [...cluster.byIndex.values()];
  const axis = horizontalAxis(cluster, items, cluster.timed, left, width - 24);
  const at = (statement) => [axis.of(statement.item), values.of(statement)];
  const steps = statements.map(at).map(([x, y], i) => i === 0 ? `M${x} ${y}` : `H${x}V${y}`);
  return canvasOf(width, height, label, axis.draw(bottom + 8, bottom + 12, height - 4),
      values.ticks.map(([y], i) => [
        svg('path', {class: 'grid', d: `M${left - 6} ${Math.round(y) + 0.5}H${width}`}),
        svg('text', {'x': left - 12, 'y': y + 4, 'text-anchor': 'end'}, labels[i]),
      ]),
      svg('path', {class: 'axis', d: steps.join('')}),
      statements.map((statement) => {
        const [{item}, [x, y], high] = [statement, at(statement), values.high(statement)];
        return svg('g', {'data-document': statement.document, 'data-fact': fact},
            high && svg('path', {class: 'link', stroke: item.color, d: `M${x} ${y}V${high}`}),
            svg('circle', {class: 'reach', cx: x, cy: y, r: 10}),
            drawDot(cluster, item, x, y, statements.length > 60 ? 2 : 3.5));
      }));
}

/** A fact's label, with `value` in its blank. */
function drawFact(label, value) {
  const [before, ...rest] = label.split('___');
  const after = rest.join('___');
  // The label "the ___th floor" has the value "25th".
  const [suffix] = /^\p{L}*/u.exec(after);
  return [before, html('b', {class: 'value'}, value),
    after.slice(value.endsWith(suffix) ? suffix.length : 0)];
}

/** The most important facts to which `item` gives a value that no earlier document gave. */
function drawNews(cluster, item) {
  const news = cluster.facts.filter(({document: index, first_id: first, fact}) =>
    index === item.index && first === index && fact <= cluster.fact_summary.length);
  const line = ({fact, value}) =>
    html('li', {dir: 'auto'}, drawFact(cluster.fact_summary[fact - 1].label, value));
  return news.length > 0 && html('div', {class: 'news'}, caption('First to say'),
      html('ul', {}, news.slice(0, MOST_NEWS).map(line)));
}

function drawStatement(cluster, {fact, item, value, text, status, first_id: firstIndex,
  first_guessed: guessed}) {
  const first = cluster.byIndex.get(firstIndex);
  const at = text.indexOf(value);
  const sentence = at < 0 ? text :
    [text.slice(0, at), html('b', {}, value), text.slice(at + value.length)];
  const credit = first === item ? 'the first to say so' :
    first && [`${status}, first in `, documentLink(first)];
  const source = withAttributes(documentLink(item, `fact ${fact}`), {onclick: showReader});
  return [
    html('q', {dir: 'auto'}, sentence),
    caption(joined([source, whenText(cluster, item), credit]),
        credit && guessed > 0 && ' (if the order is right)'),
  ];
}

/** Draws a card, and returns it with a function that shows the chosen statement. */
function factCard(cluster, summary, statements, width) {
  const {fact, label, latest, settled} = summary;
  const since = cluster.byIndex.get(summary.since_id);
  const isChosen = ({item}) => address.get('fact') === String(fact) && item === chosenItem(cluster);
  const chosen = () => statements.find(isChosen) || statements[statements.length - 1];
  const sinceText = since ? ` since ${whenText(cluster, since) || since.name}` : '';
  const onkeydown = (event) => {
    const move = {ArrowLeft: -1, ArrowRight: 1}[event.key];
    const next = statements[statements.indexOf(chosen()) + move];
    if (!next) return;
    event.preventDefault();
    address.go({...choosing(next.item), fact}, {small: true});
  };
  const chart = html('div', {'class': 'chart', 'tabindex': 0, 'role': 'group', onkeydown,
    'aria-label': `${label}. The arrow keys go through the statements.`},
      drawFactChart(cluster, summary, statements, width));
  const quote = html('div', {'aria-live': 'polite'});
  const element = html('figure', {},
      html('figcaption', {},
          html('h3', {dir: 'auto'}, drawFact(label, latest)),
          saveButton(`fact ${fact}`, chart)),
      caption(`${count(summary.values, 'value')} · `,
          settled ? `settled${sinceText}` : 'not settled'),
      chart, quote);
  const update = () => {
    for (const mark of chart.querySelectorAll('[data-document]')) {
      mark.classList.toggle('chosen', Number(mark.dataset.document) === chosen().document);
    }
    replace(quote, drawStatement(cluster, chosen()));
  };
  return {element, update};
}

function factsPanel(cluster) {
  const statementsOf = groupBy(
      cluster.facts.map((row) => ({...row, item: cluster.byIndex.get(row.document)})),
      ({fact}) => fact);
  // Where the table is cut short, so may its last fact be.
  if (cluster.cutShort.includes('facts')) statementsOf.delete([...statementsOf.keys()].pop());
  const facts = cluster.fact_summary.filter(({fact}) => statementsOf.has(fact));
  if (facts.length === 0) return null;

  const grid = html('div', {class: 'facts-grid'});
  const more = html('div', {class: 'bar pager'});
  let cards = [];
  address.watch(['find', 'facts', 'width'], () => {
    const pattern = patternOf('find');
    const found = facts.filter(({fact, label}) => !pattern || pattern.test(label) ||
        statementsOf.get(fact).some(({text}) => pattern.test(text)));
    const shown = found.slice(0, Math.max(Number(address.get('facts')) || 0, FACTS_AT_ONCE));
    const width = Math.floor(parseFloat(getComputedStyle(grid).gridTemplateColumns)) || 300;
    cards = shown.map((row) => factCard(cluster, row, statementsOf.get(row.fact), width));
    replace(grid, cards.map((card) => card.element));
    replace(more,
        caption(`${whole(shown.length)} of ${count(found.length, 'fact')}`,
            pattern && ' that match',
            cluster.cutShort.includes('facts') && ' in this page; facts.tsv has all',
            ', the most important first. Press a dot for its sentence.'),
        found.length > FACTS_AT_ONCE && step('More facts', 'more facts',
            shown.length < found.length && {facts: shown.length + 2 * FACTS_AT_ONCE}));
  });
  address.watch(['find', 'facts', 'width', 'fact', 'document'],
      () => cards.forEach((card) => card.update()));
  return panel('facts', 'How the facts changed', drawSourceLegend(cluster), grid, more);
}
