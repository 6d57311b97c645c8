// Measures and prepares a page. It runs in an isolated world, which shares the page's DOM and none of its scripts' objects.
(channel, words, makeRevealer) => {
  // words are the Patterns of the package lexicon.
  const notice = new RegExp(words.notice, 'iu'), waiting = new RegExp(words.waiting, 'iu'), spinnerClass = new RegExp(words.spinner, 'iu');
  const ellipsis = /(\.\.|…)\W*$/;
  const longestLabel = 60, leastFrameWidth = 100, leastFrameHeight = 40, largeFrameWidth = 500, largeFrameHeight = 400;
  const indicator = '[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:not([value])';
  const boilerplate = 'nav, header, footer, aside, dialog, [role=navigation], [role=banner], [role=contentinfo], [role=dialog]';
  const label = 'h1, h2, h3, h4, h5, h6, a, button';
  const mount = 'main, [role=main], app-root, #root, #app, #__next, #__nuxt, #content';
  const closedRoots = new WeakMap();

  const childrenOf = element => {
    const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
    return assigned.length ? assigned : (element.shadowRoot ?? closedRoots.get(element) ?? element).childNodes;
  };

  const isPlaceholder = text => text.length <= longestLabel && notice.test(text);

  const spins = element =>
    (element.matches(indicator) || spinnerClass.test(element.getAttribute('class') ?? '')) &&
    element.checkVisibility({opacityProperty: true, visibilityProperty: true}) && element.getBoundingClientRect().height > 0;

  const isFailedFrame = () =>
    window !== top && (location.protocol === 'chrome-error:' || performance.getEntriesByType('navigation')[0]?.responseStatus >= 400);

  // measure returns the fields of measurement in measurement.go.
  const measure = () => {
    const seen = {text: 0, body: 0, prose: 0, spinner: false, emptyMain: false};
    let lastText = '';
    const visit = (element, inBoilerplate, inLabel) => {
      if (!element.checkVisibility() && getComputedStyle(element).display !== 'contents') return;
      inBoilerplate ||= element.matches(boilerplate);
      inLabel ||= element.matches(label);
      const before = seen.text;
      let own = '';
      for (const child of childrenOf(element)) {
        if (child instanceof Text) own += child.data;
        else if (child instanceof Element) visit(child, inBoilerplate, inLabel);
      }
      own = own.trim();
      if (own && getComputedStyle(element).visibility === 'visible') {
        seen.text += own.length;
        if (!inBoilerplate && isPlaceholder(own)) {
          seen.spinner = true;
        } else if (!inBoilerplate) {
          seen.body += own.length;
          seen.prose += inLabel ? 0 : own.length;
          lastText = own;
        }
      }
      if (inBoilerplate || seen.text - before > longestLabel) return;
      seen.spinner ||= spins(element);
      seen.emptyMain ||= seen.text === before && element.matches(mount) && !element.querySelector('img, canvas, video, iframe, input');
    };
    if (document.body && !isFailedFrame()) visit(document.body, false, false);

    // A page's only words are a placeholder on less evidence, and in any language.
    if (lastText.length === seen.body && seen.body <= longestLabel && (ellipsis.test(lastText) || waiting.test(lastText))) {
      Object.assign(seen, {body: 0, prose: 0, spinner: true});
    }
    return seen;
  };

  // timers returns null if the page can run no scripts.
  const timers = () => {
    let delays = null;
    const hear = event => { delays = String(event.detail).split(',').filter(Boolean).map(Number).filter(Number.isFinite); };
    addEventListener(channel + '!', hear);
    dispatchEvent(new Event(channel));
    removeEventListener(channel + '!', hear);
    return delays;
  };

  // idle lets the work that the page has queued go first, however slow the machine.
  const idle = () => new Promise(resolve => {
    scheduler.postTask(resolve, {priority: 'background'});
    setTimeout(resolve, 250);
  });

  const revealer = makeRevealer({boilerplate, isPlaceholder, spins, idle});

  return {
    async reveal(settled) { return {address: location.href, action: await revealer.step(settled)}; },

    async measure() {
      if (timers()) await idle();
      const refresh = parseFloat(document.querySelector('meta[http-equiv=refresh i]:not(noscript *)')?.content);
      return {...measure(), timers: (timers() ?? [0]).concat(refresh >= 0 && refresh < 1e3 ? [refresh * 1e3] : [])};
    },

    addClosedRoot(root) { closedRoots.set(root.host, root); },

    markFrame(element, attribute, id) {
      const {width, height, right, bottom} = element.getBoundingClientRect();
      const shown = element.checkVisibility({opacityProperty: true, visibilityProperty: true}) &&
        width >= leastFrameWidth && height >= leastFrameHeight && right + scrollX > 0 && bottom + scrollY > 0;
      if (shown && element.getAttribute(attribute) !== id) element.setAttribute(attribute, id);
      return shown;
    },

    // prepare removes what is in the markup but would mislead, and returns the fields of snapshot in read.go.
    prepare() {
      const unfinished = revealer.restore();
      for (const element of document.querySelectorAll('noscript, div, p, span')) {
        const leftOver = () => !element.firstElementChild && isPlaceholder(element.textContent.trim()) && !element.checkVisibility();
        if (element.localName === 'noscript' || leftOver()) element.replaceChildren();
      }
      return {
        url: location.href,
        base: document.baseURI,
        size: document.documentElement?.outerHTML.length ?? 0,
        unfinished,
        failed: isFailedFrame() && innerWidth >= largeFrameWidth && innerHeight >= largeFrameHeight,
        readable: window === top || !isFailedFrame() && (measure().text > 0 || window.length > 0),
      };
    },
  };
}
