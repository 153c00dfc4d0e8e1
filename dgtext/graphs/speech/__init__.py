"""Speech graphs (Mota et al. 2012, 2014): each word points to the word that follows it.

``_measures`` measures one such graph. ``GraphStatistics``, in ``_statistics``, averages the
measures over a text's windows and compares them with shuffled words.
"""
