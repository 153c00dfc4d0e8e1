"""
One sentence, step by step
==========================

A graph-of-words, its realization, and the persistent homology of that cloud.
"""

import matplotlib.pyplot as plt

from dgtext import DGRealizer, GraphOfWords, PersistenceSignature, TextCleaner, plotting

text = "Cold wind crossed the frozen pond, and grey geese rose above bare woods into a cold sky."
graphs = GraphOfWords().transform(TextCleaner().fit_transform([text]))
realizer = DGRealizer(n_components=3, anchors=None, random_state=0)
clouds = realizer.fit_transform(graphs)
print(realizer.report(graphs))

graph, cloud, diagram = graphs[0], clouds[0], PersistenceSignature().diagrams(clouds)[0]
figure, axes = plt.subplot_mosaic("aaabbb;ccddee", figsize=(11, 8), layout="constrained")
plotting.plot_graph(graph, axes["a"]).set_title("Graph-of-words")
plotting.plot_realization(cloud, graph, axes["b"]).set_title("Realization")
plotting.plot_merge_tree(cloud, graph, axes["c"]).set_title("Which words merge when")
plotting.plot_barcode(diagram, axes["d"]).set_title("Barcode")
plotting.plot_diagram(diagram, axes["e"]).set_title("Diagram")
plt.show()
