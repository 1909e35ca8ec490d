// One cluster: its story first, then the figures, and last the methods' scores.
/* global address, readCluster, html, joined, notice, showTip, withAttributes, factsPanel, count */
/* global dateText, percent, whole, zoneName, heatMapPanel, rankingsPanel, drawReportCommand */
/* global readerPanel, showReader, SURE, choosing, describeItem, documentLink, storyPanel */
/* global timelinePanel, treePanel */
/* exported LEAVING_CLUSTER, titleOf, drawCluster */

/** The choices that belong to one cluster, as changes that drop them. */
const LEAVING_CLUSTER = {cluster: null, document: null, with: null, find: null, fact: null,
  facts: null};

function titleOf(cluster) {
  return cluster.label || cluster.cluster;
}

function drawExtent(cluster) {
  const {first, last, zone = first?.offset} = cluster;
  const dates = [...new Set([first, last].filter(Boolean).map((time) => dateText(time, zone)))];
  // A day is not said twice.
  if (dates[1]?.startsWith(`${dates[0].split(', ')[0]}, `)) dates[1] = dates[1].split(', ')[1];
  return html('p', {class: 'soft'}, joined([
    cluster.label && cluster.cluster,
    count(cluster.documents, 'document') +
        (cluster.sources > 1 ? ` from ${count(cluster.sources, 'source')}` : ''),
    cluster.dated < cluster.documents && `${cluster.dated ? whole(cluster.dated) : 'none'} dated`,
    dates.join(' to ') + (cluster.hasClock ? ` ${zoneName(zone)}` : ''),
  ]));
}

/** The answer in a few sentences. */
function drawLead(cluster) {
  const {items, direction_confidence: direction} = cluster;
  if (!cluster.ordered || items.length < 2) return null;
  const named = (item) => withAttributes(documentLink(item), {onclick: showReader});
  const children = items.filter((item) => item.parent);
  const sure = children.filter((item) => item.parent_confidence >= SURE).length;
  return html('p', {class: 'lead'},
      items[0].time || items[0].root ? 'It' : 'As far as the texts tell, it', ' starts with ',
      named(items[0]), ' and ends with ', named(items[items.length - 1]), '. ',
      typeof direction === 'number' && (direction < 0.995 || cluster.dated < 2) &&
          `Its direction is ${percent(direction)} sure. `,
      children.length === 0 ? 'None is made from an earlier one.' : [
        `${whole(children.length)} of the ${whole(items.length)}`,
        items.length < cluster.documents && ' shown',
        ` ${children.length > 1 ? 'come' : 'comes'} from an earlier one`,
        sure > 0 && `, ${sure === children.length ? 'each' : whole(sure)} with a source that is ` +
            `at least ${percent(SURE)} sure`, '.']);
}

function drawCandidates(cluster) {
  const likeliest = cluster.candidates.slice(0, 4).map(({document: index, probability}) =>
    [documentLink(cluster.byIndex.get(index)), ` (${percent(probability)})`]);
  return likeliest.length > 1 && html('p', {class: 'candidates'},
      'No date or root says which came first. The likeliest are ', joined(likeliest, ', '), '.');
}

function drawClusterNotices(cluster) {
  return [
    cluster.notes.map(({text}) => notice('note', text)),
    cluster.direction_confidence < 0.7 && cluster.direction_confidence !== null &&
        notice('warning', 'The order may well run backwards. A date or a marked root would ' +
            'settle it.'),
    cluster.items.length < cluster.documents && notice('',
        `This page shows ${whole(cluster.items.length)} documents, evenly spaced along the `,
        'timeline; the statistics use them all. For every document, run ',
        drawReportCommand(cluster)),
  ];
}

/** The figures, in which a mark names its document, and chooses it. */
function drawFigures(study, cluster) {
  const markAt = (event) => event.target.closest('[data-document]')?.dataset;
  const itemOf = (mark) => mark && cluster.byIndex.get(Number(mark.document));
  const several = cluster.items.length > 1;
  return html('div', {
    onpointermove: (event) => {
      const item = itemOf(markAt(event));
      showTip(event, item && describeItem(cluster, item));
    },
    onpointerleave: (event) => showTip(event),
    onclick: (event) => {
      const mark = markAt(event);
      if (!mark) return;
      showTip(event);
      address.go({...choosing(itemOf(mark)), fact: mark.fact ?? null});
      if (!mark.fact) showReader();
    },
  },
      factsPanel(cluster),
      several && html('div', {class: 'columns'},
          cluster.ordered && timelinePanel(cluster),
          cluster.trees.length > 0 && treePanel(study, cluster),
          cluster.heatMap && heatMapPanel(study, cluster),
          rankingsPanel(study, cluster)));
}

function drawCluster(study, overview) {
  const cluster = readCluster(study, overview);
  const heading = html('h1', {tabindex: -1, dir: 'auto'}, titleOf(overview));
  if (overview.error) return [heading, notice('warning', `Failed: ${overview.error}`)];
  if (!cluster) {
    return [heading, drawExtent(overview), notice('',
        'To stay small, this page has figures for some clusters only. For this one, run ',
        drawReportCommand(overview))];
  }
  return [
    heading, drawExtent(cluster), drawLead(cluster), drawCandidates(cluster),
    drawClusterNotices(cluster),
    html('div', {class: 'columns'}, storyPanel(cluster), readerPanel(study, cluster)),
    drawFigures(study, cluster),
  ];
}
