// Runs inside a report, for browser_test.cc. It leaves "passed", or what went wrong, as the body.
/* global commonRuns, dateText, dateTicks, drawDiff, html, shellWord */
/* exported run, studyScenario, clusterScenario, linkScenario, traceScenario, phoneScenario */
/* exported foundScenario, markupScenario */

const all = (selector) => [...document.querySelectorAll(selector)];
const one = (selector) => document.querySelector(selector);
const texts = (selector) => all(selector).map((node) => node.textContent);
const choices = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

function expectEqual(found, wanted) {
  const [a, b] = [found, wanted].map((value) => JSON.stringify(value));
  if (a !== b) throw new Error(`found ${a}, wanted ${b}`);
}

function expectText(selector, part) {
  const text = texts(selector).join('\n');
  if (!text.includes(part)) throw new Error(`${selector} lacks "${part}": ${text.slice(0, 500)}`);
}

function expectFocus(part) {
  const {tagName, textContent} = document.activeElement;
  if (tagName === 'BODY' || !textContent.includes(part)) {
    throw new Error(`the focus is on ${tagName} ${textContent.slice(0, 80)}, and not "${part}"`);
  }
}

/** As a real click does, it also takes the focus. */
function click(selector, label) {
  const node = all(selector).find((each) => label === undefined || each.textContent === label);
  node.focus();
  node.dispatchEvent(new MouseEvent('click', {bubbles: true, cancelable: true}));
}

function press(key) {
  document.activeElement.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true}));
}

function enter(selector, value) {
  const control = one(selector);
  control.value = value;
  control.dispatchEvent(new Event(control.tagName === 'SELECT' ? 'change' : 'input'));
}

async function travel(steps) {
  const arrived = new Promise((resolve) => addEventListener('popstate', resolve, {once: true}));
  history.go(steps);
  await arrived;
}

function openCluster(name) {
  if (one('nav')) click('nav a');
  enter('.clusters input', name);
  click('.clusters td a', name);
  expectEqual(texts('h1'), [name]);
}

/** The file that a Save button offers, parsed. */
async function saved(selector) {
  let file;
  URL.createObjectURL = (blob) => (file = blob) && '';
  HTMLAnchorElement.prototype.click = () => {};
  click(`${selector} button`, 'Save');
  const figure = new DOMParser().parseFromString(await file.text(), 'image/svg+xml');
  expectEqual(figure.querySelector('parsererror'), null);
  return figure;
}

async function studyScenario() {
  const names = () => texts('.clusters td a');
  expectEqual(texts('h2').slice(-1), ['How well the methods do']);
  expectText('.methods .method', 'Distance from the first text along the family tree');
  expectText('.methods', 'The highest median τ is 1.00, from tree and length.');
  for (const warning of ['1 cluster failed', 'No method does significantly better than chance',
    'no better than sorting by word count', 'little but length: tree in 15 of 18']) {
    expectText('.warning', warning);
  }
  expectEqual(names().length, 15);
  click('.clusters th button', 'Documents');
  expectEqual(names().slice(0, 3), ['single', 'undated', 'unordered']);
  click('.clusters th button', 'Documents');
  expectFocus('Documents');
  expectEqual(names().slice(0, 2), ['large', 'c00']);
  click('.clusters .pager button', 'Next');
  expectEqual(names(), ['undated', 'unordered', 'single', 'failed']);

  // Only texts of 119 words or more have this word.
  enter('.clusters input', 'W118');
  expectEqual(names(), ['large', 'c00']);
  click('.clusters td a', 'large');
  expectFocus('large');
  expectText('.notice', 'This page shows 400 documents');
  expectText('code', 'docdyn report results.h5 --cluster large ');
  click('nav button', 'Next');
  expectEqual(texts('h1'), ['c00']);
  expectFocus('Next');
  expectEqual(texts('[role=option] b'), ['d19']);
  await travel(-1);
  expectEqual(texts('h1'), ['large']);
  await travel(-1);
  expectEqual([one('.clusters input').value, names()], ['W118', ['large', 'c00']]);
  expectFocus('large');

  openCluster('failed');
  expectText('.warning', 'Failed: two roots');
  openCluster('single');
  expectEqual(texts('.views button'), ['Text']);
  openCluster('undated');
  expectText('.tree', 'first in the timeline');
  expectText('.lead', 'Its direction is 60% sure');
  expectText('.candidates', 'd0 (50%), d4 (25%)');
  expectEqual(all('.rankings').length, 0);
  openCluster('unordered');
  expectEqual([all('.timeline').length, all('.tree [data-document]').length], [0, 5]);
}

function checkStory() {
  expectEqual(texts('h2').filter((title, i) => i === 0 || title.startsWith('How')),
      ['Who came from whom', 'How well the methods do here']);
  expectText('.lead', 'It starts with d0 and ends with d19.');
  expectEqual(texts('[role=option] b').length, 20);
  expectText('[data-index="4"]', 'excerpt of d3 · 3 edits40% sure');
  expectEqual([all('.story .link').length, all('.story .unsure').length], [19, 1]);
  expectEqual([all('.timeline .interval').length, all('.timeline .open').length], [6, 1]);
  expectText('.timeline', 'Times are in UTC+09:00');
  expectText('[data-index="2"]', 'about 20 Apr 2002, 09:00');
  click('[data-index="5"]');
  expectText('.reader', 'it lies no earlier than 22 Apr 2002, 09:00, and in places 5 to 8.');
  expectEqual(texts('.tree .support'), ['97']);
}

async function checkChoices() {
  click('.tree [data-document="18"]');
  expectText('.reader', 'A revision of d17, 3 word edits away (90% sure).');
  expectText('[aria-selected=true]', 'd18');
  expectEqual([texts('.diff del'), texts('.diff ins')], [['v17'], ['v18', 'w117']]);
  expectEqual(texts('.diff')[0].includes(' w50 '), false);
  click('.diff button');
  expectFocus(' w50 ');

  enter('.reader select', 'd16');
  expectEqual(texts('.diff ins'), ['v18', 'w116 w117']);
  enter('.timeline select', 'By position');
  enter('.tree select', 'tree-summ2');
  expectEqual([texts('.timeline .chosen'), texts('.tree .chosen')], [['d18'], ['d18']]);
  enter('.story input', 'wire');
  expectEqual(texts('[role=option] b'), ['d1']);
  enter('.story input', 'w116-W117');
  expectEqual([texts('[role=option] b'), texts('.diff mark')], [['d18', 'd19'], ['w116 w117']]);
  await travel(-2);
  expectEqual([choices(), one('.story input').value], [{document: 'd18'}, '']);
  await travel(2);
  expectEqual([one('.reader select').value, one('.story input').value], ['d16', 'w116-W117']);
  enter('.story input', '');
}

function checkKeyboard() {
  one('[role=option][tabindex="0"]').focus();
  press('ArrowUp');
  expectFocus('d17');
  press('Home');
  expectEqual([texts('.reader h2'), one('.reader select').value], [['d0'], 'd1']);
  click('.reader button', 'Later');
  expectFocus('Later');
  click('.reader p a[href]', 'd0');
  expectEqual(texts('.reader h2'), ['d0']);

  one('.distances [tabindex][role=application]').focus();
  ['ArrowDown', 'ArrowDown', 'ArrowRight'].forEach(press);
  expectEqual(texts('.readout'), ['d3 and d1: 6 word edits']);
  press('Enter');
  expectEqual([choices().document, choices().with], ['d3', 'd1']);
}

async function checkFigures() {
  const height = () => one('.tree svg').getBoundingClientRect().height;
  const before = height();
  click('.tree button', '+');
  expectEqual(Math.round(height() / before), 2);
  expectEqual((await saved('.tree')).querySelectorAll('[data-document]').length, 20);
  expectEqual((await saved('.timeline')).querySelector('.link').getAttribute('fill'), 'none');
  expectEqual((await saved('.distances')).querySelectorAll('image').length, 2);
}

/** Compares the diff with the textbook table of longest common subsequences. */
function checkDiff() {
  let seed = 1;
  const random = (limit) => (seed = seed * 48271 % 2147483647) % limit;
  const sharedBy = (a, b) => {
    const runs = commonRuns(a, b);
    const [inA, inB] = [a, b].map(
        (list, side) => runs.flatMap((at) => list.slice(at[side], at[side] + at[2])));
    expectEqual(inA, inB);
    return inA.length;
  };
  for (let trial = 0; trial < 500; trial++) {
    const [a, b] = [0, 1].map(() => Array.from({length: random(25)}, () => random(4)));
    let longest = new Array(b.length + 1).fill(0);
    for (const word of a) {
      const next = [0];
      b.forEach((other, j) =>
        next.push(word === other ? longest[j] + 1 : Math.max(next[j], longest[j + 1])));
      longest = next;
    }
    expectEqual(sharedBy(a, b), longest[b.length]);
  }
  // Two long editions, with a seventh of their words replaced.
  const edition = Array.from({length: 30000}, () => random(3000));
  const revised = edition.map((word) => random(7) === 0 ? -1 : word);
  expectEqual(sharedBy(edition, revised), revised.filter((word) => word >= 0).length);

  const added = (before, after) => [...html('p', {}, drawDiff(before, after, 'words').nodes)
      .querySelectorAll('ins')].map((node) => node.textContent);
  expectEqual(added("It's a CAFÉ, he said", '“It’s a cafe\u0301” — she said.'), ['she']);
  expectEqual(added('我们今天去北京', '我们明天去北京'), ['明']);
  expectEqual(added('$1.5 or -5, and $100 to 1,000', '$15 or 5, and €100 to 1000'),
      ['15', '5,', '€']);
}

function checkDates() {
  const labels = (zone, ...dates) =>
    dateTicks(...dates.map((date) => Date.parse(date) / 1000), 8, zone).map(([, label]) => label);
  expectEqual(labels(0, '2002-04-18T10:10Z', '2002-04-18T14:40Z')[0], '11:00');
  expectEqual(labels(9 * 3600, '2002-04-18T13:10Z', '2002-04-18T17:40Z').slice(0, 2),
      ['23:00', '19 Apr']);
  expectEqual(labels(0, '2002-04-01', '2002-08-15').slice(0, 2), ['Apr 2002', 'May 2002']);
  expectEqual(labels(0, '0850-01-02', '1200-01-01').slice(0, 2), ['900', '950']);
  expectEqual(['1520/1540', '../1540', '1540/..', '1530~'].map((text) => dateText({text})),
      ['1520 to 1540', 'by 1540', 'from 1540', 'c. 1530']);
}

async function clusterScenario() {
  checkStory();
  await checkChoices();
  checkKeyboard();
  await checkFigures();
  checkDiff();
  checkDates();
}

/** The page is opened at an address, as after a reload. */
function linkScenario() {
  expectEqual([texts('h1'), texts('.reader h2'), texts('.diff del')], [['b & c'], ['d3'], ['v1']]);
  expectEqual([one('.story input').value, texts('[role=option] b')], ['w102', ['d3']]);
}

function foundScenario() {
  expectEqual(texts('.clusters tbody tr:first-child td'),
      ['harbour fire', 'train', '5', '2', '18 Apr 2002', '4 days', 'd0', 'radio']);
  expectEqual(texts('.copying tbody td').slice(0, 3), ['radio', 'wire', '2']);
  click('.clusters td a', 'harbour fire');
  expectEqual([texts('h1'), choices()], [['harbour fire'], {cluster: 'c2'}]);
}

function traceScenario() {
  expectEqual(texts('.facts h3'), ['at least 7 hurt']);
  expectText('.facts q', 'Now 7 hurt.');
  const [first, last] = all('.facts [data-document] circle:last-child');
  expectEqual(first.cy.baseVal.value > last.cy.baseVal.value, true);
  expectEqual(first.getAttribute('stroke') === last.getAttribute('stroke'), false);
  click('.facts [data-document="0"]');
  expectText('.facts q', 'Then 2 hurt.');
  expectText('.news', 'at least 2 hurt');
  one('.facts .chart').focus();
  press('ArrowRight');
  expectEqual([choices(), texts('.facts q b')], [{document: 'd1', fact: '1'}, ['7']]);

  click('.views button', 'Age');
  expectEqual([texts('.age a'), texts('.age [dir=auto]:not(a)')],
      [['d0', 'd1'], ['Feu à Orléans. ', 'Now 7 hurt.']]);
  expectEqual(all('.age').map((row) => Number(row.style.getPropertyValue('--newness'))), [0, 1]);
  click('.age [role=button]', 'Now 7 hurt.');
  expectEqual(texts('.history b'), ['added', 'reworded']);
}

function phoneScenario() {
  const expectAllInSight = (selector) => {
    expectEqual([innerWidth, document.documentElement.scrollWidth <= innerWidth], [390, true]);
    const boxes = all(selector).map((node) => node.getBoundingClientRect());
    expectEqual([boxes.length > 0, boxes.some((box) => box.right > innerWidth)], [true, false]);
  };
  expectAllInSight('.methods td, .clusters td');
  openCluster('b & c');
  expectAllInSight('.score, .when, .timeline text');
  expectEqual(all('svg text').filter((text) => text.getBoundingClientRect().height < 10).length, 0);
}

async function markupScenario() {
  const markup = '<\u002fscript><img src=x>\'"&amp;<\u0021--';
  for (const place of ['.methods option', '.clusters a', '.clusters .failure']) {
    expectText(place, markup);
  }
  click('.clusters td a');
  for (const place of ['h1', '.notice', '.tree text', '.story b', '.reader .caption', '.diff']) {
    expectText(place, markup);
  }
  await saved('.timeline');
  enter('.story input', markup);
  expectEqual(texts('.diff mark'), [markup]);
  expectEqual(all('img, parsererror').length, 0);
  expectEqual(shellWord("a'; b $c"), "'a'\\''; b $c'");
}

function run(scenario) {
  const problems = [];
  addEventListener('error', (event) => problems.push(event.error.stack));
  addEventListener('securitypolicyviolation', (event) => problems.push(event.blockedURI));
  addEventListener('load', () => setTimeout(async () => {
    try {
      await scenario();
    } catch (error) {
      problems.push(error.stack);
    }
    const verdict = problems.join('\n') || 'passed';
    document.head.remove();
    document.body.textContent = verdict;
    // The phone's scenario runs in a frame.
    parent.postMessage(verdict, '*');
  }));
}
