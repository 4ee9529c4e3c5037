// Marks whatever is wider than the column, also if a script adds it later. reading.css draws the sign.
{
  const BOXES = "pre, div.math, .output.text_html, .pst-scrollable-table-container";
  const article = document.querySelector("article");
  const watched = new WeakSet();
  let due = false;

  const isShown = (box) => !box.closest("details:not([open]) > :not(summary)"); // Measuring it would lay it out.
  const hiddenSides = (box) => {
    const beyond = box.scrollWidth - box.clientWidth;
    return [box.scrollLeft > 1 && "left", beyond - box.scrollLeft > 1 && "right"].filter(Boolean).join(" ");
  };

  const mark = () => {
    due = false;
    for (const table of article.querySelectorAll(`table:not(:is(${BOXES}, .explorable-live) *)`)) {
      const box = Object.assign(document.createElement("div"), { className: "pst-scrollable-table-container" });
      table.replaceWith(box);
      box.append(table);
    }
    // All are measured before any is changed, so that the page is laid out once.
    const measured = [...article.querySelectorAll(BOXES)].filter(isShown).map((box) =>
      [box, hiddenSides(box), box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight + 8]);
    for (const [box, sides, scrolls] of measured) {
      if (sides) box.dataset.more = sides;
      else delete box.dataset.more;
      box.tabIndex = scrolls ? 0 : -1;
      if (!watched.has(box)) watched.add(box), sizes.observe(box);
    }
  };

  const markSoon = () => due || ((due = true), requestAnimationFrame(mark));
  const sizes = new ResizeObserver(markSoon);
  new MutationObserver(markSoon).observe(article, { childList: true, subtree: true });
  for (const event of ["scroll", "toggle"]) article.addEventListener(event, markSoon, true);
  document.fonts.addEventListener("loadingdone", markSoon);
  sizes.observe(article);
  mark();
}
