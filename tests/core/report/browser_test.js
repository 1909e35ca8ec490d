// Runs inside a report, for browser_test.cc. It leaves "passed", or what went wrong, as the body.
/* global commonRuns, dateTicks, drawDiff, html, shellWord */
/* exported run, studyScenario, markupScenario */

const all = (selector) => [...document.querySelectorAll(selector)];
const one = (selector) => document.querySelector(selector);
const texts = (selector) => all(selector).map((node) => node.textContent);

function expectEqual(found, wanted) {
  const [a, b] = [found, wanted].map((value) => JSON.stringify(value));
  if (a !== b) throw new Error(`found ${a}, wanted ${b}`);
}

function expectText(selector, part) {
  const text = texts(selector).join('\n');
  if (!text.includes(part)) throw new Error(`${selector} lacks "${part}": ${text.slice(0, 500)}`);
}

function click(selector, label) {
  all(selector).find((node) => label === undefined || node.textContent === label)
      .dispatchEvent(new MouseEvent('click', {bubbles: true}));
}

function searchClusters(query) {
  one('.clusters input').value = query;
  one('.clusters input').dispatchEvent(new Event('input'));
}

async function openCluster(name) {
  searchClusters(name);
  const shown = new Promise((resolve) => addEventListener('hashchange', resolve, {once: true}));
  click('.clusters tbody tr');
  await shown;
  expectEqual(texts('#cluster h2'), [name]);
}

function checkStudy() {
  const names = () => texts('.clusters tbody td:first-child');
  expectEqual(texts('.methods tbody td:first-child'), ['tree', 'tree-summ2', 'length baseline']);
  expectText('#study .warning', '1 cluster failed');
  expectText('#study .warning', 'No method does significantly better than chance');
  expectText('#study .warning', 'no better than sorting by word count');
  expectText('#study .warning', 'little but length: tree in 15 of 18');
  expectEqual(names().length, 12);
  click('.clusters th button', 'Documents');
  expectEqual(names().slice(0, 3), ['single', 'undated', 'unordered']);
  click('.clusters th button', 'Documents');
  expectEqual(names().slice(0, 2), ['large', 'c00']);
  click('.clusters .bar button', 'Next');
  expectEqual(names(), ['c11', 'c12', 'c13', 'undated', 'unordered', 'single', 'failed']);
}

function checkCluster() {
  expectEqual(texts('#cluster h2'), ['c00']);
  expectText('#cluster .warning', 'This ranking reflects little but length: tree (1.00)');
  expectText('#cluster .warning', 'Marked “fragment”: 1 document');
  expectEqual(all('.timeline circle').length, 20);
  expectEqual(all('.timeline circle.undated').length, 6);
  expectEqual(all('.timeline .arc').length, 19);
  expectEqual(all('.tree circle[data-document]').length, 20);
  expectEqual(all('.rankings figure').map((plot) => plot.querySelectorAll('circle').length),
      [14, 14, 14]);

  const map = one('.heat-map canvas:not(.dates)');
  const reds = map.getContext('2d').getImageData(0, 0, 10, 1).data.filter((_, i) => i % 4 === 0);
  expectEqual(reds.every((red, i) => i === 0 || red > reds[i - 1]), true);
  const box = map.getBoundingClientRect();
  map.dispatchEvent(new PointerEvent('pointermove',
      {clientX: box.left + box.width * 9.5 / 20, clientY: box.top + box.height * 2.5 / 20}));
  expectEqual(texts('#tooltip'), ['d2\nd9\n21 edits']);

  click('.tree circle[data-document="18"]');
  expectText('.changes', 'd18 is 3 word edits from its likely source, d17.');
  expectText('.documents tr.chosen', 'd18');
  expectEqual([texts('.diff del'), texts('.diff ins')], [['v17'], ['v18', 'w117']]);
  expectEqual(texts('.diff')[0].includes(' w50 '), false);
  click('.diff button');
  expectText('.diff', ' w50 ');
}

/** Compares the diff with the textbook table of longest common subsequences. */
function checkDiff() {
  let seed = 1;
  const random = (limit) => (seed = seed * 48271 % 2147483647) % limit;
  for (let trial = 0; trial < 500; trial++) {
    const [a, b] = [0, 1].map(() => Array.from({length: random(25)}, () => random(4)));
    let longest = new Array(b.length + 1).fill(0);
    for (const word of a) {
      const next = [0];
      b.forEach((other, j) =>
        next.push(word === other ? longest[j] + 1 : Math.max(next[j], longest[j + 1])));
      longest = next;
    }
    const runs = commonRuns(a, b);
    const [inA, inB] = [a, b].map(
        (list, side) => runs.flatMap((at) => list.slice(at[side], at[side] + at[2])));
    expectEqual([inA, inA.length], [inB, longest[b.length]]);
  }
  const added = (before, after) => [...html('p', {}, drawDiff(before, after, 'words'))
      .querySelectorAll('ins')].map((node) => node.textContent);
  expectEqual(added("It's a CAFÉ, he said", '“It’s a cafe\u0301” — she said.'), ['she']);
  expectEqual(added('我们今天去北京', '我们明天去北京'), ['明']);
  expectEqual(added('$1.5 or -5, and $100 to 1,000', '$15 or 5, and €100 to 1000'),
      ['15', '5,', '€']);
}

function checkTicks() {
  const labels = (...dates) =>
    dateTicks(...dates.map((date) => Date.parse(date) / 1000)).map(([, label]) => label);
  expectEqual(labels('2002-04-18T10:10Z', '2002-04-18T14:40Z')[0], '2002-04-18 11:00');
  expectEqual(labels('2002-04-01', '2002-08-15').slice(0, 2), ['2002-04', '2002-05']);
  expectEqual(labels('0850-01-02', '1400-01-01'), ['0900', '1000', '1100', '1200', '1300', '1400']);
}

async function studyScenario() {
  checkStudy();
  checkCluster();
  checkDiff();
  checkTicks();
  await openCluster('failed');
  expectText('#cluster', 'Failed: two roots');
  await openCluster('large');
  expectText('#cluster', 'The figures show 400 documents');
  expectText('#cluster code', 'docdyn report results.h5 --cluster large ');
  await openCluster('single');
  expectText('.changes', 'd0 has no close earlier text');
  await openCluster('undated');
  expectText('.tree', 'first in the timeline');
  expectEqual(all('.rankings').length, 0);
  await openCluster('unordered');
  expectText('.distances h3', 'in order of length');
  expectEqual([all('.timeline').length, texts('.tree')[0].includes('timeline')], [0, false]);
  expectEqual(document.documentElement.scrollWidth <= innerWidth, true);
}

function markupScenario() {
  const markup = '<\u002fscript><img src=x>\'"&amp;<\u0021--';
  for (const place of ['#cluster h2', '#cluster .notice', '.methods option', '.clusters .failure',
    '.tree text', '.documents td', '.changes .caption', '.diff']) {
    expectText(place, markup);
  }
  expectEqual(all('img, parsererror').length, 0);
  expectEqual(shellWord("a'; b $c"), "'a'\\''; b $c'");
}

function run(scenario) {
  const problems = [];
  addEventListener('error', (event) => problems.push(event.error.stack));
  addEventListener('securitypolicyviolation', (event) => problems.push(event.blockedURI));
  addEventListener('load', async () => {
    try {
      await scenario();
    } catch (error) {
      problems.push(error.stack);
    }
    document.head.remove();
    document.body.textContent = problems.join('\n') || 'passed';
  });
}
