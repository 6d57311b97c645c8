// The page's side of a user's steps, and of a screenshot.
({nextFrame}, {press}) => {
  // matches looks inside open shadow roots too.
  const matches = (selector, root = document) => {
    const hosts = [...root.querySelectorAll('*')].filter(element => element.shadowRoot);
    return [...root.querySelectorAll(selector), ...hosts.flatMap(host => matches(selector, host.shadowRoot))];
  };
  const shows = element => element.checkVisibility({visibilityProperty: true}) && element.getClientRects().length > 0;
  const isUsable = element => shows(element) && !element.matches(':disabled');
  const first = selector => matches(selector).find(isUsable);
  const focused = (root = document) => root.activeElement?.shadowRoot ? focused(root.activeElement.shadowRoot) : root.activeElement;
  const scrolls = element => element.scrollHeight > element.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(element).overflowY);

  const scrollerAt = element => {
    while (element && element !== document.documentElement && !scrolls(element)) element = element.parentElement;
    return element && element !== document.body && element !== document.documentElement ? element : document.scrollingElement;
  };

  return {
    // seek returns a presence of steps.go.
    seek(selector) {
      try {
        const found = matches(selector);
        return found.some(isUsable) ? 'usable' : found.length ? 'hidden' : 'absent';
      } catch {
        return 'invalid';
      }
    },

    // aim returns where the mouse is to click. What it could not reach, behind a banner or among many, is clicked from here.
    async aim(selector, all) {
      const element = first(selector);
      element.scrollIntoView({block: 'center', inline: 'center', behavior: 'instant'});
      await nextFrame();
      const {left, top, width, height} = element.getClientRects()[0], x = left + width / 2, y = top + height / 2;
      if (!all && element.contains(element.getRootNode().elementFromPoint(x, y))) return {x, y};
      element.focus();
      for (const each of all ? matches(selector).filter(isUsable) : [element]) press(each);
      return null;
    },

    // focus returns the kind of field that has the focus then, as in steps.go. What a field holds already is written over.
    focus(selector) {
      if (selector) first(selector).focus();
      const field = focused();
      if (selector) field?.select?.();
      if (field?.type === 'password') return 'password';
      return field?.matches('input, textarea, select, iframe') || field?.isContentEditable ? 'text' : 'none';
    },

    async scroll(selector, sign) {
      const named = selector && first(selector);
      if (named && !scrolls(named)) named.scrollIntoView({behavior: 'instant'});
      const scroller = scrollerAt(named || document.elementFromPoint(innerWidth / 2, innerHeight / 2));
      if (!named || scroller === named) scroller.scrollBy({top: sign * scroller.clientHeight, behavior: 'instant'});
      await nextFrame();
    },

    // tour scrolls through the page and back, so that it asks for all its pictures. It returns the page's height.
    async tour(most) {
      const height = () => Math.min(document.scrollingElement?.scrollHeight ?? 0, most);
      for (let top = 0, end = height(); top < end; top += innerHeight) {
        scrollTo({top, behavior: 'instant'});
        await nextFrame();
      }
      scrollTo({top: 0, behavior: 'instant'});
      await nextFrame();
      return Math.max(height(), innerHeight);
    },
  };
}
