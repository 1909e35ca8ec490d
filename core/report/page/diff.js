// The words that differ between two texts. It keeps their punctuation and layout for the reader,
// so its count of changes is near the edit distance and not equal to it.
/* global html, withMatchesMarked, count */
/* exported drawDiff */

/** The exact search takes time and memory in the square of the changes. */
const MOST_CHANGES = 1500;
const CONTEXT_WORDS = 25;

// The `words` tokenizer in brief. The page's texts come without markup or broken words.
const WHOLE_WORD = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{Emoji_Presentation}]`;
const LETTER = String.raw`(?:(?!${WHOLE_WORD})[\p{L}\p{N}\p{M}\u00AD\u200C\u200D])`;
const SIGN = String.raw`(?<!${LETTER}|[%-])[-−–－+±](?=\p{Sc}?\.?\p{Nd})`;
const JOINER = String.raw`(?<=\p{Nd})[.,:/．，٫٬](?=\p{Nd})|[-‐‑'’./_&](?:(?!\p{Nd})|(?<!\p{Nd}.))`;
const WORD = new RegExp(String.raw`${WHOLE_WORD}\p{M}*|(?:${SIGN})?(?:[\p{Sc}%‰％٪]|` +
    String.raw`(?:(?<!\.)\.(?=\p{Nd}))?${LETTER}{1,500}(?:(?:${JOINER})${LETTER}{1,500})*)`, 'gu');
const UNSPACED = /[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

/** What is compared of a word: "U.S" is "us", "1,000" is "1000" and "1,5" is "1.5". */
function wordKey(word) {
  if (/^[a-z]+$/i.test(word)) return word.toLowerCase();
  return word.normalize('NFKC').toLowerCase().replace(/^[−–]/, '-').replace(/^(-?)\./, '$10.')
      .replace(/(?<!^-?0),(?=(\d\d,)*\d{3}(?!\d))/g, '').replaceAll(',', '.')
      .replace(/(?<=\p{L})[-‐'’./_&\u00AD]|[-‐'’./_&](?=\p{L})/gu, '');
}

/** Each word has a `key` to compare, and its `text` with whatever follows it. */
function splitWords(text, tokenizer) {
  const starts = [];
  const keys = [];
  const segmenter = new Intl.Segmenter('en', {granularity: 'word'});
  const untouched = tokenizer === 'whitespace';
  for (const {0: word, index} of text.matchAll(untouched ? /\S+/g : WORD)) {
    const parts = !untouched && UNSPACED.test(word) ? segmenter.segment(word) :
      [{segment: word, index: 0}];
    for (const part of parts) {
      starts.push(index + part.index);
      keys.push(untouched ? word : wordKey(part.segment));
    }
  }
  // An opening quote or bracket goes with the word after it.
  for (let i = 1; i < starts.length; i++) {
    const before = text.slice(starts[i - 1], starts[i]);
    starts[i] -= /(?<=\s)[\p{Ps}\p{Pi}"']*$|$/u.exec(before)[0].length;
  }
  return keys.map((key, i) => ({key, text: text.slice(i === 0 ? 0 : starts[i], starts[i + 1])}));
}

/**
 * The runs that lists `a` and `b` share, as [start in a, start in b, length], by Myers's
 * algorithm; or null if they differ too much.
 */
function exactRuns(a, b) {
  // reach[d][i] is how far into `a` d changes get, when i of them are deletions.
  const reach = [];
  const deletes = (d, i) => i === d || (i > 0 && reach[d - 1][i - 1] >= reach[d - 1][i]);
  const start = (d, i) => d === 0 ? 0 : deletes(d, i) ? reach[d - 1][i - 1] + 1 : reach[d - 1][i];
  const trace = (changes, deletions) => {
    const runs = [];
    for (let d = changes, i = deletions; d >= 0; d--) {
      const x = start(d, i);
      if (reach[d][i] > x) runs.push([x, x + d - 2 * i, reach[d][i] - x]);
      if (d > 0 && deletes(d, i)) i--;
    }
    return runs.reverse();
  };
  for (let d = 0; d <= MOST_CHANGES; d++) {
    reach.push(new Int32Array(d + 1));
    for (let i = 0; i <= d; i++) {
      const shift = d - 2 * i;
      let x = start(d, i);
      while (x < a.length && x + shift < b.length && a[x] === b[x + shift]) x++;
      reach[d][i] = x;
      if (x >= a.length && x + shift >= b.length) return trace(d, i);
    }
  }
  return null;
}

/** Maps each three words that occur once in `words` to their place, and the rest to -1. */
function uniquePhrases(words) {
  const places = new Map();
  for (let i = 0; i + 2 < words.length; i++) {
    const phrase = `${words[i]} ${words[i + 1]} ${words[i + 2]}`;
    places.set(phrase, places.has(phrase) ? -1 : i);
  }
  return places;
}

/** The most phrases that occur once in each list, and in the same order, as [in a, in b]. */
function anchors(a, b) {
  const inB = uniquePhrases(b);
  // ends[n] is the chain of n + 1 phrases that ends soonest in `b`.
  const ends = [];
  for (const [phrase, x] of uniquePhrases(a)) {
    const y = inB.get(phrase);
    if (x < 0 || !(y >= 0)) continue;
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (ends[middle].y < y) low = middle + 1;
      else high = middle;
    }
    ends[low] = {x, y, before: ends[low - 1]};
  }
  const chain = [];
  for (let end = ends.pop(); end; end = end.before) chain.push([end.x, end.y]);
  return chain.reverse();
}

/** As exactRuns, for any lists: those that differ much are compared between their anchors. */
function commonRuns(a, b) {
  if (a.length === 0 || b.length === 0) return [];
  const exact = exactRuns(a, b);
  if (exact) return exact;
  const runs = [];
  const add = (x, y, length) => {
    const last = runs[runs.length - 1];
    if (last && last[0] + last[2] === x && last[1] + last[2] === y) last[2] += length;
    else if (length > 0) runs.push([x, y, length]);
  };
  const found = anchors(a, b);
  let [fromX, fromY] = [0, 0];
  for (const [x, y] of found.length > 0 ? [...found, [a.length, b.length]] : []) {
    for (const run of commonRuns(a.slice(fromX, x), b.slice(fromY, y))) {
      add(fromX + run[0], fromY + run[1], run[2]);
    }
    add(x, y, x < a.length ? 1 : 0);
    [fromX, fromY] = [x + 1, y + 1];
  }
  return runs;
}

/** Drops the stray word or two that rewritten passages share by chance. */
function withoutStrays(runs) {
  const gap = ([x, y, length], [nextX, nextY]) => Math.max(nextX - x, nextY - y) - length;
  return runs.filter((run, i) => run[2] > 2 || i === 0 || i === runs.length - 1 ||
      Math.min(gap(runs[i - 1], run), gap(run, runs[i + 1])) <= run[2]);
}

function joinWords(words) {
  return words.map((word) => word.text).join('');
}

/** A long unchanged passage is folded into a button that opens it, unless it has a match. */
function drawUnchanged(words, pattern) {
  const text = joinWords(words);
  if (words.length < 3 * CONTEXT_WORDS || pattern?.test(text)) {
    return withMatchesMarked(text, pattern);
  }
  const folded = words.slice(CONTEXT_WORDS, -CONTEXT_WORDS);
  const unfold = () => {
    const opened = html('span', {tabindex: -1}, joinWords(folded));
    button.replaceWith(opened);
    opened.focus({preventScroll: true});
  };
  const button = html('button', {onclick: unfold}, count(folded.length, 'unchanged word'));
  return [joinWords(words.slice(0, CONTEXT_WORDS)), button, joinWords(words.slice(-CONTEXT_WORDS))];
}

function drawChanged(tag, words, pattern) {
  const text = joinWords(words);
  const marked = text.trimEnd();
  // The lines break as they do in the later text.
  const space = tag === 'ins' && text.slice(marked.length);
  return marked && [html(tag, {}, withMatchesMarked(marked, pattern)), space || ' '];
}

/** `after` with the changes from `before` marked, and how many words were added and removed. */
function drawDiff(before, after, tokenizer, pattern) {
  const [a, b] = [before, after].map((text) => splitWords(text, tokenizer));
  const runs = withoutStrays(commonRuns(a.map((word) => word.key), b.map((word) => word.key)));
  const kept = runs.reduce((sum, run) => sum + run[2], 0);
  let [x, y] = [0, 0];
  const nodes = [...runs, [a.length, b.length, 0]].map(([runX, runY, length]) => {
    const parts = [
      drawChanged('del', a.slice(x, runX), pattern),
      drawChanged('ins', b.slice(y, runY), pattern),
      drawUnchanged(b.slice(runY, runY + length), pattern),
    ];
    [x, y] = [runX + length, runY + length];
    return parts;
  });
  return {nodes, added: b.length - kept, removed: a.length - kept};
}
