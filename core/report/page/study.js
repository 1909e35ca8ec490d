// The study: its clusters, who copies whom, and the methods.
/* global address, chosenOf, link, menu, patternOf, searchBox, step, LEAVING_CLUSTER, titleOf */
/* global allTextOf, caption, html, notice, panel, replace, count, dateText, decimal, span, whole */
/* global methodsPanel, PAGE_ROWS, drawTable, sortedRows */
/* exported corpusPanels, drawStudy, drawNavigation */

const CLUSTER_KEYS = {sort: 'sort', page: 'page'};
const CLUSTER_VIEWS = ['Stories', 'Method scores'];
/** A title and a format for the columns of the study's tables that need them. */
const COLUMN_FORMATS = {
  share: ['Share of the copier’s documents', (share) => `${Math.round(100 * share)}%`],
  median_hours: ['Median delay', (hours) => span(hours / 24)],
};

function matchesName(cluster, pattern) {
  return [cluster.cluster, cluster.label, cluster.group, cluster.error && 'failed']
      .some((text) => text && pattern.test(text));
}

/** A search that found the cluster by its texts goes on inside it. */
function opening(cluster) {
  const pattern = patternOf('search');
  const find = pattern && !matchesName(cluster, pattern) ? address.get('search') : null;
  return {...LEAVING_CLUSTER, cluster: cluster.cluster, find};
}

function drawTau({taus, marks}, method) {
  const [tau, mark] = [taus[method], Number(marks[method])];
  const tint = tau < 0 ? '230 130 60' : '70 150 205';
  return html('span', {
    class: `tau ${mark & 1 ? 'significant' : ''} ${mark & 2 ? 'by-length' : ''}`,
    style: `background: rgb(${tint} / ${Math.abs(tau) * 0.4})`,
  }, decimal(tau));
}

/** The columns of the chosen view that have something to show. */
function clusterColumns(study) {
  const text = (title, name) => ({title, text: true, value: (row) => row[name]});
  const number = (title, name, format) =>
    ({title, value: (row) => row[name] || null, draw: (row) => row[name] && format(row[name])});
  const stories = [
    number('Sources', 'sources', whole),
    {title: 'From', value: (row) => row.first?.start,
      draw: (row) => row.first && dateText(row.first).replace(/, \d\d:\d\d$/, '')},
    number('Span', 'span_days', span),
    text('First document', 'first_document'),
    text('First source', 'first_source'),
  ];
  const scores = study.methods.map(({name}, i) => ({
    title: name.replace('tree-', ''), value: (row) => row.taus[i], draw: (row) => drawTau(row, i),
  }));
  return [
    {title: 'Cluster', text: true, value: titleOf, draw: (row) => [
      link(opening(row), {'data-focus': `cluster ${row.number}`, 'dir': 'auto'},
          titleOf(row) || '(no name)'),
      row.error && html('span', {class: 'failure'}, `Failed: ${row.error}`),
    ]},
    text('Group', 'group'),
    number('Documents', 'documents', whole),
    ...chosenOf('show', CLUSTER_VIEWS) === 'Stories' ? stories : scores,
  ].filter(({value}) => study.clusters.some((row) => (value(row) ?? '') !== ''));
}

/** The clusters as the table lists them. */
function listedClusters(study) {
  const pattern = patternOf('search');
  const found = study.clusters.filter(
      (cluster) => !pattern || matchesName(cluster, pattern) || pattern.test(allTextOf(cluster)));
  return sortedRows(found, clusterColumns(study), CLUSTER_KEYS.sort);
}

function clustersPanel(study) {
  const contents = html('div');
  address.watch(['search', 'sort', 'page', 'show'], () => replace(contents,
      drawTable(listedClusters(study), clusterColumns(study), CLUSTER_KEYS),
      caption(chosenOf('show', CLUSTER_VIEWS) !== 'Stories' && [
        `Each method’s τ is in bold where p < ${study.significance.toFixed(2)}, `,
        'and underlined where its ranking reflects little but length. '],
          study.clusters.length < study.clusterCount &&
              `The first ${whole(study.clusters.length)} are listed; clusters.tsv has all.`)));
  return panel('clusters', 'Clusters', [searchBox('search', 'Search names and texts', {page: null}),
    menu('show', 'Columns', CLUSTER_VIEWS)], contents);
}

function cellText(value) {
  if (typeof value === 'object') return dateText(value);
  return typeof value === 'number' ? whole(value) : value;
}

/** A table of the study, as it is declared. */
function tablePanel(name, {meaning: title, rows, size, columns: declared}) {
  const columns = declared.map(([key, text, meaning]) => {
    const [heading, format] = COLUMN_FORMATS[key] ??
        [key[0].toUpperCase() + key.slice(1).replace(/_/g, ' '), cellText];
    return {title: heading, text, meaning, value: (row) => row[key]?.start ?? row[key],
      draw: (row) => row[key] !== null && format(row[key])};
  }).filter(({value}) => rows.some((row) => (value(row) ?? '') !== ''));
  const keys = {sort: `${name}-sort`, page: `${name}-page`};
  const contents = html('div');
  address.watch(Object.values(keys),
      () => replace(contents, drawTable(sortedRows(rows, columns, keys.sort), columns, keys)));
  return panel(name, title, null, contents, rows.length < size &&
      caption(`The first ${whole(rows.length)} are listed; ${name}.tsv has all ${whole(size)}.`));
}

/** Every table of the study but those of the methods. */
function corpusPanels(study) {
  return Object.entries(study.tables)
      .filter(([name, {size}]) => size > 0 && !['summary', 'groups', 'comparisons'].includes(name))
      .map(([name, table]) => tablePanel(name, table));
}

function drawStudy(study) {
  return [
    html('h1', {tabindex: -1},
        `${count(study.documentCount, 'document')} in ${count(study.clusterCount, 'cluster')}`),
    html('p', {class: 'lead'},
        'Open a cluster to see its documents in order, who came from whom, and what changed.'),
    study.failed > 0 &&
        notice('warning', `${count(study.failed, 'cluster')} failed; clusters.tsv says why.`),
    clustersPanel(study), corpusPanels(study), study.clusterCount > 0 && methodsPanel(study),
  ];
}

/** The way back to the study, and to the clusters that its table lists beside this one. */
function drawNavigation(study, cluster) {
  const listed = listedClusters(study);
  const at = listed.indexOf(cluster);
  const page = Math.floor(at / PAGE_ROWS) + 1;
  const turn = (label, other) => step(label, label, other && opening(other));
  return html('nav', {class: 'bar'},
      link({...LEAVING_CLUSTER, page: page > 1 ? page : null}, {}, '← All clusters'),
      at >= 0 && caption(`${whole(at + 1)} of ${whole(listed.length)}`),
      html('span', {class: 'joined'},
          turn('Previous', listed[at - 1]), turn('Next', listed[at + 1])));
}
