// Writes as plain HTML what a page draws for the eye: slides, diagrams, editors and the headings of folded sections.
({boilerplate}, {textOf}, marks) => {
  const all = selector => [...document.querySelectorAll(selector)];
  const create = (tag, ...children) => {
    const element = document.createElement(tag);
    element.append(...children);
    return element;
  };

  const writeListing = (element, text) => {
    const code = create('code', text.replace(/^\s*\n|\s+$/g, ''));
    if (element.matches('[class*=mermaid]')) code.className = 'language-mermaid';
    element.replaceWith(create('pre', code));
  };

  // writeEditors returns whether one had more lines than it drew.
  const writeEditors = () => {
    let hasMore = false;
    for (const editor of all('.CodeMirror, .cm-editor, .monaco-editor, .ace_editor')) {
      const lines = [...editor.querySelectorAll('.CodeMirror-line, .cm-line, .view-line, .ace_line')];
      if (!lines.length) continue;
      lines.sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top);
      const whole = editor.querySelector('.CodeMirror-sizer, .cm-content, .view-lines, .ace_scrollbar-inner');
      hasMore ||= whole?.offsetHeight > Math.max(editor.offsetHeight, lines.reduce((sum, line) => sum + line.offsetHeight, 40));
      writeListing(editor, lines.map(line => line.textContent.replaceAll('\u200b', '').replaceAll('\u00a0', ' ')).join('\n'));
    }
    for (const area of all('textarea')) {
      const isListing = (area.readOnly || !area.form) && area.value.trim().includes('\n');
      if (isListing && area.checkVisibility()) writeListing(area, area.value);
    }
    return hasMore;
  };

  // A diagram whose source is gone still has its labels.
  const writeLabels = () => {
    for (const svg of all('svg[aria-roledescription], svg[role~=graphics-document], .mermaid svg, svg:has(> g.graph)')) {
      const labels = new Set([...svg.querySelectorAll('text, foreignObject')].map(textOf).filter(Boolean));
      if (labels.size) writeListing(svg.closest('pre') ?? svg, [...labels].join('\n'));
    }
  };

  const showSlides = () => {
    const slides = all('.slides section, [aria-roledescription=slide], .slide, .swiper-slide, .slick-slide, .carousel-item');
    for (const slide of slides.length > 1 ? slides : []) {
      if (slide.matches('.slick-cloned, .swiper-slide-duplicate')) slide.remove();
      for (const name of ['hidden', 'aria-hidden', 'inert', 'style']) slide.removeAttribute(name);
    }
    for (const echo of all('[aria-live]')) { // it repeats to a screen reader what has just been shown
      if (echo.offsetWidth === 1 && echo.offsetHeight === 1) echo.remove();
    }
  };

  // The button that folds a section is that section's heading, and not a control to leave out.
  const writeSectionHeads = () => {
    for (const button of all('button[aria-expanded]:not([aria-haspopup], [role=combobox])')) {
      const parts = button.innerText.split('\n').map(part => part.trim()).filter(Boolean);
      const isRow = parts.length > 1 || button.querySelector('a[href]');
      if (isRow && !button.closest(`${boilerplate}, h1, h2, h3, h4, h5, h6`)) {
        const texts = document.createTreeWalker(button, NodeFilter.SHOW_TEXT), words = [];
        while (texts.nextNode()) if (texts.currentNode.parentElement.checkVisibility()) words.push(texts.currentNode.data.trim());
        button.replaceWith(create('p', words.filter(Boolean).join(' ')));
      }
    }
  };

  // Custom elements are inline unless their style says otherwise, and their tabs stand apart from their panels.
  const writeCustomElements = () => {
    for (const element of all('body *').filter(each => each.shadowRoot)) {
      if (!/inline|contents/.test(getComputedStyle(element).display)) element.setAttribute(marks.block, '');
      for (const part of element.shadowRoot.querySelectorAll('div, span')) { // a style sheet hides the labels of its other states
        if (!part.firstElementChild && part.textContent.length < 30 && getComputedStyle(part).display === 'none') part.replaceChildren();
      }
    }
    for (const tab of all('[role=tab][aria-controls]').filter(each => each.shadowRoot)) {
      const panel = document.getElementById(tab.getAttribute('aria-controls'));
      if (!panel) continue;
      panel.prepend(create('p', create('strong', textOf(tab))));
      tab.remove();
    }
  };

  // A menu with no links leads to views that have no address, which no crawl can reach.
  const hasViewsWithoutLinks = () => all('nav, [role=navigation]').some(menu => {
    const leastViews = 5;
    const otherControls = 'a, button, input, [aria-haspopup], [aria-expanded], [role=tab], [role=button]';
    const items = menu.querySelectorAll(`[tabindex="0"]:not(${otherControls})`);
    return items.length >= leastViews && !menu.querySelector('a[href]') && menu.checkVisibility();
  });

  // It returns the kind of action that would have brought more, or "".
  return () => {
    for (const element of all(`[${marks.source}]`)) writeListing(element, element.getAttribute(marks.source));
    const hasMoreLines = writeEditors();
    writeLabels();
    showSlides();
    writeSectionHeads();
    writeCustomElements();
    return hasMoreLines ? 'scroll' : hasViewsWithoutLinks() ? 'click' : '';
  };
}
