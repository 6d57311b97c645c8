// Prints what React's streaming server sends for a page whose article is ready later than its shell.
import { createElement as h, Suspense, use } from 'react';
import { renderToPipeableStream } from 'react-dom/server';

const late = new Promise(resolve => setTimeout(resolve, 100, process.argv[2]));
const Article = () => h('article', null, h('h1', null, 'The ledger'), h('p', null, use(late)));
const page = h('html', null, h('body', null,
  h('nav', null, h('a', { href: '/shop' }, 'Shop')),
  h('main', null, h('p', null, 'News from the mill, written by those who work there.'), h(Suspense, { fallback: 'Loading…' }, h(Article))),
));
const stream = renderToPipeableStream(page, { onShellReady: () => stream.pipe(process.stdout) });
