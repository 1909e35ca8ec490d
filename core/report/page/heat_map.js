// The distances between a cluster's documents, as a grid that leads to any two of them.
/* global address, html, replace, svg, withAttributes, canvasOf, extent, figurePanel, count */
/* global shortened, whole, showReader, choosing, LABELLED_ROW */
/* exported heatMapPanel */

const HEAT_STOPS = [
  [8, 48, 107], [33, 113, 181], [107, 174, 214], [198, 219, 239], [247, 251, 255],
];

function heatColor(share) {
  const place = Math.min(share, 1) * (HEAT_STOPS.length - 1);
  const stop = Math.min(Math.floor(place), HEAT_STOPS.length - 2);
  return HEAT_STOPS[stop].map(
      (channel, i) => Math.round(channel + (HEAT_STOPS[stop + 1][i] - channel) * (place - stop)));
}

/** A picture of `columns` by `rows` cells, each with the colour that `shareAt` gives. */
function heatImage(columns, rows, shareAt, attributes) {
  const palette = Array.from({length: 256}, (_, i) => [...heatColor(i / 255), 255]);
  const image = new ImageData(columns, rows);
  for (let cell = 0; cell < columns * rows; cell++) {
    const share = Math.min(shareAt(Math.floor(cell / columns), cell % columns), 1);
    image.data.set(palette[Math.round(share * 255)], 4 * cell);
  }
  const canvas = html('canvas', {width: columns, height: rows});
  canvas.getContext('2d').putImageData(image, 0, 0);
  return svg('image', {href: canvas.toDataURL(), preserveAspectRatio: 'none', ...attributes});
}

/** Lets the pointer or the arrow keys move over the cells, and compare the two documents there. */
function heatCursor(items, distance, cell, readout) {
  const cursor = svg('rect', {class: 'cursor', width: cell, height: cell, visibility: 'hidden'});
  let [row, column] = [Math.min(1, items.length - 1), 0];
  const moveTo = (...place) => {
    [row, column] = place.map((i) => Math.min(Math.max(Math.floor(i), 0), items.length - 1));
    withAttributes(cursor, {x: column * cell, y: row * cell, visibility: 'visible'});
    replace(readout, html('bdi', {}, items[row].name), ' and ',
        html('bdi', {}, items[column].name), `: ${count(distance(row, column), 'word edit')}`);
  };
  const point = (event) => {
    const box = event.currentTarget.querySelector('image').getBoundingClientRect();
    moveTo((event.clientY - box.top) / cell, (event.clientX - box.left) / cell);
  };
  const compare = () => {
    address.go({...choosing(items[row]), with: items[column].id, view: null});
    showReader();
  };
  return {cursor, attributes: {
    'class': 'cells',
    'tabindex': 0,
    'role': 'application',
    'aria-label': 'Distances. The arrow keys move, and Enter compares two documents.',
    'onpointermove': point,
    'onclick': (event) => {
      point(event);
      compare();
    },
    'onkeydown': (event) => {
      const move = {ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1],
        Enter: [0, 0]}[event.key];
      if (!move) return;
      event.preventDefault();
      moveTo(row + move[0], column + move[1]);
      if (event.key === 'Enter') compare();
    },
  }};
}

function drawHeatMap(cluster, keyOf, room, zoom, readout) {
  const {documents, triangle} = cluster.heatMap;
  const order = documents.map((index, row) => ({row, item: cluster.byIndex.get(index)}))
      .sort((a, b) => keyOf(a.item) - keyOf(b.item) || a.row - b.row);
  const items = order.map(({item}) => item);
  const distance = (i, j) => {
    const [low, high] = [Math.min, Math.max].map((pick) => pick(order[i].row, order[j].row));
    return low === high ? 0 : triangle[high * (high - 1) / 2 + low];
  };
  // One long text must not wash out the rest.
  const sorted = Uint32Array.from(triangle).sort();
  const palest = Math.max(sorted[Math.ceil((sorted.length - 1) * 0.95)] || 0, 1);

  const labels = items.map((item) => shortened(item.name, 16));
  const left = 14 + 6.4 * extent(labels.map((label) => label.length))[1];
  const side = Math.min(room - left - 4, 420, 48 * items.length) * zoom;
  const [cell, top] = [side / items.length, 34];
  const every = Math.ceil(LABELLED_ROW / cell);
  const {cursor, attributes} = heatCursor(items, distance, cell, readout);
  const figure = canvasOf(left + Math.max(side, 190) + 4, top + side + 4, 'Distances',
      heatImage(64, 1, (row, column) => column / 63, {x: left + 12, y: 10, width: 60, height: 8}),
      svg('text', {x: left, y: 18}, '0'),
      svg('text', {x: left + 78, y: 18},
          count(palest, 'edit') + (sorted[sorted.length - 1] > palest ? ' or more' : '')),
      items.map((item, i) => i % every === 0 && svg('g', {'data-document': item.index},
          svg('text', {'class': 'label', 'x': left - 6, 'y': top + cell * (i + 0.5) + 4,
            'text-anchor': 'end'}, labels[i]))),
      svg('g', {transform: `translate(${left} ${top})`, ...attributes},
          heatImage(items.length, items.length, (i, j) => distance(i, j) / palest,
              {width: side, height: side}),
          cursor));
  return withAttributes(figure, {role: 'group'});
}

function heatMapPanel(study, cluster) {
  const orders = new Map([
    cluster.ordered ? ['timeline', (item) => item.position] : ['length', (item) => item.words],
    ...cluster.rankings.map(({ranks}, i) =>
      [study.methods[cluster.evaluation[i].method].name, (item) => ranks[item.row]]),
  ].map(([name, keyOf]) => [`By ${name}`, keyOf]));
  const size = cluster.heatMap.documents.length;
  return figurePanel(cluster, {
    name: 'distances',
    title: 'Distances',
    choices: [...orders.keys()],
    draw: (width, zoom, choice) => {
      const readout = html('span', {class: 'readout', role: 'status'});
      return {figure: drawHeatMap(cluster, orders.get(choice), width, zoom, readout), legend: [
        'Darker is more alike. Press a cell to compare its two texts.',
        size < cluster.items.length && ` It shows ${whole(size)} evenly spaced documents.`, readout,
      ]};
    },
  });
}
