// The chosen document: what is known of it, and its text beside any other's.
/* global address, chosenOf, patternOf, step, groupBy, piecesOf, textOf, drawDiff, caption, html */
/* global joined, notice, replace, revealIn, withAttributes, withMatchesMarked, drawNews, count */
/* global dateText, percent, shellWord, shortened, whole, choosing, chosenItem, documentLink */
/* global foundItems, placeRange, sourceOrId, whenText */
/* exported showReader, drawReportCommand, readerPanel */

function showReader() {
  const reader = document.querySelector('.reader');
  const {top} = reader.getBoundingClientRect();
  if (top < 0 || top > innerHeight - 160) reader.scrollIntoView();
}

function drawReportCommand({cluster}) {
  return html('code', {}, `docdyn report results.h5 --cluster ${shellWord(cluster)} `,
      '--input INPUT --out cluster.html');
}

/** The document that the address compares it with; or else its parent, or a neighbour. */
function comparedItem(cluster, item) {
  return cluster.byId.get(address.get('with')) || item.origin || cluster.items[item.row - 1] ||
      cluster.items[1] || item;
}

function intervalText(cluster, item) {
  if (item.time || !item.estimated_time) return '';
  const [from, to] = [item.earliest, item.latest].map((end) => end && dateText(end, cluster.zone));
  if (from && to) return from === to ? `in ${from}` : `between ${from} and ${to}`;
  return from ? `no earlier than ${from}` : to && `no later than ${to}`;
}

function drawProfile(cluster, item) {
  const interval = intervalText(cluster, item);
  const bounds = [interval,
    placeRange(item) && `in places ${item.position_low} to ${item.position_high}`].filter(Boolean);
  const relation = item.relation || 'version';
  return [
    caption(joined([sourceOrId(item) && html('bdi', {}, sourceOrId(item)),
      whenText(cluster, item), count(item.words, 'word'),
      ...item.fields.map(([name, value]) => html('bdi', {}, `${name}: ${value}`))])),
    html('p', {},
        item.origin && [relation === 'excerpt' ? 'An ' : 'A ', relation, ' of ',
          documentLink(item.origin, 'parent'), `, ${count(item.parent_distance, 'word edit')} away`,
          item.parent_confidence > 0 && ` (${percent(item.parent_confidence)} sure)`, '. '],
        !item.parent && cluster.ordered &&
            (item.position === 1 ? 'The first in the timeline. ' : 'No earlier text is close. '),
        bounds.length > 0 && `Nine times in ten it lies ${bounds.join(', and ')}.`),
    item.fragment > 0 && notice('warning',
        'It is far shorter than its neighbours, so its distances are mostly length.'),
    item.date_contradicted > 0 && notice('warning', 'Its text speaks against its date.'),
  ];
}

function drawHistory(cluster, events) {
  return html('ol', {class: 'history'}, events.map(({event, document: index, text, guessed}) => {
    const item = cluster.byIndex.get(index);
    return html('li', {}, html('b', {}, event), ' in ', documentLink(item),
        html('span', {class: 'soft'}, ' ', whenText(cluster, item), guessed > 0 && ' (a guess)'),
        event === 'reworded' || event === 'added' ? html('q', {}, text) : null);
  }));
}

/** A passage, which opens its history when it is pressed. */
function drawPassage(cluster, {text, passage}, histories, pattern) {
  const words = withMatchesMarked(text, pattern);
  if (!histories.has(passage)) return words;
  let history = null;
  const toggle = () => {
    history?.remove();
    history = history ? null : drawHistory(cluster, histories.get(passage));
    if (history) node.after(history);
    node.setAttribute('aria-expanded', history !== null);
  };
  const onkeydown = (event) => {
    if (event.key !== 'Enter' && event.key !== ' ') return;
    event.preventDefault();
    toggle();
  };
  const node = html('span',
      {'role': 'button', 'tabindex': 0, 'aria-expanded': 'false', 'onclick': toggle, onkeydown},
      words);
  return node;
}

/** The text in rows, each beside the document that first had its wording. Newer is darker. */
function drawAges(cluster, item, pattern) {
  const histories = groupBy(cluster.passages, (event) => event.passage);
  const rows = [];
  for (const piece of piecesOf(cluster, item)) {
    if (rows[rows.length - 1]?.[0].wordedIn !== piece.wordedIn) rows.push([]);
    rows[rows.length - 1].push(piece);
  }
  return rows.map((pieces) => {
    const first = cluster.byIndex.get(pieces[0].wordedIn);
    const newness = first ? (first.position - 1) / Math.max(item.position - 1, 1) : 0;
    return html('div', {class: 'age', style: `--newness: ${newness.toFixed(2)}`},
        html('div', {class: 'caption'}, first ?
          [documentLink(first), html('span', {}, whenText(cluster, first))] : 'not in this page'),
        html('div', {dir: 'auto'},
            pieces.map((piece) => drawPassage(cluster, piece, histories, pattern))));
  });
}

/** The `body` of the chosen view of `item`, and a `summary` of it. */
function drawView(study, cluster, view, item, other) {
  const pattern = patternOf('find');
  const [text, otherText] = [item, other].map((each) => textOf(cluster, each));
  const lacking = (each) => ['This page does not hold the text of ', each.name,
    '. For every text, run ', drawReportCommand(cluster)];
  if (text === undefined) return {summary: lacking(item)};
  if (view === 'Age') {
    return {
      summary: ['Beside each passage is the first document with its wording; darker is newer. ',
        'Press a passage for its history.',
        cluster.cutShort.includes('passages') && ' This page has those of the oldest only.'],
      body: drawAges(cluster, item, pattern),
    };
  }
  const body = withMatchesMarked(text, pattern);
  if (view === 'Text') return {body};
  if (otherText === undefined) return {summary: lacking(other), body};
  const {nodes, added, removed} = drawDiff(otherText, text, study.tokenizer, pattern);
  return {
    summary: added + removed === 0 ? 'The words are the same.' : [
      `${count(added, 'word')} `, html('ins', {}, 'added'),
      `, ${whole(removed)} `, html('del', {}, 'removed')],
    body: nodes,
  };
}

function readerPanel(study, cluster) {
  const views = [cluster.byId.size > 1 && 'Changes', 'Text',
    cluster.pool.some(Array.isArray) && 'Age'].filter(Boolean);
  const title = html('h2', {dir: 'auto'});
  const [steps, tabs] = [0, 1].map(() => html('span', {class: 'joined'}));
  const [profile, news] = [html('div'), html('div')];
  const others = html('select', {onchange: () => address.go({with: others.value})},
      [...cluster.byId].map(([id, {name}]) => html('option', {value: id}, shortened(name, 48))));
  const comparison = html('label', {}, 'from ', others);
  const summary = caption();
  const frame = html('div',
      {'class': 'frame diff', 'dir': 'auto', 'tabindex': 0, 'role': 'group', 'aria-label': 'Text'});

  address.watch(['document', 'with', 'view', 'find'], () => {
    const item = chosenItem(cluster);
    const [other, view] = [comparedItem(cluster, item), chosenOf('view', views)];
    const found = foundItems(cluster);
    const earlier = found.filter((each) => each.row < item.row).pop();
    const later = found.find((each) => each.row > item.row);
    replace(title, item.name);
    replace(steps, step('Earlier', 'earlier', earlier && choosing(earlier)),
        step('Later', 'later', later && choosing(later)));
    replace(profile, drawProfile(cluster, item));
    replace(tabs, views.map((name) => withAttributes(step(name, name, {view: name}),
        {'aria-pressed': String(name === view)})));
    others.value = other.id;
    comparison.hidden = view !== 'Changes';
    const drawn = drawView(study, cluster, view, item, other);
    replace(summary, drawn.summary);
    replace(news, drawNews(cluster, item));
    replace(frame, drawn.body).hidden = !drawn.body;
    frame.scrollTop = 0;
    revealIn(frame, frame.querySelector('mark'));
  });
  return html('section', {class: 'panel reader'}, html('div', {class: 'bar'}, title, steps),
      profile, html('div', {class: 'views'}, tabs, comparison), summary, frame, news);
}
