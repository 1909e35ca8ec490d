// The timeline and the tree.
/* global replace, svg, withAttributes, canvasOf, drawDot, extent, figurePanel, horizontalAxis */
/* global thinned, shortened, zoneName, isUnsure, placeRange */
/* exported LABELLED_ROW, timelinePanel, treePanel */

const LABELLED_ROW = 12;
const MOST_NAMED_AT_ONCE = 60;

/** Where a document may lie, as two places on the axis, of which an open end is infinite. */
function intervalOf(item, byDate) {
  if (!byDate) return placeRange(item) ? [item.position_low, item.position_high] : null;
  if (item.time) return null;
  return [item.earliest?.start ?? -Infinity, item.latest?.end ?? Infinity];
}

/** An end that is open, or beyond the figure, has an arrow in place of a bar. */
function drawInterval(ends, y, left, right) {
  const [from, to] = [Math.max(ends[0], left), Math.min(ends[1], right)];
  const end = (x, inward, beyond) =>
    beyond ? `M${x + inward} ${y - 3.5}L${x} ${y}l${inward} 3.5` : `M${x} ${y - 3}v6`;
  const beyond = [ends[0] < left, ends[1] > right];
  return svg('path', {
    class: beyond.includes(true) ? 'interval open' : 'interval',
    d: `M${from} ${y}H${to}${end(from, 5, beyond[0])}${end(to, -5, beyond[1])}`,
  });
}

/** A row for each document. It is named if the rows are far enough apart. */
function drawTimeline(cluster, byDate, room, zoom) {
  const items = thinned(cluster.items);
  const tightest = items.length <= MOST_NAMED_AT_ONCE ? LABELLED_ROW : 0;
  const rowHeight = zoom * Math.min(Math.max(520 / items.length, tightest), 32);
  const named = rowHeight >= LABELLED_ROW;
  const labelOf = (item) => shortened(item.name, room < 400 ? 16 : 26);
  const names = 16 + 6.4 * extent(items.map((item) => labelOf(item).length))[1];
  const [width, top] = [room * Math.sqrt(zoom), 26];
  const bottom = top + rowHeight * items.length;
  const [left, right] = [names, width - 4];
  const axis = horizontalAxis(cluster, items, byDate, left + 14, right - 22);
  const rows = new Map(items.map((item, row) => [item, top + rowHeight * (row + 0.5)]));

  const links = items.filter((item) => rows.has(item.origin)).map((item) => {
    const [from, y] = [axis.of(item.origin), rows.get(item)];
    return svg('path', {
      'class': isUnsure(item) ? 'link unsure' : 'link',
      'stroke': item.origin.color,
      'stroke-opacity': named ? 0.7 : 0.3,
      'd': `M${from} ${rows.get(item.origin)}Q${from} ${y} ${axis.of(item)} ${y}`,
    });
  });
  // Crowded rows are named at intervals.
  const every = Math.ceil(LABELLED_ROW * (named ? 1 : 1.5) / rowHeight);
  const marks = items.map((item, row) => {
    const [y, interval] = [rows.get(item), intervalOf(item, byDate)];
    return svg('g', {'data-document': item.index},
        interval && drawInterval(interval.map(axis.x), y, left, right),
        drawDot(cluster, item, axis.of(item), y, named ? 3.5 : 1.8),
        row % every === 0 && svg('text',
            {'class': 'label', 'x': left - 8, 'y': y + 4, 'text-anchor': 'end'}, labelOf(item)));
  });
  return canvasOf(width, bottom + 8, 'Timeline', axis.draw(top - 6, bottom, 14), links, marks);
}

function timelinePanel(cluster) {
  return figurePanel(cluster, {
    name: 'timeline',
    title: 'Timeline',
    choices: cluster.timed ? ['By date', 'By position'] : ['By position'],
    draw: (width, zoom, choice) => {
      const byDate = choice === 'By date';
      const figure = drawTimeline(cluster, byDate, width, zoom);
      return {figure, legend: [
        'A curve joins each document to its source. ',
        figure.querySelector('.interval') &&
            `A grey bar holds the true ${byDate ? 'date' : 'position'} nine times in ten. `,
        figure.querySelector('.open') && 'An arrow is an open end, or one beyond the figure. ',
        byDate && cluster.hasClock && `Times are in ${zoneName(cluster.zone)}.`,
      ]};
    },
  });
}

/** The tree comes drawn, by the code that also exports it. */
function treePanel(study, cluster) {
  const choices = cluster.trees.map(({method}) => study.methods[method].name);
  return figurePanel(cluster, {
    name: 'tree',
    title: 'Family tree',
    choices,
    smallest: cluster.items.length > 40 ? 0.125 : 0.5,
    draw: (width, zoom, choice) => {
      const which = choices.indexOf(choice);
      const figure = new DOMParser().parseFromString(cluster.drawings[which], 'image/svg+xml')
          .documentElement;
      for (const leaf of figure.querySelectorAll('[data-document]')) {
        const {id, name} = cluster.byIndex.get(Number(leaf.dataset.document));
        if (name !== id) replace(leaf.lastChild, shortened(name, id.length + 3));
      }
      // On a phone it scrolls, since its labels would be too small if it were to fit.
      const size = zoom * Math.min(Math.max(width / figure.getAttribute('width'), 0.9), 1.15);
      for (const side of ['width', 'height']) {
        figure.setAttribute(side, size * figure.getAttribute(side));
      }
      const deviation = cluster.trees[which].average_percent_sd;
      return {figure: withAttributes(figure, {'role': 'img', 'aria-label': 'Tree'}), legend: [
        'The Fitch–Margoliash tree: the path between two texts is about as long as their distance',
        deviation !== null && `, give or take ${deviation.toFixed(1)}%`, '. ',
        !cluster.root && 'It has no root, so its left end means nothing. ',
        figure.querySelector('.support') &&
            'A number is the percentage of resamplings of the texts that have that branch.',
      ]};
    },
  });
}
