// A cluster's documents in order, with a line from each to the one that it came from.
/* global address, focusOn, link, searchBox, step, OTHER_COLOR, textOf, badge, caption, html */
/* global joined, panel, replace, revealIn, searchPattern, svg, withAttributes, canvasOf, drawDot */
/* global extent, count, dateText, percent, whole, showReader */
/* exported SURE, chosenItem, choosing, documentLink, foundItems, whenText, placeRange, isUnsure */
/* exported sourceOrId, describeItem, drawSourceLegend, storyPanel */

const STORY_ROW = 48;
const STORY_PAGE = 500;
const SURE = 0.8;

/** The document that the address names; or else the first in which something changed. */
function chosenItem(cluster) {
  return cluster.byId.get(address.get('document')) ||
      cluster.items.find((item) => item.parent_distance > 0) || cluster.items[0];
}

function choosing(item) {
  return {document: item.id, with: null, fact: null};
}

function documentLink(item, key) {
  return link(choosing(item), {'data-focus': key, 'dir': 'auto'}, item.name);
}

/** The documents that match the search. */
function foundItems(cluster) {
  const query = address.get('find') || '';
  if (cluster.found?.query !== query) {
    const pattern = searchPattern(query);
    const matches = (item) => [item.id, item.source, ...item.fields.flat(), textOf(cluster, item)]
        .some((text) => text && pattern.test(text));
    cluster.found = {query, items: pattern ? cluster.items.filter(matches) : cluster.items};
  }
  return cluster.found.items;
}

function whenText(cluster, item) {
  if (item.time) return dateText(item.time, cluster.zone);
  return item.estimated_time ? `about ${dateText(item.estimated_time, cluster.zone)}` : '';
}

function placeRange({position_low: low, position_high: high}) {
  return low < high ? `${whole(low)}–${whole(high)}` : '';
}

function isUnsure(item) {
  return (item.parent_confidence ?? 1) < SURE;
}

/** Whichever its name does not say. */
function sourceOrId(item) {
  return item.name === item.id ? item.source : item.id;
}

function describeItem(cluster, item) {
  return [item.name, sourceOrId(item), whenText(cluster, item)].filter(Boolean).join('\n');
}

/** A lane for each row, as in `git log --graph`. A lane passes to its document's last child. */
function assignLanes(items) {
  const lastChild = new Map(items.map((item) => [item.origin, item]));
  const lanes = new Map();
  const taken = [];
  for (const item of items) {
    const inherits = lanes.has(item.origin) && lastChild.get(item.origin) === item;
    const free = taken.includes(false) ? taken.indexOf(false) : taken.length;
    const lane = inherits ? lanes.get(item.origin) : free;
    lanes.set(item, lane);
    taken[lane] = lastChild.has(item);
  }
  return lanes;
}

function drawDescent(cluster, items) {
  const lanes = assignLanes(items);
  const widest = extent([...lanes.values()])[1];
  const gap = Math.min(14, (innerWidth < 640 ? 50 : 100) / Math.max(widest, 1));
  const rows = new Map(items.map((item, row) => [item, row]));
  const x = (item) => 16 + gap * lanes.get(item);
  const y = (item) => STORY_ROW * (rows.get(item) + 0.5);
  // Each line leaves its lane below the last one to do so, so that none is drawn over another.
  const drawnTo = new Map();
  const lines = items.filter((item) => rows.has(item.origin)).map((item) => {
    const [from, bend] = [x(item.origin), y(item) - STORY_ROW * 0.6];
    const top = drawnTo.get(item.origin) ?? y(item.origin);
    drawnTo.set(item.origin, bend);
    return svg('path', {
      class: isUnsure(item) ? 'link unsure' : 'link',
      stroke: item.origin.color,
      d: `M${from} ${top}V${bend}Q${from} ${y(item)} ${x(item)} ${y(item)}`,
    });
  });
  const figure = canvasOf(Math.ceil(32 + gap * widest), STORY_ROW * items.length, null, lines,
      items.map((item) => drawDot(cluster, item, x(item), y(item), 4.5)));
  return withAttributes(figure, {'aria-hidden': 'true'});
}

function drawConfidence({parent_confidence: confidence}) {
  return typeof confidence === 'number' && html('span', {class: 'confidence'},
      html('span', {class: 'meter'}, html('span', {style: `width: ${100 * confidence}%`})),
      `${percent(confidence)} sure`);
}

function drawStoryRow(cluster, item) {
  const descent = item.parent ?
    [`${item.relation || 'version'} of `, html('bdi', {}, item.origin?.name ?? item.parent)] :
    cluster.ordered && (item.position === 1 ? 'the first' : 'no source among these');
  const name = html('span', {class: 'name'},
      cluster.ordered && html('span', {class: 'place'}, whole(item.position)),
      html('b', {dir: 'auto'}, item.name), html('bdi', {class: 'soft'}, sourceOrId(item)));
  const when = html('span', {class: item.time ? 'when' : 'when guess'},
      item.date_contradicted > 0 && badge('doubtful'),
      whenText(cluster, item) || (placeRange(item) && `place ${placeRange(item)}`));
  const origin = html('span', {class: 'descent'},
      joined([descent, item.parent && count(item.parent_distance, 'edit')]),
      item.fragment > 0 && badge('fragment'));
  return html('div', {
    'role': 'option',
    'data-index': item.index,
    'data-focus': `row ${item.index}`,
    'onclick': () => {
      address.go(choosing(item));
      showReader();
    },
  }, html('div', {}, name, when), html('div', {}, origin, drawConfidence(item)));
}

function drawSourceLegend(cluster) {
  const entry = (color, name) => html('span', {},
      html('span', {class: 'dot', style: `background: ${color}`}), html('bdi', {}, name));
  return cluster.sourceColors.size > 1 && html('p', {class: 'caption legend'},
      [...cluster.sourceColors].map(([source, color]) => entry(color, source)),
      cluster.items.some((item) => item.color === OTHER_COLOR) && entry(OTHER_COLOR, 'others'));
}

function moveInStory(cluster, event) {
  const items = foundItems(cluster);
  const at = items.indexOf(chosenItem(cluster));
  const to = {ArrowUp: at - 1, ArrowDown: at + 1, PageUp: at - 10, PageDown: at + 10, Home: 0,
    End: items.length, Enter: at}[event.key];
  if (to === undefined || items.length === 0) return;
  event.preventDefault();
  const item = items[Math.min(Math.max(to, 0), items.length - 1)];
  address.go(choosing(item), {small: true});
  focusOn(`row ${item.index}`);
  if (event.key === 'Enter') showReader();
}

function storyPanel(cluster) {
  const list = html('div', {
    'role': 'listbox',
    'aria-label': 'Documents',
    'onkeydown': (event) => moveInStory(cluster, event),
  });
  const graph = html('div', {class: 'graph'});
  const frame = html('div', {class: 'frame'}, graph, list);
  const status = html('div', {class: 'bar pager', role: 'status'});
  let drawn = {};

  const drawPage = (found, first) => {
    const items = found.slice(first, first + STORY_PAGE);
    const figure = items.length > 0 && drawDescent(cluster, items);
    replace(graph, figure);
    list.style.setProperty('--gutter', `${figure ? figure.getAttribute('width') : 0}px`);
    replace(list, items.map((item) => drawStoryRow(cluster, item)));
    const turn = (label, item) => step(label, `story ${label}`, item && choosing(item));
    const textless = cluster.items.filter((item) => !item.runs).length;
    replace(status,
        found !== cluster.items && caption(`${whole(found.length)} of `,
            `${count(cluster.items.length, 'document')} match.`,
            textless > 0 && ` The page lacks the text of ${whole(textless)}.`),
        found.length > STORY_PAGE && [caption(`${whole(first + 1)}–${whole(first + items.length)}`),
          turn('Earlier', found[first - 1]), turn('Later', found[first + STORY_PAGE])]);
  };
  address.watch(['document', 'find', 'width'], () => {
    const [found, chosen] = [foundItems(cluster), chosenItem(cluster)];
    const first = Math.floor(Math.max(found.indexOf(chosen), 0) / STORY_PAGE) * STORY_PAGE;
    if (drawn.found !== found || drawn.first !== first || drawn.width !== innerWidth) {
      drawPage(found, first);
    }
    drawn = {found, first, width: innerWidth};
    const row = list.querySelector(`[data-index="${chosen.index}"]`);
    for (const other of list.children) {
      other.setAttribute('aria-selected', other === row);
      other.tabIndex = other === (row || list.firstChild) ? 0 : -1;
    }
    revealIn(frame, row);
  });
  return panel('story', cluster.ordered ? 'Who came from whom' : 'Documents',
      searchBox('find', 'Search the texts'), frame, status, drawSourceLegend(cluster),
      cluster.ordered && caption('A line runs down from each document to those made from it',
          cluster.items.some(isUnsure) && `, dashed if under ${percent(SURE)} sure`, '. ',
          cluster.dated > 0 && cluster.dated < cluster.documents &&
              'A hollow dot has no date, and is placed by its text.'));
}
