"""Maths as people type it: read into a tree, evaluated, compared and written out. Pure Python, with no `eval`.

tree = parsing.parse("a x² + 1/3")
tree.names                                                   # {"a", "x"}
evaluation.evaluate(tree, {"a": Fraction(2), "x": Fraction(3)})  # Fraction(55, 3)
writing.latex(tree)                                          # a x^{2} + \\frac{1}{3}
"""
