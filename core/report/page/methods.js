// How well each method recovers the known dates, in one cluster and over the study.
/* global address, chosenOf, menu, badge, caption, html, notice, panel, replace, svg, canvasOf */
/* global markChosen, scale, thinned, decimal, listOf, pValue, signed, whole, drawTable */
/* global sortedRows */
/* exported rankingsPanel, methodsPanel */

const STRIP_WIDTH = 340;
const MOST_DOTS = 250;
const TAU_TICKS = [-1, -0.5, 0, 0.5, 1];
const TAU_MEANING = 'Each method orders the texts knowing only the first. Its τ (Kendall’s tau) ' +
    'compares that order with the dates: 1 is the true order, 0 is chance and −1 the reverse.';
const METHOD_LINES = {
  'walk': 'Follows the text from version to version; the basis of the timeline',
  'tree': 'Distance from the first text along the family tree',
  'oov': 'The share of its words that the first text lacks',
  '1gram': 'The share of familiar words that are put in a new context',
  '3gram': 'The share of its three-word phrases in the first text',
  'distance': 'Baseline: word edits from the first text',
  'length': 'Baseline: longer texts are taken to be later',
};

function drawMethodName(name) {
  const sentences = /-summ(\d+)$/.exec(name)?.[1];
  return html('div', {class: 'method'}, html('b', {}, name), html('span', {class: 'caption'},
      sentences ? `The tree of ${sentences}-sentence summaries` : METHOD_LINES[name]));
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

/** A method's order of the dated documents, upwards, against their true order. */
function drawRankPlot(cluster, {ranks}, name) {
  const [size, pad] = [56, 3];
  const dated = thinned(cluster.items.filter((item) => item.time));
  const truth = meanRanks(dated.map((item) => item.seconds));
  const inferred = meanRanks(dated.map((item) => ranks[item.row]));
  const x = scale([0, dated.length - 1], pad, size - pad);
  const r = dated.length > 80 ? 0.7 : 1.6;
  return canvasOf(size, size, `${name} against the dates`,
      svg('path', {class: 'grid', d: `M0 ${size}L${size} 0`}),
      svg('path', {class: 'axis', d: `M0 0V${size}H${size}`}),
      dated.map((item, i) => svg('g', {'data-document': item.index},
          svg('circle', {cx: x(truth[i]), cy: size - x(inferred[i]), r, fill: item.color}))));
}

function rankingsPanel(study, cluster) {
  if (!cluster.evaluation.some(({tau}) => tau !== null)) return null;
  const rows = cluster.evaluation.map(({method, tau, p}, i) => {
    const [{name}, ranking] = [study.methods[method], cluster.rankings[i]];
    return html('li', {}, drawMethodName(name),
        html('div', {class: 'score'},
            html('span', {class: p !== null && p < study.significance && 'significant'},
                `τ ${decimal(tau)}`),
            html('span', {class: 'caption'}, p !== null && pValue(p)),
            ranking.reflectsLength && badge('mostly length')),
        drawRankPlot(cluster, ranking, name));
  });
  const list = html('ul', {}, rows);
  address.watch(['document'], () => markChosen(cluster, list));
  return panel('rankings', 'How well the methods do here', null, caption(TAU_MEANING,
      ' In the plots, time runs to the right and the method’s order upwards.'), list);
}

function tauX(tau) {
  return 12 + (STRIP_WIDTH - 24) * (tau + 1) / 2;
}

/** A dot for each cluster's tau, or a histogram if they are many. */
function drawSpread(taus) {
  const fill = '#6baed6';
  if (taus.length <= MOST_DOTS) {
    // Steps of the golden ratio scatter the dots evenly, and the same way each time.
    return taus.map((tau, i) => svg('circle',
        {cx: tauX(tau), cy: 7 + 20 * ((0.5 + i * 0.618) % 1), r: 2.4, fill, opacity: 0.7}));
  }
  const bins = new Array(51).fill(0);
  for (const tau of taus) bins[Math.round((tau + 1) * 25)]++;
  const unit = 28 / Math.max(...bins);
  return bins.map((size, bin) => svg('rect', {
    x: tauX(bin / 25 - 1) - 2.5, y: 17 - size * unit / 2, width: 5, height: size * unit, fill,
  }));
}

function drawStrip(taus, {method, median_tau: median, median_tau_low: low, median_tau_high: high}) {
  const line = (d) => svg('path', {d, 'stroke': '#1f2328', 'stroke-width': 2});
  return canvasOf(STRIP_WIDTH, 46, `τ of ${method} in each cluster`,
      TAU_TICKS.map((tau) => [
        svg('path', {class: tau ? 'grid' : 'axis', d: `M${tauX(tau)} 2v30`}),
        svg('text', {'class': 'tick', 'x': tauX(tau), 'y': 43, 'text-anchor': 'middle'},
            String(tau).replace('-', '−')),
      ]),
      drawSpread(taus), low !== null && line(`M${tauX(low)} 17H${tauX(high)}`),
      median !== null && line(`M${tauX(median)} 8v18`));
}

/** By how much `method` beats `baseline`, as [mean, low, high], each of which may be null. */
function gainOf(comparisons, method, baseline) {
  const pair = (first, second) => comparisons.find(
      (row) => row.first === first && row.second === second);
  const [ahead, behind] = [pair(method, baseline), pair(baseline, method)];
  if (ahead) return [ahead.mean_difference, ahead.low, ahead.high];
  return [behind?.mean_difference, behind?.high, behind?.low]
      .map((value) => typeof value === 'number' ? -value : null);
}

function drawFindings(study, rows, comparisons) {
  const highest = decimal(Math.max(...rows.map((row) => row.median_tau)));
  const best = rows.filter((row) => decimal(row.median_tau) === highest).map((row) => row.method);
  const isBaseline = (name) => study.methods.find((method) => method.name === name).baseline;
  const weak = rows.map(({method}) => method).filter((method) => {
    // Too few clusters give no interval, and then the gain itself decides.
    const [gain, low] = gainOf(comparisons, method, 'length');
    return !isBaseline(method) && gain !== null && (low ?? gain) <= 0;
  });
  const analysed = study.clusterCount - study.failed;
  const often = study.methods.filter((method) => method.byLength >= analysed / 4);
  return [
    html('p', {}, `The highest median τ is ${highest}, from ${listOf(best)}.`),
    rows.every((row) => row.significant === 0) &&
        notice('warning', 'No method does significantly better than chance.'),
    weak.length > 0 && notice('warning', `${listOf(weak)} ${weak.length > 1 ? 'do' : 'does'} `,
        'no better than sorting by word count, as far as these documents can show.'),
    often.length > 0 && notice('warning',
        'In many clusters the ranking reflects little but length: ',
        listOf(often.map(({name, byLength}) => `${name} in ${whole(byLength)}`)),
        ` of ${whole(analysed)}.`),
  ];
}

function drawEstimate([value, low, high], format, strong) {
  return value !== null && [html('span', {class: strong && 'significant'}, format(value)),
    low !== null && html('span', {class: 'caption range'}, `${decimal(low)} to ${decimal(high)}`)];
}

function drawMethods(study, group) {
  const {summary, groups, comparisons: pairs} = study.tables;
  const rows = (group ? groups.rows.filter((row) => row.group === group) : summary.rows)
      .filter((row) => row.clusters > 0);
  if (rows.length === 0) {
    return caption('No method can be scored: that takes two dated documents besides the first.');
  }
  const comparisons = pairs.rows.filter((row) => row.group === group);
  const members = study.clusters.filter((cluster) => !group || cluster.group === group);
  const tausOf = (row) => {
    const i = study.methods.findIndex(({name}) => name === row.method);
    return members.map((cluster) => cluster.taus[i]).filter(Number.isFinite);
  };
  const columns = [
    {title: 'Method', text: true, value: (row) => row.method,
      draw: (row) => drawMethodName(row.method)},
    {title: 'Each cluster', value: (row) => row.median_tau,
      draw: (row) => drawStrip(tausOf(row), row)},
    {title: 'Median τ', value: (row) => row.median_tau, draw: (row) =>
      drawEstimate([row.median_tau, row.median_tau_low, row.median_tau_high], decimal)},
    {title: 'With root', value: (row) => row.median_tau_with_root,
      draw: (row) => decimal(row.median_tau_with_root)},
    {title: `p < ${study.significance.toFixed(2)}`, value: (row) => row.significant,
      draw: (row) => `${whole(row.significant)} of ${whole(row.clusters)}`},
    ...study.methods.filter(({baseline}) => baseline).map(({name}) => {
      const gain = (row) => gainOf(comparisons, row.method, name);
      return {title: `Gain over ${name}`, value: (row) => gain(row)[0],
        draw: (row) => drawEstimate(gain(row), signed, gain(row)[1] > 0)};
    }),
  ];
  return [
    drawFindings(study, rows, comparisons),
    drawTable(sortedRows(rows, columns, 'methods-sort'), columns,
        {sort: 'methods-sort', page: 'methods-page'}),
    caption('Blue shows each cluster, and black the median',
        rows.some((row) => row.median_tau_low !== null) && ' with its 95% bootstrap interval',
        '. τ leaves out the first text, the root; “With root” counts it, as Otterbacher and ',
        'Radev do.', study.methods.some(({baseline}) => baseline) && ' A gain is the mean ' +
            'difference in τ over the same clusters, in bold where it is clearly above zero.'),
  ];
}

function methodsPanel(study) {
  const names = ['All clusters', ...new Set(study.tables.groups.rows.map((row) => row.group))];
  const contents = html('div');
  address.watch(['group', 'methods-sort', 'methods-page'], () => {
    const name = chosenOf('group', names);
    replace(contents, drawMethods(study, name === names[0] ? '' : name));
  });
  return panel('methods', 'How well the methods do', menu('group', 'Group', names),
      caption(TAU_MEANING), contents);
}
