// A script shell as they usually are: a menu, a footer, and an article that an API supplies.
import { useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';

const Section = ({ title, text }) => <section><h2>{title}</h2><p>{text}</p></section>;

function App() {
  const [sections, setSections] = useState();
  useEffect(() => { fetch('/api').then(response => response.json()).then(setSections); }, []);
  return <>
    <nav>{['Home', 'Guides', 'Reference', 'About'].map(name => <a key={name} href={'/' + name}>{name}</a>)}</nav>
    <main>{sections ? <article>{sections.map(s => <Section key={s.title} {...s} />)}</article> : <p>Loading…</p>}</main>
    <footer>Rendered in the browser</footer>
  </>;
}

createRoot(document.getElementById('root')).render(<App />);
