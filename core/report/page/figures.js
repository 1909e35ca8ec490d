// The figures of one cluster. An element with `data-document` names and chooses that document.
/* global html, svg, showTip, count, dateTicks, positionTicks */
/* exported drawTimeline, drawHeatMap, drawRankPlot, parseTree */

/** More marks than this only hide each other. */
const MOST_MARKS = 3000;
const HEAT_STOPS = [
  [8, 48, 107], [33, 113, 181], [107, 174, 214], [198, 219, 239], [247, 251, 255],
];

function thinned(items) {
  const step = Math.ceil(items.length / MOST_MARKS);
  return items.filter((item, i) => i % step === 0);
}

function extent(values) {
  return values.reduce(([low, high], value) => [Math.min(low, value), Math.max(high, value)],
      [Infinity, -Infinity]);
}

/** A linear map from the extent of `values` to [from, to]. */
function scale(values, from, to) {
  const [low, high] = extent(values);
  return (value) => from + (to - from) * (high > low ? (value - low) / (high - low) : 0.5);
}

function drawMark(item, x, y, radius) {
  return svg('circle', {
    'cx': x.toFixed(1),
    'cy': y.toFixed(1),
    'r': radius,
    'fill': item.color || false,
    'class': !item.color && 'undated',
    'data-document': item.index,
  });
}

function secondsOf(item) {
  return item.estimate ? item.estimate[0] : item.seconds;
}

/** The documents along a line, by date or by position, with an arc from each one's source. */
function drawTimeline(cluster, byDate) {
  const [width, baseline, tallest, margin] = [1160, 92, 84, 14];
  const placeOf = byDate ? secondsOf : (item) => item.position;
  const places = cluster.documents.map(placeOf);
  const x = scale(places, margin, width - margin);
  const inView = (place) => Math.min(Math.max(x(place), margin), width - margin);
  const items = thinned(cluster.documents);
  const crowded = items.length > 120;

  let top = baseline - 10;
  const arcs = items.filter((item) => item.parentIndex !== undefined).map((item) => {
    const [from, to] = [inView(placeOf(cluster.byIndex.get(item.parentIndex))), x(placeOf(item))];
    const radius = Math.abs(to - from) / 2;
    const height = Math.min(radius, tallest * Math.sqrt(2 * radius / width));
    top = Math.min(top, baseline - height - 4);
    return svg('path', {
      'class': 'arc',
      'stroke': item.color || '#9aa3ad',
      'stroke-width': crowded ? 0.5 : 1.3,
      'd': `M${Math.min(from, to)} ${baseline}a${radius} ${height} 0 0 1 ${2 * radius} 0`,
    });
  });
  // An estimate hangs below the line, on a bar that shows its interval.
  const hanging = byDate && !crowded ? items.filter((item) => item.estimate) : [];
  const y = (item) => baseline + (hanging.includes(item) ? 12 + hanging.indexOf(item) % 4 * 8 : 0);
  const intervals = hanging.map((item) => {
    const [time, earliest, latest] = item.estimate.map(inView);
    const d = `M${earliest} ${y(item)}H${latest}M${time} ${baseline}V${y(item)}`;
    return svg('path', {class: 'axis', d});
  });

  const labelY = baseline + 24 + Math.min(hanging.length, 4) * 8;
  const ticks = (byDate ? dateTicks : positionTicks)(...extent(places)).map(([place, label]) => [
    svg('path', {class: 'grid', d: `M${x(place)} ${baseline}V${labelY - 12}`}),
    svg('text', {
      'x': x(place),
      'y': labelY,
      'text-anchor': x(place) < 50 ? 'start' : x(place) > width - 50 ? 'end' : 'middle',
    }, label),
  ]);
  return svg('svg', {'viewBox': `0 ${top} ${width} ${labelY + 6 - top}`, 'aria-label': 'Timeline'},
      svg('path', {class: 'axis', d: `M${margin} ${baseline}H${width - margin}`}),
      ticks, arcs, intervals,
      items.map((item) => drawMark(item, x(placeOf(item)), y(item), crowded ? 2.5 : 4.5)));
}

function heatColor(share) {
  const place = Math.min(share, 1) * (HEAT_STOPS.length - 1);
  const stop = Math.min(Math.floor(place), HEAT_STOPS.length - 2);
  return HEAT_STOPS[stop].map(
      (channel, i) => Math.round(channel + (HEAT_STOPS[stop + 1][i] - channel) * (place - stop)));
}

/** The distances among the documents, in the order of `keyOf`, under a strip of their dates. */
function drawHeatMap(cluster, keyOf) {
  const {documents, triangle} = cluster.heatMap;
  const order = documents.map((index, row) => ({row, item: cluster.byIndex.get(index)}))
      .sort((a, b) => keyOf(a.item) - keyOf(b.item) || a.row - b.row);
  const size = order.length;
  const distance = (i, j) => {
    const low = Math.min(order[i].row, order[j].row);
    const high = Math.max(order[i].row, order[j].row);
    return low === high ? 0 : triangle[high * (high - 1) / 2 + low];
  };
  // One long text must not wash out the rest.
  const sorted = Uint32Array.from(triangle).sort();
  const top = Math.max(sorted[Math.ceil((sorted.length - 1) * 0.95)] || 0, 1);
  const palette = Array.from({length: 256}, (_, i) => [...heatColor(i / 255), 255]);
  const image = new ImageData(size, size);
  for (let cell = 0; cell < size * size; cell++) {
    const share = Math.min(distance(Math.floor(cell / size), cell % size) / top, 1);
    image.data.set(palette[Math.round(share * 255)], 4 * cell);
  }
  const map = html('canvas', {
    'width': size,
    'height': size,
    'role': 'img',
    'aria-label': 'Heat map of edit distances',
    'onpointermove': (event) => {
      const [i, j] = [event.offsetY, event.offsetX].map(
          (offset) => Math.min(Math.max(Math.floor(offset / map.clientWidth * size), 0), size - 1));
      showTip(event, `${order[i].item.id}\n${order[j].item.id}\n${count(distance(i, j), 'edit')}`);
      event.stopPropagation();
    },
  });
  map.getContext('2d').putImageData(image, 0, 0);

  const dates = html('canvas', {class: 'dates', width: size, height: 1});
  const pen = dates.getContext('2d');
  order.forEach(({item}, i) => {
    pen.fillStyle = item.color || '#e3e7ec';
    pen.fillRect(i, 0, 1, 1);
  });
  const ramp = HEAT_STOPS.map((stop) => `rgb(${stop})`);
  return html('div', {class: 'heat-map'}, dates, map,
      html('div', {class: 'legend'}, '0',
          html('span', {style: `background: linear-gradient(to right, ${ramp})`}),
          count(top, 'word edit') + (sorted[sorted.length - 1] > top ? ' or more' : '')));
}

/** Ranks from zero, with ties sharing their mean. */
function meanRanks(values) {
  const sorted = [...values].sort((a, b) => a - b);
  const [first, last] = [new Map(), new Map()];
  sorted.forEach((value, i) => {
    if (!first.has(value)) first.set(value, i);
    last.set(value, i);
  });
  return values.map((value) => (first.get(value) + last.get(value)) / 2);
}

/** A method's order of the dated documents against their true order. */
function drawRankPlot(cluster, ranking) {
  const [size, left, pad] = [150, 16, 6];
  const bottom = size - left;
  const dated = thinned(cluster.documents.filter((item) => item.time));
  const truth = meanRanks(dated.map((item) => item.seconds));
  const inferred = meanRanks(dated.map((item) => ranking.ranks[item.row]));
  const x = scale([0, dated.length - 1], left + pad, size - pad);
  const y = scale([0, dated.length - 1], bottom - pad, pad);
  const radius = dated.length > 500 ? 0.8 : dated.length > 80 ? 1.5 : 2.8;
  const label = (attributes, text) =>
    svg('text', {...attributes, 'text-anchor': 'middle', 'font-size': 10}, text);
  return svg('svg', {'viewBox': `0 0 ${size} ${size}`, 'aria-label': `${ranking.method} by date`},
      svg('path', {class: 'grid', d: `M${left} ${bottom}L${size} 0`}),
      svg('path', {class: 'axis', d: `M${left} 0V${bottom}H${size}`}),
      label({x: (left + size) / 2, y: size - 3}, 'true order'),
      label({transform: `translate(10 ${bottom / 2}) rotate(-90)`}, 'inferred order'),
      dated.map((item, i) => drawMark(item, x(truth[i]), y(inferred[i]), radius)));
}

/** The tree comes drawn, by the code that also exports it. */
function parseTree(tree) {
  return new DOMParser().parseFromString(tree.svg, 'image/svg+xml').documentElement;
}
