"""Maps of a corpus: its points, its topics and their names, and the page that shows them."""
