// Unpacks the data that cluster_data.cc and report.cc write. A row becomes an object whose keys
// are its table's columns, so the names are those of the TSV files and results.h5.
/* global shortened */
/* exported OTHER_COLOR, groupBy, byFrequency, readStudy, allTextOf, piecesOf, textOf */
/* exported readCluster */

/** They stay apart with colour blindness. Further sources are grey. */
const SOURCE_COLORS = ['#1f6fb2', '#d9730d', '#12917a', '#b5489b', '#6b4fbb', '#a8860b', '#4aa8d8',
  '#b3372f'];
const OTHER_COLOR = '#7d8793';

/** One of the page's blocks of data, or null if it has no such block. */
function readData(name) {
  const block = document.getElementById(`data-${name}`);
  return block && JSON.parse(block.textContent);
}

/** With a `pool`, each text is a number in it. */
function readRow(columns, cells, pool) {
  const row = {};
  columns.forEach(([name, isText], i) => {
    const cell = cells[i];
    if (Array.isArray(cell)) {
      const [text, start, length, offset] = cell;
      row[name] = {text, start, end: start + length, offset};
    } else {
      row[name] = isText && pool && cell !== null ? pool[cell] : cell;
    }
  });
  return row;
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

/** The different values, the commonest first. */
function byFrequency(values) {
  return [...groupBy(values, (value) => value)].sort((a, b) => b[1].length - a[1].length)
      .map(([value]) => value);
}

function readStudy() {
  const study = readData('study');
  const columns = study.columns.clusters;
  study.clusters = study.clusters.map((cells, number) => {
    const [taus, marks] = cells.slice(columns.length);
    return {...readRow(columns, cells), number, taus, marks};
  });
  // The names of found clusters mean nothing, so the largest come first.
  if (study.clusters.some(({label}) => label)) {
    study.clusters.sort((a, b) => b.documents - a.documents);
  }
  for (const table of Object.values(study.tables)) {
    table.rows = table.rows.map((cells) => readRow(table.columns, cells));
  }
  return study;
}

function readPiece(entry) {
  const [text, passage, wordedIn] = [entry].flat();
  return {text, passage, wordedIn};
}

const poolTexts = new Map();

/** All the text that the page holds of a cluster, for searching. */
function allTextOf({number}) {
  if (!poolTexts.has(number)) {
    const pool = readData(`cluster-${number}`)?.pool ?? [];
    poolTexts.set(number, pool.map((entry) => readPiece(entry).text).join(' '));
  }
  return poolTexts.get(number);
}

/** A document's text in pieces, or null if the page does not hold it. */
function piecesOf(cluster, {runs}) {
  if (!runs) return null;
  const entries = [];
  for (let i = 0; i < runs.length; i += 2) {
    entries.push(cluster.pool.slice(runs[i], runs[i] + runs[i + 1]).map(readPiece));
  }
  return entries.flat();
}

function textOf(cluster, item) {
  return piecesOf(cluster, item)?.map((piece) => piece.text).join('');
}

function readDocument(study, pool, [index, parentIndex, timeColor, fields, runs, cells], row) {
  const item = readRow(study.columns.timeline, cells, pool);
  const when = item.time || item.estimated_time;
  return Object.assign(item, {
    index, parentIndex, timeColor, runs, row,
    seconds: when?.start,
    fields: fields.flatMap((name, i) => i % 2 === 0 ? [[pool[name], pool[fields[i + 1]]]] : []),
  });
}

/** The cluster's row with its documents and figures, or null if the page does not hold them. */
function readCluster(study, overview) {
  const detail = readData(`cluster-${overview.number}`);
  if (!detail) return null;
  const {pool} = detail;
  const cluster = {...overview, ...detail};
  for (const [name, columns] of Object.entries(study.columns)) {
    if (name === 'clusters' || name === 'timeline') continue;
    cluster[name] = detail[name].map((cells) => readRow(columns, cells, pool));
  }
  // After the shown documents come their other parents.
  const all = detail.timeline.map((cells, row) => readDocument(study, pool, cells, row));
  cluster.items = all.slice(0, detail.shown);
  cluster.byIndex = new Map(all.map((item) => [item.index, item]));
  cluster.byId = new Map(all.map((item) => [item.id, item]));
  cluster.ordered = all[0].position > 0;
  cluster.timed = overview.span_days > 0 && all.every((item) => item.seconds !== undefined);

  const instants = all.filter((item) => item.time?.text.includes('T'));
  cluster.hasClock = instants.length > 0;
  cluster.zone = byFrequency(instants.map((item) => item.time.offset))[0] ?? 0;

  const sources = byFrequency(all.map((item) => item.source).filter(Boolean));
  cluster.sourceColors = new Map(
      sources.slice(0, SOURCE_COLORS.length).map((source, i) => [source, SOURCE_COLORS[i]]));
  // An id that is only a digest tells a reader nothing.
  const nameless = cluster.ordered &&
      all.every((item) => item.source && /^[0-9a-f]{10,}(-\d+)?$/.test(item.id)) &&
      all.some((item) => /[a-f]/.test(item.id));
  for (const item of all) {
    item.name = nameless ? `${shortened(item.source, 24)} #${item.position}` : item.id;
    item.origin = cluster.byIndex.get(item.parentIndex);
    item.color = sources.length === 0 ? SOURCE_COLORS[0] :
      cluster.sourceColors.get(item.source) ?? OTHER_COLOR;
  }
  return cluster;
}
