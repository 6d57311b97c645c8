const prices = await (await fetch("/prices")).json();

document.getElementById("root").innerHTML = `
  <main>
    <h1>Flour prices</h1>
    <p>The server sends this page empty. A script asks for today's prices and writes them here,
    so only a browser can read it. All our flour is ground on stones and sold by the kilogram.</p>
    <table><thead><tr><th>Flour</th><th>Price</th></tr></thead><tbody></tbody></table>
  </main>`;

for (const [flour, price] of Object.entries(prices)) {
  const row = document.querySelector("tbody").insertRow();
  row.insertCell().textContent = flour;
  row.insertCell().textContent = price;
}
