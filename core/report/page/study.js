// The first part of the page: the methods over the whole study, and the table of clusters.
/* global html, svg, panel, caption, notice, chooser, PagedTable */
/* global whole, count, decimal, signed, span, listOf */
/* exported readClusters, drawStudy, clusterTable */

const STRIP_WIDTH = 420;
const MOST_DOTS = 250;
const TAU_TICKS = [-1, -0.5, 0, 0.5, 1];

/** Unpacks the rows, which are arrays to keep the page small. */
function readClusters(study) {
  return study.clusters.map(([name, group, outcome], number) => {
    if (!Array.isArray(outcome)) return {number, name, group, error: outcome, taus: []};
    const [size, dated, days, taus, marks] = outcome;
    return {number, name, group, size, dated, days, taus, marks};
  });
}

function tauX(tau) {
  return 12 + (STRIP_WIDTH - 24) * (tau + 1) / 2;
}

function drawTauAxis() {
  return svg('svg', {viewBox: `0 0 ${STRIP_WIDTH} 36`},
      svg('text', {'x': tauX(0), 'y': 13, 'text-anchor': 'middle', 'font-size': 12},
          'Kendall’s τ against the known dates'),
      TAU_TICKS.map((tau) => svg('text', {'x': tauX(tau), 'y': 31, 'text-anchor': 'middle'},
          String(tau).replace('-', '−'))));
}

/** A dot for each cluster's tau, or a histogram if they are many. */
function drawSpread(taus) {
  const fill = '#6baed6';
  if (taus.length === 1) return svg('circle', {cx: tauX(taus[0]), cy: 17, r: 5, fill: '#2171b5'});
  if (taus.length <= MOST_DOTS) {
    // Steps of the golden ratio scatter the dots evenly, and the same way each time.
    return taus.map((tau, i) => svg('circle',
        {cx: tauX(tau), cy: 7 + 20 * ((0.5 + i * 0.618) % 1), r: 2.4, fill, opacity: 0.6}));
  }
  const bins = new Array(51).fill(0);
  for (const tau of taus) bins[Math.round((tau + 1) * 25)]++;
  const unit = 28 / Math.max(...bins);
  return bins.map((size, bin) => svg('rect', {
    x: tauX(bin / 25 - 1) - 3.5, y: 17 - size * unit / 2, width: 7, height: size * unit, fill,
  }));
}

function drawStrip(taus, [median, low, high]) {
  const line = (d) => svg('path', {d, 'stroke': '#1f2328', 'stroke-width': 2});
  return svg('svg', {viewBox: `0 0 ${STRIP_WIDTH} 34`},
      TAU_TICKS.map((tau) => svg('path', {class: tau ? 'grid' : 'axis', d: `M${tauX(tau)} 0v34`})),
      drawSpread(taus),
      low !== null && line(`M${tauX(low)} 17H${tauX(high)}`),
      taus.length > 1 && line(`M${tauX(median)} 8v18`));
}

function drawEstimate([value, low, high] = [null, null, null], format, strong) {
  return html('td', {}, html('span', {class: strong && 'significant'}, format(value)),
      low !== null && html('span', {class: 'interval'}, `(${decimal(low)}, ${decimal(high)})`));
}

function drawMethods(study, group, clusters) {
  const baselines = study.methods.filter((method) => method.baseline);
  const others = study.methods.filter((method) => !method.baseline);
  const rows = [...others, ...baselines].map((method) => {
    const i = study.methods.indexOf(method);
    const summary = group.methods[i];
    const taus = clusters.map((cluster) => cluster.taus[i]).filter(Number.isFinite);
    return html('tr', {class: method.baseline && 'baseline'},
        html('td', {class: 'text'}, method.name,
            method.baseline && html('span', {class: 'caption'}, ' baseline')),
        html('td', {class: 'plot'}, drawStrip(taus, summary.median)),
        drawEstimate(summary.median, decimal),
        html('td', {}, decimal(summary.medianWithRoot)),
        html('td', {}, `${whole(summary.significant)} of ${whole(summary.clusters)}`),
        baselines.map(({name}) => drawEstimate(summary.gains[name], signed, beats(summary, name))));
  });
  const titles = [study.clusterCount > 1 ? 'Median τ' : 'τ', 'With root',
    `p < ${study.significance.toFixed(2)}`,
    ...baselines.map(({name}) => `Gain over ${name}`)];
  return html('table', {},
      html('thead', {}, html('tr', {}, html('th', {class: 'text'}, 'Method'),
          html('th', {class: 'plot'}, drawTauAxis()),
          titles.map((title) => html('th', {}, title)))),
      html('tbody', {}, rows));
}

/** Whether the whole interval of a method's gain over a baseline lies above zero. */
function beats(summary, baseline) {
  return baseline in summary.gains && summary.gains[baseline][1] > 0;
}

function drawFindings(study, group) {
  const scored = study.methods.map((method, i) => ({...method, ...group.methods[i]}))
      .filter((method) => method.clusters > 0);
  if (scored.length === 0) {
    return notice('', 'No method can be scored: that takes two dated documents besides the root.');
  }
  const highest = Math.max(...scored.map((method) => method.median[0]));
  const best = scored.filter((method) => method.median[0] === highest).map(({name}) => name);
  // Too few clusters give no interval, and then the gain itself decides.
  const noGain = ([gain, low]) => (low === null ? gain : low) <= 0;
  const weak = scored.filter(({baseline, gains}) => !baseline && 'length' in gains &&
      noGain(gains['length'])).map(({name}) => name);
  return [
    notice('', `The highest ${study.clusterCount > 1 ? 'median ' : ''}τ is ${decimal(highest)}, `,
        `from ${listOf(best)}. A τ of 1 is the true order, and 0 is chance.`),
    scored.every((method) => method.significant === 0) &&
        notice('warning', 'No method does significantly better than chance.'),
    weak.length > 0 && notice('warning', `${listOf(weak)} ${weak.length > 1 ? 'do' : 'does'} `,
        'no better than sorting by word count, as far as these documents can show.'),
  ];
}

function drawLengthWarning(study) {
  const analysed = study.clusterCount - study.failed;
  const often = study.methods.filter((method) => method.byLength >= analysed / 4);
  return analysed > 1 && often.length > 0 && notice('warning',
      'In many clusters the ranking reflects little but length: ',
      listOf(often.map(({name, byLength}) => `${name} in ${whole(byLength)}`)),
      ` of ${whole(analysed)}.`);
}

function drawTau(cluster, method) {
  const tau = cluster.taus[method];
  const mark = Number(cluster.marks[method]);
  const tint = tau < 0 ? '230 130 60' : '70 150 205';
  return html('td', {
    class: `${mark & 1 ? 'significant' : ''} ${mark & 2 ? 'by-length' : ''}`,
    style: `background: rgb(${tint} / ${Math.abs(tau) * 0.4})`,
  }, decimal(tau));
}

function clusterTable(study, clusters, choose) {
  const grouped = clusters.some((cluster) => cluster.group);
  return new PagedTable({
    rows: clusters,
    columns: [
      {title: 'Cluster', text: true, value: (cluster) => cluster.name},
      ...grouped ? [{title: 'Group', text: true, value: (cluster) => cluster.group}] : [],
      {title: 'Documents', value: (cluster) => cluster.size},
      {title: 'Dated', value: (cluster) => cluster.dated},
      {title: 'Span', value: (cluster) => cluster.days},
      ...study.methods.map(({name}, i) =>
        ({title: name.replace('tree-', ''), value: (cluster) => cluster.taus[i]})),
    ],
    cells: (cluster) => [
      html('td', {class: 'text', title: cluster.name}, html('a', {}, cluster.name)),
      grouped && html('td', {class: 'text'}, cluster.group),
      'error' in cluster ?
        html('td', {class: 'failure', colspan: 3 + study.methods.length},
            `Failed: ${cluster.error}`) :
        [
          [whole(cluster.size), whole(cluster.dated), span(cluster.days)]
              .map((text) => html('td', {}, text)),
          cluster.taus.map((tau, method) => drawTau(cluster, method)),
        ],
    ],
    name: (cluster) => `${cluster.name} ${cluster.group} ${'error' in cluster ? 'failed' : ''}`,
    choose,
    pageSize: 12,
  });
}

function drawMethodsPanel(study, clusters) {
  const contents = html('div');
  const hasBaseline = study.methods.some((method) => method.baseline);
  const names = study.groups.map((group) => group.name || 'All clusters');
  const menu = chooser('Group', names, (chosen) => {
    const group = study.groups[chosen];
    const members = clusters.filter((cluster) => chosen === 0 || cluster.group === group.name);
    contents.replaceChildren(html('div', {}, drawFindings(study, group),
        group.methods.some((method) => method.clusters > 0) && [
          html('div', {class: 'scroller'}, drawMethods(study, group, members)),
          caption('τ leaves out the root, which every method is given; “With root” counts it, as ',
              'Otterbacher and Radev do.', study.clusterCount > 1 && [
                ' Blue shows each cluster; black, the median and its 95% bootstrap interval.',
                hasBaseline && ' A gain is the mean difference in τ over the same clusters, ' +
                    'in bold where its interval lies above zero.',
              ]),
        ]));
  });
  return study.methods.length > 0 &&
      panel('methods', hasBaseline ? 'Methods against the baselines' : 'Methods', menu, contents);
}

function drawStudy(study, clusters, table) {
  return html('div', {},
      html('h1', {}, `The order of ${count(study.documentCount, 'document')}`,
          study.clusterCount > 1 && ` in ${count(study.clusterCount, 'cluster')}`),
      study.failed > 0 &&
          notice('warning', `${count(study.failed, 'cluster')} failed; clusters.tsv says why.`),
      drawMethodsPanel(study, clusters),
      drawLengthWarning(study),
      study.clusterCount > 1 && panel('clusters', 'Clusters', table.search, table.element,
          caption(`Each method’s τ is in bold where p < ${study.significance.toFixed(2)}, `,
              'and underlined where its ranking reflects little but length.',
              clusters.length < study.clusterCount &&
                  ` The first ${whole(clusters.length)} are listed; evaluation.tsv has all.`)));
}
