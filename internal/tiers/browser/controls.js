// What the scripts that press things share: which controls are safe, and how to take a press back.
({boilerplate}) => {
  const textOf = node => node.textContent.trim().replace(/\s+/g, ' ');
  const headline = () => document.querySelector('h1')?.textContent;
  const route = () => location.pathname + location.hash.split('?')[0];

  const leadsAway = control => {
    const link = control.closest('a[href]');
    if (!link || link.protocol === 'javascript:') return false;
    return !link.href.includes('#') || link.href.split('#')[0] !== location.href.split('#')[0];
  };
  const isRouteLink = control => /^#[/!]./.test(control.closest('a[href]')?.hash ?? '');
  const sendsForm = control => Boolean(control.form) && control.type !== 'button';
  const isDisabled = control =>
    Boolean(control.closest(':disabled, [aria-disabled=true]')) ||
    [control, control.parentElement].some(element => /(^|[\s_-])disabled(\s|$)/.test(element.getAttribute('class')));

  // someTexts returns the first sentences of the page's own text.
  const someTexts = () => {
    const texts = [], nodes = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (nodes.nextNode() && texts.length < 50) {
      const text = nodes.currentNode.data.trim(), parent = nodes.currentNode.parentElement;
      if (text.length > 20 && parent.checkVisibility() && !parent.closest(boilerplate)) texts.push(text);
    }
    return texts;
  };
  const countLost = texts => {
    const now = document.body.textContent;
    return texts.filter(text => !now.includes(text)).length;
  };

  // permit is that of reveal.go to press a "Load more" or a pager.
  const permit = {isWanted: false, isGiven: false};

  return {
    textOf, someTexts, countLost, sendsForm, permit,
    mayPress() {
      permit.isWanted = true;
      return permit.isGiven;
    },
    pressable: 'button, a, [role=button], [role=link], input[type=button], input[type=submit]',
    labelsOf: control =>
      [control.ariaLabel, control.title, control.localName === 'input' ? control.value : textOf(control)].filter(Boolean),
    // isOffered reports whether a person could use a control, and it is no link that a crawl would follow.
    isOffered: control => !leadsAway(control) && !isRouteLink(control) && !isDisabled(control) &&
      control.checkVisibility({visibilityProperty: true}),
    isSafe: control => !leadsAway(control) && !sendsForm(control) && !isDisabled(control),

    press(control) {
      for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click']) { // libraries differ in which they heed
        control.dispatchEvent(new PointerEvent(type, {bubbles: true, cancelable: true, composed: true, pointerType: 'mouse'}));
      }
    },

    // checkpoint keeps the page as it is, since a button may turn out to be a router's link.
    checkpoint() {
      const body = document.body.cloneNode(true), texts = someTexts(), firstRoute = route(), firstHeadline = headline();
      return {
        hasMoved: () => route() !== firstRoute,
        hasOtherHeadline: () => headline() !== firstHeadline,
        // lostShare is how much of its first text the page no longer has.
        lostShare: () => countLost(texts) / (texts.length || 1),
        rollBack: () => document.body.replaceWith(body),
      };
    },
  };
}
