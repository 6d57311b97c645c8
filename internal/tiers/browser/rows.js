// Gathers the rows that a table, a grid or a list shows a few at a time: page by page, and as a grid is scrolled.
({boilerplate, words, isPlaceholder, spins, nextFrame},
  {textOf, pressable, labelsOf, isOffered, sendsForm, mayPress, press, checkpoint}) => {
  const maxPages = 100, maxRows = 20000, searchedLevels = 8, leastItems = 3;
  const grid = ':is([role=grid], [role=treegrid], [role=table]):not(table):has([role=columnheader])';
  const cell = '[role=gridcell], [role=cell], [role=columnheader], [role=rowheader]';
  const pager = '[class*=pagina i], [class*=paging i], [class*=pager i], [id*=pagina i], [id*=pager i], [aria-label*=pagina i]';
  const formSteps = 'form :is([class*=wizard i], [class*=steps i]), form:is([class*=wizard i], [class*=steps i])';
  const next = new RegExp(words.next, 'iu'), nextPage = new RegExp(words.nextPage, 'iu');
  const position = /\d\s*(of|\/|von|de|sur|di|van|из)\s*\d/i, wizard = /step|schritt|étape|paso|question/i;

  // Finding a pager, and the rows that it turns.

  const isInPager = control => {
    const around = control.parentElement.parentElement ?? control.parentElement;
    const beside = textOf(textOf(around).length < 100 ? around : control.parentElement);
    return Boolean(control.closest(pager)) || beside.length < 100 && position.test(beside) && !wizard.test(beside);
  };
  const isNextNumber = (control, label) => {
    const current = /^\d+$/.test(label) && control.parentElement.closest(pager)?.querySelector('[aria-current], .active, .current');
    return Boolean(current) && Number(label) === Number(textOf(current)) + 1;
  };
  const turnsPage = control => labelsOf(control).some(label => nextPage.test(label) || next.test(label) && isInPager(control));
  const pagersIn = scope => {
    const controls = [...scope.querySelectorAll(pressable)].filter(control => !control.closest(formSteps));
    const named = controls.filter(turnsPage);
    return (named.length ? named : controls.filter(control => isNextNumber(control, textOf(control)))).filter(isOffered);
  };

  const isList = element => {
    const [first, ...others] = element.children;
    const alike = others.filter(other => other.localName === first.localName && other.classList[0] === first.classList[0]);
    const areAlike = alike.length + 1 >= Math.max(leastItems, 0.8 * element.children.length);
    return areAlike && !first.matches('p, script, option, td, span, path');
  };
  const largest = elements => elements.reduce((best, e) => !best || e.textContent.length > best.textContent.length ? e : best, null);
  const holderOf = control => {
    const fits = element => !element.closest(boilerplate) && element.checkVisibility() && textOf(element) !== '';
    for (let scope = control.parentElement, level = 0; scope && level < searchedLevels; scope = scope.parentElement, level++) {
      const tables = [scope, ...scope.querySelectorAll(`tbody, ${grid}`)].filter(e => e.matches(`tbody, ${grid}`) && fits(e));
      const isItems = e => isList(e) && !e.contains(control) && !e.closest('table') &&
        e.textContent.length > 15 * e.children.length && fits(e);
      const holder = largest(tables) ?? largest([...scope.querySelectorAll('ul, ol, div, section')].filter(isItems));
      if (holder) return {holder, scope};
    }
    return null;
  };

  // track finds an element again after the page has drawn it anew in the same place.
  const track = element => {
    const path = [];
    for (let e = element; e !== document.documentElement; e = e.parentElement) path.unshift([...e.parentElement.children].indexOf(e));
    return () => {
      const found = element.isConnected ? element : path.reduce((e, i) => e?.children[i], document.documentElement);
      return found?.localName === element.localName ? found : null;
    };
  };

  // barOf tracks the pager with its "11 to 20 of 57", which is untrue of all the rows together.
  const barOf = (control, holder) => {
    const isBar = e => !e.contains(holder) && textOf(e).length < 150 && !e.querySelector('h1, h2, h3, h4, table');
    let bar = control;
    while (isBar(bar.parentElement)) bar = bar.parentElement;
    return track(bar);
  };

  // Grids, which are made of divs, and draw only the rows that show.

  const indexOf = (element, attribute, fallback) => Number(element.getAttribute(attribute) ?? fallback);
  const scrollerOf = (holder, overflows) =>
    [holder, ...holder.querySelectorAll('div:has([role=row])')].find(e => overflows(e) && /auto|scroll/.test(getComputedStyle(e).overflow));
  const verticalScroller = holder => holder.matches(grid) && scrollerOf(holder, e => e.scrollHeight > e.clientHeight + 1);

  // placesOf maps a page to the places of its rows that have no number, by their text.
  const placesOf = new WeakMap();
  const placeOf = (page, key) => {
    if (!placesOf.has(page)) placesOf.set(page, new Map());
    const places = placesOf.get(page);
    if (!places.has(key)) places.set(key, places.size + 1);
    return places.get(key);
  };

  // readGrid adds to page the cells by row and column. A row with pinned columns comes in several parts.
  const readGrid = (holder, page) => {
    const repeats = new Map();
    holder.querySelectorAll('[role=row]').forEach(row => {
      const text = textOf(row);
      repeats.set(text, (repeats.get(text) ?? 0) + 1);
      const index = indexOf(row, 'aria-rowindex', placeOf(page, `${repeats.get(text)} ${text}`));
      if (!page.has(index)) page.set(index, new Map());
      row.querySelectorAll(cell).forEach((each, j) => {
        const column = indexOf(each, 'aria-colindex', j + 1);
        if (!page.get(index).get(column)?.textContent.trim()) page.get(index).set(column, each.cloneNode(true));
      });
    });
  };

  const tableOf = pages => {
    const isHeader = cells => [...cells.values()].some(each => each.matches('[role=columnheader]'));
    const rows = pages.flatMap((page, n) =>
      [...page].sort(([a], [b]) => a - b).map(([, cells]) => cells).filter(cells => n === 0 || !isHeader(cells)));
    const columns = [...new Set(rows.flatMap(cells => [...cells.keys()]))].sort((a, b) => a - b);
    const table = document.createElement('table'), body = table.createTBody();
    for (const cells of rows.filter(cells => [...cells.values()].some(textOf))) {
      const row = body.appendChild(document.createElement('tr'));
      for (const column of columns) {
        const source = cells.get(column), target = row.appendChild(document.createElement(isHeader(cells) ? 'th' : 'td'));
        if (source?.querySelector('a[href]')) target.append(...source.childNodes);
        else if (source) target.append(textOf(source));
      }
    }
    return table;
  };

  const lacksCells = (holder, table) =>
    indexOf(holder, 'aria-rowcount', 0) > 1.1 * table.rows.length + 2 ||
    indexOf(holder, 'aria-colcount', 0) > table.rows[0]?.cells.length &&
      Boolean(scrollerOf(holder, e => e.scrollWidth > e.clientWidth + 1));

  // Walks. Each goes through all the rows of one holder.

  const walks = [];
  let walk = null, undone = null;

  const begin = () => {
    const isNew = found => found && !walks.some(other => other.holder() === found.holder);
    const paged = pagersIn(document).map(holderOf).find(isNew);
    const scrolled = [...document.querySelectorAll(grid)].map(holder => ({holder})).find(e => isNew(e) && verticalScroller(e.holder));
    const found = paged ?? scrolled;
    if (!found) return null;
    const [holder, scope] = [track(found.holder), paged ? track(found.scope) : () => null];
    walks.push({holder, scope, pages: [], seen: new Set(), point: checkpoint(), turning: true, lastText: null});
    return walks.at(-1);
  };

  const isReady = holder => {
    const waits = e => spins(e) || !e.firstElementChild && isPlaceholder(textOf(e));
    return textOf(holder) !== '' && (holder.children.length > 1 && !holder.matches(grid) || ![...holder.querySelectorAll('*')].some(waits));
  };

  // hasTurned is false until other rows show, and have stood still for a frame.
  const hasTurned = async holder => {
    if (!holder || !isReady(holder) || textOf(holder) === walk.lastText) return false;
    const text = textOf(holder);
    await nextFrame();
    return holder.isConnected && textOf(holder) === text;
  };

  const advance = async settled => {
    const holder = walk.holder();
    if (walk.point.hasMoved() && walk.point.hasOtherHeadline()) {
      undone = {point: walk.point, wasLink: true};
      return '';
    }
    if (walk.turning) {
      if (!await hasTurned(holder)) {
        if (!settled) return 'wait';
        walk.isStuck = !holder || textOf(holder) !== walk.lastText;
        const turnedSomethingElse = walk.pages.length === 1 && walk.point.lostShare() > 0.2;
        if (turnedSomethingElse) undone = {point: walk.point, wasLink: false};
        return '';
      }
      if (walk.seen.has(textOf(holder))) return ''; // it has gone round
      walk.seen.add(textOf(holder));
      walk.pages.push(holder.matches(grid) ? new Map() : [...holder.children].map(row => row.cloneNode(true)));
      walk.turning = false;
    }
    if (!holder) return '';
    const scroller = verticalScroller(holder), page = walk.pages.at(-1);
    if (page instanceof Map) readGrid(holder, page);
    if (walk.pages.reduce((sum, each) => sum + (each.size ?? each.length), 0) >= maxRows) {
      walk.isStuck = true;
      return '';
    }
    if (scroller) {
      const from = scroller.scrollTop;
      scroller.scrollBy({top: 0.9 * scroller.clientHeight, behavior: 'instant'});
      if (scroller.scrollTop !== from) {
        await nextFrame();
        await nextFrame();
        return 'scroll';
      }
    }
    const [control] = walk.scope() ? pagersIn(walk.scope()) : [];
    walk.isStuck = Boolean(control) && (sendsForm(control) || walk.pages.length >= maxPages);
    if (!control || walk.isStuck) return '';
    if (!mayPress()) return 'wait';
    if (scroller) {
      scroller.scrollTo({top: 0, behavior: 'instant'});
      await nextFrame();
      await nextFrame();
    }
    walk.bar = barOf(control, holder);
    Object.assign(walk, {turning: true, lastText: textOf(holder)});
    press(control);
    await nextFrame();
    return 'press';
  };

  // write puts all of a walk's rows in the page, and reports whether any are lacking.
  const write = (holder, pages) => {
    if (!holder.matches(grid)) {
      holder.replaceChildren(...pages.flat());
      return false;
    }
    const table = tableOf(pages), lacks = lacksCells(holder, table);
    holder.replaceChildren(table);
    holder.removeAttribute('role');
    return lacks;
  };

  return {
    isUndone: () => Boolean(undone),

    async step(settled) {
      while (!undone && (walk ??= begin())) {
        const action = await advance(settled);
        if (action) return action;
        walk = null;
      }
      return '';
    },

    restore() {
      undone?.point.rollBack();
      const unwalked = !undone && !walk && begin();
      let unfinished = unwalked ? unwalked.scope() ? 'press' : 'scroll' : '';
      if (undone && (!undone.wasLink || walks.length > 1)) unfinished = 'press';
      const bars = [];
      for (const each of undone ? [] : walks.splice(0)) {
        const holder = each.holder(), isCut = each === walk || !holder || each.isStuck;
        bars.push(each.bar?.());
        const lacks = holder && each.pages.length > 0 && write(holder, each.pages);
        if (isCut || lacks) unfinished ||= each.bar || each.scope() ? 'press' : 'scroll';
      }
      walk = null;
      for (const bar of bars) bar?.remove();
      for (const holder of document.querySelectorAll(grid)) {
        const page = new Map();
        readGrid(holder, page);
        if (write(holder, [page])) unfinished ||= 'scroll';
      }
      return unfinished;
    },
  };
}
