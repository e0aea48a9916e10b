// Runs before the page is drawn, so that a dark room sees no white flash.
{
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement.dataset;
  const system = () => (dark.matches ? "dark" : "light");
  root.theme = system();
  const apply = () => (root.theme = localStorage.getItem("theme") || system());
  apply();
  dark.addEventListener("change", apply);
  addEventListener("click", (event) => {
    if (!event.target.closest("#theme")) return;
    const wanted = root.theme === "dark" ? "light" : "dark";
    if (wanted === system()) localStorage.removeItem("theme");
    else localStorage.setItem("theme", wanted);
    apply();
  });
}
