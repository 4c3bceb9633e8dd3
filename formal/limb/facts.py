"""What the proofs of a ``limb`` core give each other."""

TIMETABLE = (
    "A job has passes 0 to P + 1, where P is the budget of its width. The sequencer and the"
    " unloader keep the timetable of those passes, and the result is on offer from its end."
)
NO_TRACE = "Two cores that have had different numbers agree in every flip-flop once they are ready."
