"""From an Amaranth component to a Verilog file that an engineer can review.

``signals`` cuts the design into named wires. ``drivers`` finds what drives each, with the help of
``assignments`` and ``values``. ``hierarchy`` gives them ports and names, and ``modules`` writes the
text.
"""
