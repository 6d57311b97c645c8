// Scrolls and clicks to bring out what a page loads only on demand. It runs beside probe.js, which lends it its helpers.
// pressers are rows.js and more.js. The step of each returns its action, "wait" while that has yet to take effect, or "".
({boilerplate, isPlaceholder, spins, idle, nextFrame}, {isSafe, press, someTexts, countLost}, pressers) => {
  // One call of step works for about sliceMs, so that settle.go keeps control of the time.
  const sliceMs = 400;
  const maxClicks = 100, maxLoads = 50, maxIdleLoads = 2;
  const tab = '[role=tab], [data-toggle=tab], [data-toggle=pill], [data-bs-toggle=tab], [data-bs-toggle=pill]';
  const expander = 'details:not([open]) > summary, [aria-expanded=false]:not([aria-haspopup], [role=combobox], input, select)';
  const panelRole = '[role=tabpanel], .tab-pane';

  const textOf = node => node.textContent.trim();
  const amountOfContent = () => document.body.textContent.length + document.links.length;

  // Tabs and collapsed sections.

  const clicked = new WeakSet();
  // neighbours maps a collapsed control to the visible element after it, which therefore is not its panel.
  const neighbours = new WeakMap();
  // saved maps a control to a copy of its panel, since opening the next one may empty or reuse it.
  const saved = new Map();
  let clicks = 0, opening = null;

  const tabListOf = control => control.matches(tab) ? control.closest('[role=tablist], ul, nav') ?? control.parentElement : null;
  const headerOf = control => control.closest('h1, h2, h3, h4, h5, h6, dt') ?? control;
  const isSelected = control => control.getAttribute('aria-selected') === 'true' || control.matches('.active, li.active > *');

  const panelsBeside = list => {
    for (let around = list.parentElement, level = 0; around && level < 3; around = around.parentElement, level++) {
      const panels = [...around.querySelectorAll(panelRole)].filter(panel => !panel.contains(list));
      if (panels.length) return panels.filter(panel => !panels.some(outer => outer !== panel && outer.contains(panel)));
    }
    return [];
  };

  // panelOf returns null for a panel that does not exist yet, or that shows another tab's content.
  const panelOf = control => {
    if (control.localName === 'summary') return control.nextElementSibling ?? control.parentElement;
    const list = tabListOf(control);
    const target = ['aria-controls', 'data-bs-target', 'data-target', 'href'].map(name => control.getAttribute(name)).find(Boolean);
    const named = target && document.getElementById(target.split('#').pop().split(' ')[0]);
    if (!list) {
      const next = headerOf(control).nextElementSibling;
      return named || (next && next !== neighbours.get(control) && !next.matches('script, style, template') ? next : null);
    }
    const tabs = [...list.querySelectorAll(tab)], panels = panelsBeside(list);
    if (isSelected(control)) return named || (panels.find(panel => panel.checkVisibility()) ?? null);
    if (named) return tabs.some(other => isSelected(other) && panelOf(other) === named) ? null : named;
    return panels.length === tabs.length ? panels[tabs.indexOf(control)] : null;
  };

  const isFilled = panel => Boolean(panel) && textOf(panel) !== '' && !isPlaceholder(textOf(panel));

  const lacksContent = control => {
    if (control.localName === 'summary') {
      const rest = textOf(control.parentElement).slice(textOf(control).length).trim();
      return rest === '' || isPlaceholder(rest);
    }
    const next = headerOf(control).nextElementSibling;
    if (next?.offsetHeight > 0) neighbours.set(control, next);
    return !isSelected(control) && !isFilled(panelOf(control));
  };

  const nextControl = () => [...document.querySelectorAll(`${tab}, ${expander}`)].find(control =>
    !clicked.has(control) && !saved.has(control) && textOf(control) !== '' &&
    !(tabListOf(control)?.parentElement ?? control).closest(boilerplate) && lacksContent(control) && isSafe(control) && control.checkVisibility());

  const save = control => {
    const panel = control.isConnected && panelOf(control);
    if (isFilled(panel)) saved.set(control, {panel, copy: panel.cloneNode(true), list: tabListOf(control)});
  };

  // hasOpened is false while a shared panel still shows the last tab's text, or a spinner.
  const hasOpened = control => {
    const panel = panelOf(control);
    return isFilled(panel) && textOf(panel) !== textOf(control) && ![...saved.values()].some(other => other.panel === panel && textOf(other.copy) === textOf(panel)) &&
      ![...panel.querySelectorAll('*')].some(element => spins(element) || !element.firstElementChild && isPlaceholder(textOf(element)));
  };

  const open = control => {
    const siblings = tabListOf(control)?.querySelectorAll(tab) ?? document.querySelectorAll('[aria-expanded=true]:not([aria-haspopup])');
    for (const other of siblings) {
      if (!saved.has(other) && (isSelected(other) || !other.matches(tab))) save(other);
    }
    clicked.add(control);
    clicks++;
    press(control);
    opening = control;
  };

  // restorePanels puts back the panels that later clicks took away, in the order of their controls.
  const restorePanels = () => {
    const lastFirst = (a, b) => a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? 1 : -1;
    const firstPanels = new Map(), placed = [];
    for (const control of [...saved.keys()].sort(lastFirst)) {
      const {panel, copy, list} = saved.get(control);
      const isIntact = panel.isConnected && !placed.includes(panel) && isFilled(panel) && (panelOf(control) === panel || textOf(panel) === textOf(copy));
      if (placed.some(other => list && textOf(other) === textOf(copy))) continue;
      if (!isIntact) {
        const next = firstPanels.get(list) ?? (panel.isConnected ? panel : null);
        if (next) next.before(copy);
        else (list ?? headerOf(control)).after(copy);
      }
      placed.push(isIntact ? panel : copy);
      placed.at(-1).hidden = false;
      if (list) firstPanels.set(list, placed.at(-1));
    }
    saved.clear();
  };

  // Scrolling.

  // removedRows maps a list to the rows that it dropped as they left the window, by their text.
  const removedRows = new Map();
  // nextArticles are appended by news sites when the reader reaches the end. They are other pages.
  const nextArticles = [];
  let watcher = null, firstTexts = [], quietStops = 0, loads = 0, idleLoads = 0, amountAtEnd = 0;

  const watchChanges = () => {
    if (watcher) return;
    const hasOneHeadline = document.querySelectorAll('h1').length === 1, headline = document.querySelector('h1');
    firstTexts = someTexts();
    watcher = new MutationObserver(changes => {
      quietStops = 0;
      for (const {target, addedNodes, removedNodes} of changes) {
        const isArticle = node => node instanceof Element && (node.localName === 'h1' || node.querySelector('h1'));
        if (hasOneHeadline && headline.isConnected && [...addedNodes].some(node => isArticle(node) && !node.contains(headline))) {
          nextArticles.push(...addedNodes);
        }
        for (const row of removedNodes) {
          if (!(row instanceof Element) || !isFilled(row) || !(target.offsetHeight >= innerHeight / 2)) continue;
          if (!removedRows.has(target)) removedRows.set(target, new Map());
          removedRows.get(target).set(textOf(row), row);
        }
      }
    });
    watcher.observe(document.body, {childList: true, characterData: true, subtree: true});
  };

  const distanceToEnd = element => element.scrollHeight - element.clientHeight - element.scrollTop;

  // scroller returns what a mouse wheel in the middle of the window would move, or null at the end.
  const scroller = () => {
    const slack = watcher ? 1 : 64; // margins make many a short page a little taller than its window
    for (let element = document.elementFromPoint(innerWidth / 2, innerHeight / 2); element; element = element.parentElement) {
      if (element !== document.documentElement && element.clientHeight >= innerHeight / 2 && distanceToEnd(element) > slack &&
        /auto|scroll/.test(getComputedStyle(element).overflowY)) return element;
    }
    return document.scrollingElement && distanceToEnd(document.scrollingElement) > slack ? document.scrollingElement : null;
  };

  // scroll moves by nearly a window, and by more through a long page on which nothing happens. It reports whether it moved.
  const scroll = element => {
    const from = element.scrollTop, stride = Math.max(0.9 * element.clientHeight, quietStops++ > 4 ? distanceToEnd(element) / 8 : 0);
    element.scrollBy({top: stride, behavior: 'instant'});
    if (distanceToEnd(element) < 1) {
      const amount = amountOfContent();
      idleLoads = amount === amountAtEnd ? idleLoads + 1 : 0;
      amountAtEnd = amount;
      loads++;
    }
    return element.scrollTop !== from;
  };

  // restoreRows reports whether the text that showed before scrolling is still there: some lists overwrite their rows.
  const restoreRows = () => {
    const leastRows = 3;
    for (const node of nextArticles) node.remove();
    for (const [list, rows] of removedRows) {
      if (rows.size < leastRows) continue;
      for (const row of list.children) rows.delete(textOf(row));
      list.prepend(...[...rows.values()].filter(row => !row.isConnected).map(row => row.cloneNode(true)));
    }
    removedRows.clear();
    const lost = countLost(firstTexts);
    return lost < leastRows || lost < firstTexts.length / 3;
  };

  // busy is the presser that has begun, and goes on until it has nothing left to do.
  let busy = null;
  const pressNext = async settled => {
    for (const presser of busy ? [busy, ...pressers.filter(other => other !== busy)] : pressers) {
      const action = await presser.step(settled);
      busy = action ? presser : null;
      if (action || presser.isUndone()) return action;
    }
    return '';
  };

  return {
    // watch comes before any scrolling.
    watch: watchChanges,

    // step returns the kind of the last action that it took, "click", "press" or "scroll", or "" if it took none.
    // settled says that the page is at rest, so that an empty panel will stay empty.
    async step(settled) {
      let action = '';
      for (const end = performance.now() + sliceMs; document.body && performance.now() < end; settled = false) {
        if (opening && !settled && !hasOpened(opening)) return action;
        if (opening) save(opening);
        opening = null;
        const pressed = await pressNext(settled);
        if (pressed === 'wait' || pressers.some(presser => presser.isUndone())) return action;
        if (pressed) {
          action = pressed;
          continue;
        }
        const control = clicks < maxClicks && nextControl();
        const element = !control && !nextArticles.length && loads <= maxLoads && idleLoads < maxIdleLoads && scroller();
        if (control) {
          open(control);
          action = 'click';
          await idle();
        } else if (element) {
          watchChanges();
          if (!scroll(element)) return action;
          action = 'scroll';
          await nextFrame();
        } else {
          return action;
        }
      }
      return action;
    },

    // restore puts back what the page dropped on the way, and returns the kind of action that would have brought more, or "".
    restore() {
      watcher?.disconnect();
      const isUndone = pressers.some(presser => presser.isUndone());
      const lacksPanels = isUndone ? saved.size > 0 : nextControl();
      const unpressed = pressers.map(presser => presser.restore()).find(Boolean);
      if (isUndone) return unpressed ?? (lacksPanels ? 'click' : '');
      if (opening) save(opening);
      restorePanels();
      const lacksRows = watcher && !restoreRows() || loads > maxLoads;
      return unpressed ?? (lacksRows ? 'scroll' : lacksPanels ? 'click' : '');
    },
  };
}
