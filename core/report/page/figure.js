// What the figures share. An element with `data-document` names and chooses that document.
/* global address, chosenOf, menu, caption, html, panel, replace, revealIn, svg, dateTicks */
/* global positionTicks, chosenItem */
/* exported thinned, extent, scale, canvasOf, drawDot, horizontalAxis, saveButton, markChosen */
/* exported figurePanel */

/** More marks than this only hide each other. */
const MOST_MARKS = 3000;
const ZOOMS = [0.125, 0.25, 0.5, 1, 2, 4, 8, 16];
const SAVED_STYLES = ['fill', 'stroke', 'stroke-width', 'stroke-dasharray', 'stroke-opacity',
  'stroke-linejoin', 'paint-order', 'font-family', 'font-size', 'font-weight', 'image-rendering'];

function thinned(items) {
  const every = Math.ceil(items.length / MOST_MARKS);
  return items.filter((item, i) => i % every === 0);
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

function canvasOf(width, height, label, ...contents) {
  return svg('svg', {width, height, 'viewBox': `0 0 ${width} ${height}`, 'role': 'img',
    'aria-label': label}, contents);
}

/** A document's dot, in its source's colour. It is hollow if the document has no date. */
function drawDot(cluster, item, cx, cy, r) {
  const hollow = !item.time && cluster.dated > 0;
  return svg('circle',
      {cx, cy, r, 'fill': hollow ? '#fff' : item.color, 'stroke': item.color, 'stroke-width': 1.5});
}

/** Where documents lie along a figure, by date or by position. */
function horizontalAxis(cluster, items, byDate, left, right) {
  const placeOf = byDate ? (item) => item.seconds : (item) => item.position;
  const places = items.map(placeOf);
  const x = scale(places, left, right);
  const most = Math.max((right - left) / (byDate ? 85 : 50), 4);
  const ticks = (byDate ? dateTicks : positionTicks)(...extent(places), most, cluster.zone);
  return {
    x,
    of: (item) => x(placeOf(item)),
    draw: (top, bottom, labelY) => ticks.map(([place, label]) => [
      svg('path', {class: 'grid', d: `M${Math.round(x(place)) + 0.5} ${top}V${bottom}`}),
      svg('text', {'x': x(place), 'y': labelY, 'text-anchor': 'middle'}, label),
    ]),
  };
}

/** The figure as an SVG file that needs no style sheet. */
function figureFile(figure) {
  const copy = figure.cloneNode(true);
  const [originals, copies] = [figure, copy].map((root) => [root, ...root.querySelectorAll('*')]);
  originals.forEach((node, i) => {
    const style = getComputedStyle(node);
    for (const name of SAVED_STYLES) copies[i].setAttribute(name, style.getPropertyValue(name));
  });
  copy.prepend(svg('rect', {width: '100%', height: '100%', fill: '#fff', stroke: 'none'}));
  // XML has no way to write most control characters.
  return new XMLSerializer().serializeToString(copy).replace(/[\p{Cc}\uFFFE\uFFFF]/gu, ' ');
}

/** Saves the figure that is in `holder` when it is pressed. */
function saveButton(name, holder) {
  const save = () => {
    const file = new Blob([figureFile(holder.querySelector('svg'))], {type: 'image/svg+xml'});
    const href = URL.createObjectURL(file);
    html('a', {href, download: `${name}.svg`}).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  };
  return html('button', {'onclick': save, 'aria-label': `Save ${name} as SVG`}, 'Save');
}

function markChosen(cluster, holder) {
  for (const mark of holder.querySelectorAll('.chosen')) mark.classList.remove('chosen');
  const marks = holder.querySelectorAll(`[data-document="${chosenItem(cluster).index}"]`);
  for (const mark of marks) mark.classList.add('chosen');
  return marks[0];
}

/**
 * A panel with a figure that can be zoomed and saved. `draw` takes the width at hand and the zoom,
 * and returns the `figure` and its `legend`. It is called again when the address's `name` changes.
 */
function figurePanel(cluster, {name, title, choices, smallest = 1, draw}) {
  const frame = html('div',
      {'class': 'frame', 'tabindex': 0, 'role': 'group', 'aria-label': title});
  const legend = caption();
  let zoom = 1;
  const redraw = () => {
    const drawn = draw(Math.max(frame.offsetWidth - 18, 240), zoom, chosenOf(name, choices));
    replace(frame, drawn.figure);
    replace(legend, drawn.legend);
    markChosen(cluster, frame);
  };
  const zoomButton = (label, symbol, steps) => html('button', {
    'aria-label': label,
    'onclick': () => {
      const next = Math.max(ZOOMS[ZOOMS.indexOf(zoom) + steps] ?? zoom, smallest);
      // The top left corner stays where it is.
      const [x, y] = [frame.scrollLeft / frame.scrollWidth, frame.scrollTop / frame.scrollHeight];
      zoom = next;
      redraw();
      frame.scrollTo(x * frame.scrollWidth, y * frame.scrollHeight);
    },
  }, symbol);
  address.watch([name, 'width'], redraw);
  address.watch(['document'], () => {
    const mark = markChosen(cluster, frame);
    if (address.get('document') !== null) revealIn(frame, mark);
  });
  return panel(name, title, [
    menu(name, title, choices),
    html('span', {class: 'joined'}, zoomButton('Zoom out', '−', -1), zoomButton('Zoom in', '+', 1)),
    saveButton(name, frame),
  ], frame, legend);
}
