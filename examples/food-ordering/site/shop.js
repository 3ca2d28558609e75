const one = (selector) => document.querySelector(selector);
const ask = async (path, options) => (await fetch(path, options)).text();

for (const button of document.querySelectorAll("#cookies button")) {
  button.addEventListener("click", async () => {
    await ask("/cookies", { method: "POST" });
    one("#cookies").remove();
  });
}

const [dishes, more, dialog] = ["#dishes", "#more", "dialog"].map(one);
if (dishes) {
  const lazy = new IntersectionObserver(async ([end]) => {
    if (!end.isIntersecting) return;
    lazy.unobserve(more);
    const q = new URLSearchParams(location.search).get("q") ?? "";
    const cards = await ask(`/dishes?${new URLSearchParams({ q, from: dishes.childElementCount })}`);
    dishes.insertAdjacentHTML("beforeend", cards);
    if (cards) lazy.observe(more);
    else more.textContent = dishes.childElementCount ? "That is everything." : "No dish matches your search.";
  });
  lazy.observe(more);

  dishes.addEventListener("click", async ({ target }) => {
    if (!target.dataset.dish) return;
    dialog.innerHTML = await ask(`/options?dish=${target.dataset.dish}`);
    dialog.showModal();
  });

  dialog.addEventListener("submit", async (event) => {
    if (event.submitter?.formMethod === "dialog") return;
    event.preventDefault();
    const count = await ask("/add", { method: "POST", body: new URLSearchParams(new FormData(event.target)) });
    one("nav [href='/basket']").textContent = `Basket (${count})`;
    dialog.close();
  });
}
