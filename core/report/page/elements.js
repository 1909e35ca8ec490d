'use strict';
// Building blocks. Strings only ever become text nodes, so no text is read as markup.
/* exported replace, withAttributes, html, svg, panel, caption, notice, badge, joined, showTip */
/* exported revealIn, searchPattern, withMatchesMarked */

/** Adds the children that are not empty. They may be nested in arrays. */
function append(node, ...children) {
  for (const child of children.flat(Infinity)) {
    if (child) node.append(child);
  }
  return node;
}

function replace(node, ...children) {
  node.replaceChildren();
  return append(node, children);
}

/** Sets attributes and `on...` listeners. */
function withAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) {
      node.addEventListener(name.slice(2), value);
    } else if (value !== false && value !== undefined && value !== null) {
      node.setAttribute(name, value);
    }
  }
  return node;
}

function html(tag, attributes = {}, ...children) {
  return append(withAttributes(document.createElement(tag), attributes), children);
}

function svg(tag, attributes = {}, ...children) {
  const node = document.createElementNS('http://www.w3.org/2000/svg', tag);
  return append(withAttributes(node, attributes), children);
}

function panel(name, title, controls, ...contents) {
  return html('section', {class: `panel ${name}`},
      html('div', {class: 'bar'}, html('h2', {}, title), controls), contents);
}

function caption(...contents) {
  return html('p', {class: 'caption'}, contents);
}

function notice(kind, ...contents) {
  return html('p', {class: `notice ${kind}`}, contents);
}

function badge(text) {
  return html('span', {class: 'badge'}, text);
}

/** The items that are not empty, with `separator` between them. */
function joined(items, separator = ' · ') {
  return items.filter(Boolean).map((item, i) => [i > 0 && separator, item]);
}

/** Shows `text` beside the pointer, or with none hides the tip. */
function showTip(event, text) {
  const tip = document.getElementById('tooltip');
  tip.hidden = !text || event.pointerType === 'touch';
  if (tip.hidden) return;
  tip.textContent = text;
  tip.style.left = `${Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20)}px`;
  tip.style.top = `${Math.min(event.clientY + 14, innerHeight - tip.offsetHeight - 4)}px`;
}

/** Scrolls `frame`, and not the page, so that `node` is in sight. */
function revealIn(frame, node) {
  if (!node) return;
  const [outer, inner] = [frame, node].map((element) => element.getBoundingClientRect());
  if (inner.top < outer.top || inner.bottom > outer.bottom) {
    frame.scrollTop += inner.top - outer.top - outer.height / 3;
  }
  if (inner.left < outer.left || inner.left > outer.right) {
    frame.scrollLeft += inner.left - outer.left - outer.width / 3;
  }
}

/** What the user typed, in any case and with any punctuation between its words; or null. */
function searchPattern(query) {
  const words = query.normalize().split(/\s+|(?<=[\p{L}\p{N}])[-_](?=[\p{L}\p{N}])/u)
      .filter(Boolean)
      .map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&').replace(/['’]/g, "['’]"));
  return words.length > 0 ? new RegExp(`(${words.join('[^\\p{L}\\p{N}]{1,20}')})`, 'iu') : null;
}

function withMatchesMarked(text, pattern) {
  if (!pattern) return text;
  return text.split(pattern).map((part, i) => i % 2 === 1 ? html('mark', {}, part) : part);
}
