"""Points for words, grams and pairs from labels.

``_problem.LabelledProblem`` weighs the features and runs the fits. ``_vertices`` places the classes
and defines the loss, which ``_descent`` lowers.
"""
