"""Inversion a limb at a time: the golden model, and the schedule of its passes."""
