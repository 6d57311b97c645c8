// An application as they usually are: a library of components, a menu, and an article that an API supplies for each route.
import { useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';
import * as Material from '@mui/material';

window.library = Material; // as in a large application, most of the bundle is of no use to one route
const { AppBar, CircularProgress, Container, CssBaseline, Link, Toolbar, Typography } = Material;

const Section = ({ title, text }) => <section><h2>{title}</h2><Typography>{text}</Typography></section>;

function App() {
  const [sections, setSections] = useState();
  useEffect(() => { fetch('/api' + location.pathname).then(response => response.json()).then(setSections); }, []);
  return <>
    <CssBaseline />
    <AppBar position="static"><Toolbar>{['Home', 'Guides', 'About'].map(name => <Link key={name} href={'/' + name}>{name}</Link>)}</Toolbar></AppBar>
    <Container component="main">
      {sections ? <article>{sections.map(s => <Section key={s.title} {...s} />)}</article> : <CircularProgress />}
    </Container>
    <footer>Rendered in the browser</footer>
  </>;
}

createRoot(document.getElementById('root')).render(<App />);
