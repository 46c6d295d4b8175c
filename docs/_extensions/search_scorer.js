// How search results are ranked. Sphinx needs every weight, and these are its usual ones.
globalThis.Scorer = {
  objNameMatch: 11,
  objPartialMatch: 6,
  objPrio: { 0: 15, 1: 5, 2: -5 },
  objPrioDefault: 0,
  title: 15,
  partialTitle: 7,
  term: 5,
  partialTerm: 2,

  // Many results tie. So prefer a title with the whole query, then the guides and the reference's
  // written pages. Pages for contributors mention nearly everything, so they come last.
  score([page, title, , , score]) {
    if (/extend-the-package|architecture/.test(page)) return score - 11;
    const query = new URLSearchParams(location.search).get("q")?.trim().toLowerCase();
    const forTitle = query && title.toLowerCase().includes(query) ? 5 : 0;
    const forPage = /^(tutorial|(how-to|reference)\/[\w-]+)$/.test(page) ? 2 : 0;
    return score + forTitle + forPage;
  },
};
