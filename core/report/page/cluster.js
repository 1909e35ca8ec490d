// The second part of the page: one cluster at a time.
/* global html, readData, panel, caption, notice, chooser, showTip */
/* global whole, count, decimal, pValue, span, listOf */
/* global drawTimeline, drawHeatMap, drawRankPlot, parseTree */
/* global documentTable, describeDocument, drawChanges, drawReportCommand */
/* exported ClusterView */

function drawClusterNotices(cluster) {
  const byLength = cluster.rankings.filter((ranking) => ranking.reflectsLength).map(
      ({method, lengthTau}) => `${method} (${decimal(lengthTau)})`);
  return [
    cluster.notes.map((note) => notice('note', note)),
    byLength.length > 0 && notice('warning', byLength.length > 1 ?
      'These rankings reflect' : 'This ranking reflects',
        ` little but length: ${listOf(byLength)}. In brackets is τ against word count.`),
    cluster.fragments > 0 && notice('warning',
        `Marked “fragment”: ${count(cluster.fragments, 'document')} far shorter than those `,
        'nearby. The distances of a fragment are mostly length.'),
    cluster.contradicted > 0 && notice('warning',
        `Marked “doubtful”: ${count(cluster.contradicted, 'date')} that the text speaks against.`),
    cluster.documents.length < cluster.size && notice('',
        `The figures show ${whole(cluster.documents.length)} documents, evenly spaced along the `,
        'timeline; the statistics use them all. For every document, run ',
        drawReportCommand(cluster)),
  ];
}

/** A panel whose contents `draw` makes for the chosen one of `names`. */
function choicePanel(name, title, names, draw, first = 0) {
  const contents = html('div');
  const menu = chooser(title, names,
      (chosen) => contents.replaceChildren(html('div', {}, draw(chosen))), first);
  return panel(name, title, menu, contents);
}

function drawTimelinePanel(cluster) {
  const timed = cluster.days > 0 &&
      [...cluster.byIndex.values()].every((item) => item.time || item.estimate);
  const names = timed ? ['By date', 'By position'] : ['By position'];
  return choicePanel('timeline', 'Timeline', names, (chosen) => [
    drawTimeline(cluster, names[chosen] === 'By date'),
    caption(cluster.heatMap && 'An arc joins each document to its likely source. ',
        timed && cluster.dated < cluster.size &&
            'A hollow mark has no date, and is placed by its text. Times are in UTC.'),
  ]);
}

function drawTreePanel({trees, ordered}) {
  const names = trees.map((tree) => tree.method);
  return choicePanel('tree', 'Fitch–Margoliash tree', names, (chosen) => [
    parseTree(trees[chosen]),
    caption(ordered && 'Only depth ranks a document: branches are turned to follow the timeline.',
        trees[chosen].error !== null &&
            ` Average percent standard deviation of the fit: ${trees[chosen].error.toFixed(1)}.`),
  ]);
}

function drawHeatMapPanel(cluster) {
  const orders = cluster.rankings.map(
      ({method, ranks}) => ({name: method, keyOf: (item) => ranks[item.row]}));
  orders.push(cluster.ordered ? {name: 'timeline', keyOf: (item) => item.position} :
    {name: 'length', keyOf: (item) => item.words});
  const title = cluster.ordered ? 'Distances in inferred order' : 'Distances in order of length';
  const size = cluster.heatMap.documents.length;
  return choicePanel('distances', title,
      orders.map(({name}) => `Order of ${name}`), (chosen) => [
        drawHeatMap(cluster, orders[chosen].keyOf),
        caption(cluster.documents.some((item) => item.color) &&
            'The strip gives each column’s colour in time.',
            size < cluster.documents.length && ` It shows ${whole(size)} evenly spaced documents.`),
      ], Math.max(orders.findIndex(({name}) => name === 'walk'), 0));
}

function drawRankingsPanel(cluster) {
  const score = ({tau, p}) => tau === null ? 'τ is undefined' : `τ = ${decimal(tau)}, ${pValue(p)}`;
  const figures = cluster.rankings.map((ranking) => html('figure', {},
      html('figcaption', {}, html('b', {}, ranking.method), html('br'),
          html('span', {class: 'soft'}, score(ranking))),
      drawRankPlot(cluster, ranking),
      ranking.reflectsLength && html('span', {class: 'badge'}, 'mostly length')));
  return panel('rankings', 'Inferred against true order', null,
      html('div', {class: 'multiples'}, figures));
}

class ClusterView {
  /** `overview` is the cluster's row in the study, and `controls` go beside its name. */
  constructor(study, overview, controls) {
    this.study = study;
    const detail = readData(`cluster-${overview.number}`);
    let contents;
    if (detail) {
      this.cluster = {...overview, ...detail};
      contents = this.drawFigures();
    } else if ('error' in overview) {
      contents = notice('warning', `Failed: ${overview.error}`);
    } else {
      contents = notice('', 'To stay small, this page has figures for some clusters only. ',
          'For this one, run ', drawReportCommand(overview));
    }
    this.element = html('div', {
      onpointermove: (event) => {
        const item = this.documentAt(event);
        showTip(event, item && describeDocument(item));
      },
      onpointerleave: (event) => showTip(event),
      onclick: (event) => {
        const item = this.documentAt(event);
        if (!item) return;
        this.choose(item);
        this.changes.scrollIntoView({block: 'nearest', behavior: 'smooth'});
      },
    },
        html('div', {class: 'bar'}, html('h2', {}, overview.name), controls),
        overview.size && html('p', {class: 'soft'}, count(overview.size, 'document'),
            `, ${whole(overview.dated)} dated`,
            overview.days > 0 && ` over ${span(overview.days)}`),
        contents);
    if (detail) this.choose(detail.documents.find((item) => item.parent_distance > 0) || detail.documents[0]);
  }

  drawFigures() {
    const {cluster} = this;
    cluster.documents.forEach((item, row) => Object.assign(item, {row}));
    cluster.ordered = cluster.documents[0].position > 0;
    cluster.byIndex = new Map(
        cluster.documents.concat(cluster.parents).map((item) => [item.index, item]));
    this.table = documentTable(cluster, (item) => this.choose(item));
    this.changes = html('div');
    return [
      drawClusterNotices(cluster),
      cluster.ordered && drawTimelinePanel(cluster),
      html('div', {class: 'columns'}, cluster.trees.length > 0 && drawTreePanel(cluster),
          cluster.heatMap && drawHeatMapPanel(cluster)),
      cluster.dated > 1 && cluster.rankings.length > 0 && drawRankingsPanel(cluster),
      html('div', {class: 'columns'},
          panel('documents', 'Documents', this.table.search, this.table.element),
          panel('changes', 'What changed', null, this.changes)),
    ];
  }

  documentAt({target}) {
    return target.dataset.document && this.cluster.byIndex.get(Number(target.dataset.document));
  }

  choose(item) {
    const marks = (selector) => this.element.querySelectorAll(`svg ${selector}`);
    for (const mark of marks('.chosen')) mark.classList.remove('chosen');
    for (const mark of marks(`[data-document="${item.index}"]`)) mark.classList.add('chosen');
    this.table.reveal(item);
    this.changes.replaceChildren(drawChanges(this.study, this.cluster, item));
  }
}
