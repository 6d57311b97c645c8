// Measures and prepares a page. It runs in an isolated world, which shares the page's DOM and none of its scripts' objects.
(channel, marks, words, make) => {
  // words are the Patterns of the package lexicon.
  const notice = new RegExp(words.notice, 'iu'), waiting = new RegExp(words.waiting, 'iu'), spinnerClass = new RegExp(words.spinner, 'iu');
  const failure = new RegExp(words.failure, 'iu'), longestApology = 300;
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
  // It adds the visible texts to texts, if that is given.
  const measure = texts => {
    const seen = {text: 0, body: 0, prose: 0, apology: false, substance: 0, spinner: false, emptyMain: false};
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
        texts?.push(own);
        if (!inBoilerplate && isPlaceholder(own)) {
          seen.spinner = true;
        } else if (!inBoilerplate) {
          seen.body += own.length;
          seen.prose += inLabel ? 0 : own.length;
          const apologizes = seen.body < 10 * longestApology && own.length <= longestApology && failure.test(own);
          seen.apology ||= apologizes;
          seen.substance += apologizes ? 0 : inLabel ? own.length >> 2 : own.length;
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
      Object.assign(seen, {body: 0, prose: 0, substance: 0, spinner: true});
    }
    return seen;
  };

  // askPage returns what timers.js or sources.js answers, or null.
  const askPage = question => {
    let answer = null;
    const hear = event => { answer = String(event.detail); };
    addEventListener(channel + question + '!', hear);
    dispatchEvent(new Event(channel + question));
    removeEventListener(channel + question + '!', hear);
    return answer;
  };

  // timers returns nothing if the page can run no scripts.
  const timers = () => askPage('')?.split(',').filter(Boolean).map(Number).filter(Number.isFinite);

  // idle lets the work that the page has queued go first, however slow the machine.
  const idle = () => new Promise(resolve => {
    scheduler.postTask(resolve, {priority: 'background'});
    setTimeout(resolve, 250);
  });

  const nextFrame = async () => {
    await new Promise(resolve => { requestAnimationFrame(resolve); setTimeout(resolve, 1000); });
    await idle();
  };

  const helpers = {boilerplate, words, isPlaceholder, spins, idle, nextFrame};
  const controls = make.controls(helpers);
  const revealer = make.reveal(helpers, controls, [make.rows(helpers, controls), make.more(helpers, controls)]);
  const tidy = make.tidy(helpers, controls, marks);

  const steps = make.steps(helpers, controls);

  return {
    steps,

    tour(most) {
      revealer.watch();
      return steps.tour(most);
    },

    async reveal(settled, mayPress) {
      controls.permit.isGiven = mayPress;
      return {address: location.href, action: await revealer.step(settled), wantsPress: controls.permit.isWanted};
    },

    async measure() {
      if (timers()) await idle();
      const refresh = parseFloat(document.querySelector('meta[http-equiv=refresh i]:not(noscript *)')?.content);
      return {...measure(), timers: (timers() ?? [0]).concat(refresh >= 0 && refresh < 1e3 ? [refresh * 1e3] : [])};
    },

    text() {
      const texts = [];
      measure(texts);
      return texts.join(' ');
    },

    // references returns the data in the page that may be an OpenAPI document.
    references() {
      const data = [...document.querySelectorAll('script[type*=json], script[type*=yaml]')].map(script => script.text);
      return [...data, askPage('reference') ?? ''].filter(text => /(openapi|swagger)["']?\s*:/.test(text));
    },

    // markSources comes while the page's scripts may still run.
    markSources() { askPage('sources'); },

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
      askPage('sources');
      const unrevealed = document.body && revealer.restore(), undrawn = tidy();
      for (const element of document.querySelectorAll('noscript, div, p, span')) {
        const leftOver = () => !element.firstElementChild && isPlaceholder(element.textContent.trim()) && !element.checkVisibility();
        if (element.localName === 'noscript' || leftOver()) element.replaceChildren();
      }
      return {
        url: location.href,
        base: document.baseURI,
        size: document.documentElement?.outerHTML.length ?? 0,
        unfinished: window === top && unrevealed || undrawn,
        failed: isFailedFrame() && innerWidth >= largeFrameWidth && innerHeight >= largeFrameHeight,
        readable: window === top || !isFailedFrame() && (measure().text > 0 || window.length > 0),
      };
    },
  };
}
