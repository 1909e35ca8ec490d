// A cluster's documents: their table, and what changed in the chosen one.
/* global html, caption, notice, PagedTable, whole, count, estimateOf, shellWord, drawDiff */
/* exported documentTable, describeDocument, drawChanges, drawReportCommand */

function dateText(item) {
  if (item.time) return item.time.replace('T', ' ').replace(/:00(?=Z|[+-]\d\d:\d\d$)/, '');
  return item.estimate ? estimateOf(item.estimate).time : 'undated';
}

function describeDocument(item) {
  return `${item.id}\n${dateText(item)} · ${count(item.words, 'word')}`;
}

function drawDot({color}) {
  return html('span', {class: color ? 'dot' : 'dot undated', style: `background: ${color}`});
}

function documentTable(cluster, choose) {
  return new PagedTable({
    rows: cluster.documents,
    columns: [
      {title: '#', value: (item) => item.position},
      {title: 'Document', text: true, value: (item) => item.id},
      {title: 'Date', value: (item) => item.estimate ? item.estimate[0] : item.seconds},
      {title: 'Words', value: (item) => item.words},
      {title: 'Edits', value: (item) => item.parent_distance},
    ],
    cells: (item) => [
      html('td', {class: 'soft'}, whole(item.position || undefined)),
      html('td', {class: 'text', title: item.id}, drawDot(item), item.id,
          item.index === cluster.root && html('span', {class: 'caption'}, ' root'),
          item.fragment && html('span', {class: 'badge'}, 'fragment')),
      html('td', {class: !item.time && 'soft'}, dateText(item),
          item.date_contradicted && html('span', {class: 'badge'}, 'doubtful')),
      html('td', {}, whole(item.words)),
      html('td', {}, whole(item.parent_distance)),
    ],
    name: (item) => item.id,
    choose,
    pageSize: 16,
  });
}

function drawReportCommand(cluster) {
  return html('code', {}, `docdyn report results.h5 --cluster ${shellWord(cluster.name)} `,
      '--input INPUT --out cluster.html');
}

function drawText(study, cluster, item, parent) {
  if (item.text === undefined || (parent && parent.text === undefined)) {
    return notice('', 'This page does not hold the text. To compare it, run ',
        drawReportCommand(cluster));
  }
  const diff = parent && drawDiff(parent.text, item.text, study.tokenizer);
  return [
    diff && caption('Words ', html('del', {}, 'removed'), ' and ', html('ins', {}, 'added'), '.'),
    parent && !diff && caption('The two texts differ too much to mark the changes.'),
    html('div', {class: 'diff', dir: 'auto'}, diff || item.text),
  ];
}

function drawChanges(study, cluster, item) {
  const parent = cluster.byIndex.get(item.parentIndex);
  const facts = [
    dateText(item) + (item.estimate ? ` (${estimateOf(item.estimate).interval})` : ''),
    count(item.words, 'word'),
    ...item.fields.map(([name, value]) => `${name}: ${value}`),
  ];
  const link = parent && html('a', {'data-document': parent.index}, parent.id);
  return html('div', {},
      html('p', {}, drawDot(item), html('b', {}, item.id),
          parent && [` is ${count(item.parent_distance, 'word edit')} from its likely source, `, link, '.'],
          !parent && cluster.ordered && cluster.heatMap && ' has no close earlier text.'),
      caption(facts.join(' · ')),
      item.fragment && notice('warning',
          'It is far shorter than its neighbours, so its distances are mostly length.'),
      item.date_contradicted && notice('warning', 'Its text speaks against its date.'),
      drawText(study, cluster, item, parent));
}
