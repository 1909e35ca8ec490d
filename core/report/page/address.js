// The reader's choices. They live in the address, so that links, reloading and Back keep them.
// A control changes them with `go`, and whatever shows them is redrawn through `watch`.
/* global html, searchPattern */
/* exported address, focusOn, link, step, chosenOf, menu, searchBox, patternOf */

const address = {
  choices: new URLSearchParams(),
  watchers: [],

  /** 'width' is the window's, so that figures can watch it too. */
  get(key) {
    return key === 'width' ? innerWidth : this.choices.get(key);
  },

  /** A change to null drops the choice. */
  with(changes) {
    const choices = new URLSearchParams(this.choices);
    for (const [key, value] of Object.entries(changes)) {
      if (value === null) choices.delete(key);
      else choices.set(key, value);
    }
    return choices;
  },

  href(changes) {
    return `${location.href.split('#')[0]}#${this.with(changes)}`;
  },

  /** A `small` step, such as a key press, does not add to the browser's history. */
  go(changes, {small = false} = {}) {
    const href = this.href(changes);
    this.choices = this.with(changes);
    try {
      history[small || href === location.href ? 'replaceState' : 'pushState'](null, '', href);
    } catch (error) {
      // Browsers refuse this in some frames, and when it is too frequent. The page works without.
      if (error.name !== 'SecurityError') throw error;
    }
    this.refresh();
  },

  read() {
    this.choices = new URLSearchParams(location.hash.slice(1));
    this.refresh();
  },

  /** Calls `draw` once the view is in the page, and whenever one of `keys` changes. */
  watch(keys, draw) {
    this.watchers.push({keys, draw});
  },

  /** If the focused element is redrawn, the one with the same `data-focus` takes the focus. */
  refresh() {
    const focused = document.activeElement;
    for (const watcher of this.watchers) {
      const values = JSON.stringify(watcher.keys.map((key) => this.get(key)));
      if (values === watcher.values) continue;
      watcher.values = values;
      watcher.draw();
    }
    if (focused && !focused.isConnected && document.activeElement === document.body) {
      focusOn(focused.dataset.focus);
    }
  },
};

/** Focuses the element with this `data-focus`, or else the heading. */
function focusOn(key) {
  const node = document.querySelector(`[data-focus="${CSS.escape(key)}"]`);
  (node || document.querySelector('h1')).focus({preventScroll: true});
}

function link(changes, attributes, ...contents) {
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    address.go(changes);
  };
  return html('a', {href: address.href(changes), onclick, ...attributes}, contents);
}

/** A button that makes `changes`. Without any it does nothing, but can keep the focus. */
function step(label, key, changes) {
  return html('button', {
    'data-focus': key,
    'aria-disabled': !changes && 'true',
    'onclick': () => changes && address.go(changes),
  }, label);
}

/** The one of `names` that the address has under `key`, or else the first. */
function chosenOf(key, names) {
  return names.includes(address.get(key)) ? address.get(key) : names[0];
}

/** A menu for `chosenOf`. One name needs none. */
function menu(key, label, names) {
  if (names.length < 2) return null;
  const select = html('select',
      {'aria-label': label, 'onchange': () => address.go({[key]: select.value}, {small: true})},
      names.map((name) => html('option', {value: name}, name)));
  address.watch([key], () => select.value = chosenOf(key, names));
  return select;
}

/** `resets` are the other changes that each new search makes. */
function searchBox(key, label, resets = {}) {
  const box = html('input', {
    'type': 'search',
    'placeholder': label,
    'aria-label': label,
    'oninput': () => address.go({[key]: box.value || null, ...resets},
        {small: address.get(key) !== null}),
  });
  address.watch([key], () => {
    if (box.value !== (address.get(key) || '')) box.value = address.get(key) || '';
  });
  return box;
}

function patternOf(key) {
  return searchPattern(address.get(key) || '');
}
