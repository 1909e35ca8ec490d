// The words that differ between two texts. It keeps their punctuation and layout for the reader,
// so its count of changes is near the edit distance and not equal to it.
/* global html, count */
/* exported drawDiff */

/** The search takes memory in the square of the changes. */
const MOST_CHANGES = 8000;
const CONTEXT_WORDS = 30;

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
function commonRuns(a, b) {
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

/** Drops the stray word or two that rewritten passages share by chance. */
function withoutStrays(runs) {
  const gap = ([x, y, length], [nextX, nextY]) => Math.max(nextX - x, nextY - y) - length;
  return runs.filter((run, i) => run[2] > 2 || i === 0 || i === runs.length - 1 ||
      Math.min(gap(runs[i - 1], run), gap(run, runs[i + 1])) <= run[2]);
}

function joinWords(words) {
  return words.map((word) => word.text).join('');
}

/** A long unchanged passage is folded into a button that opens it. */
function drawUnchanged(words) {
  if (words.length < 3 * CONTEXT_WORDS) return joinWords(words);
  const folded = words.slice(CONTEXT_WORDS, -CONTEXT_WORDS);
  const button = html('button', {onclick: () => button.replaceWith(joinWords(folded))},
      count(folded.length, 'unchanged word'));
  return [joinWords(words.slice(0, CONTEXT_WORDS)), button, joinWords(words.slice(-CONTEXT_WORDS))];
}

function drawChanged(tag, words) {
  const text = joinWords(words);
  const marked = text.trimEnd();
  return marked && [html(tag, {}, marked), text.slice(marked.length) || ' '];
}

/** `after` with the changes from `before` marked, or null if they differ too much. */
function drawDiff(before, after, tokenizer) {
  const [a, b] = [before, after].map((text) => splitWords(text, tokenizer));
  const runs = commonRuns(a.map((word) => word.key), b.map((word) => word.key));
  if (runs === null) return null;
  let [x, y] = [0, 0];
  return [...withoutStrays(runs), [a.length, b.length, 0]].map(([runX, runY, length]) => {
    const parts = [
      drawChanged('del', a.slice(x, runX)),
      drawChanged('ins', b.slice(y, runY)),
      drawUnchanged(b.slice(runY, runY + length)),
    ];
    [x, y] = [runX + length, runY + length];
    return parts;
  });
}
