// An app whose article comes from an API, after a spinner.
import { useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';

function App() {
  const [text, setText] = useState();
  useEffect(() => { fetch('/api').then(response => response.text()).then(setText); }, []);
  return text ? <article><h1>The ledger</h1><p>{text} See <a href="sacks">the sacks</a>.</p></article> : <p>Loading…</p>;
}

createRoot(document.getElementById('root')).render(<App />);
