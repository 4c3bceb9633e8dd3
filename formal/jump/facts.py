"""What the proofs of a ``jump`` core give each other.

The rows are (f, d, m) and (g, e, n), s is the scale or 1, K the steps in a jump, and w the width.
"""

TABLE = "Each jump in the table is K half-delta divsteps, for any odd f, g and eta that select it."
BUDGET = "From any odd f and any g below 2^n, the budget for n bits has enough divsteps for g = 0."
RANGES = (
    "No jump raises the larger of |f| and |g|, and each one's determinant is a power of two. With"
    " the allowed multiples, |d| and |e| stay below 2*max(b, 1), and |m| and |n| below"
    " 2*max(a, s, 1). Unless b is 0, -b < d < 2*b, or -2*b < d < b if the multiples go downward."
)
SCHEDULE = (
    "The loop loads once, just after a wipe and at the edge that takes the request, and is left"
    " alone for the reported iterations. Those are the fixed count, or else the fewest after which"
    " the test finds g zero, within the budget. The sequencer then decides to stop, and starts the"
    " reducer. A rest lasts to the job's end. Any raw state is copied after a fixed count."
)
REGISTERS = (
    "A load writes the first rows, in which f is the odd operand, b if it can be, and g the other."
    " That needs no other fact, and holds for a flagged request too, with f's lowest bit set."
    " Each later cycle writes the rows' results, whose lowest bits the chooser reads. The operands"
    " hold still until the reducer is done. Once g is zero and the loop rests, no bit of row f"
    " changes."
)
CHOICE = (
    "Each cycle's jump is the table's for eta, f and g, and eta starts and moves as the table says,"
    " while |eta| is at most w. Once g is zero the jump keeps row f, whatever eta is."
)
ROWS = (
    "Each row takes the allowed multiple k that makes its coefficients divisible by 2^K, and gives"
    " (p*first + q*second + k*operand)/2^K for its row (p, q) of the jump, where the operand is 0,"
    " b or -a. That is right modulo a power of two that has room for the bounds. So is a move of"
    " row f by (0, b, -a) or its negation."
)
LOOP = (
    "After each iteration of a job that keeps the rules, s*f = d*a + m*b and s*g = e*a + n*b, f is"
    " odd, f and g have the GCD of a and b, and every number is within its bound. An inverse-only"
    " core keeps no m or n. After the budget g is zero, and from then on f and d change only by the"
    " reducer's moves."
)
TESTS = (
    "The tests for g = 0, f = 1 or -1, and b = 0 are right for every word and borrows, two cycles"
    " later. So is the sign that an inverse-only core takes from such an f."
)
BINARY = (
    "For every word and borrows, the reducer finds the sign of an entry of row f less the bit"
    " 'negate', and its bits once both hold still. Any raw state is copied and converted rightly."
)
MOVES = (
    "Once g is zero, the reducer sets 'negate' if f is negative, and moves row f until d less that"
    " bit lies in [0, b), or for a negative f in [-b, 0). It makes no move if b is zero. The row"
    " then holds still for the conversion."
)
VERDICT = (
    "Unless it is BAD_OPERANDS, the status is NOT_CONVERGED if g was not zero at the stop, and else"
    " OK or NO_INVERSE as f is 1 or -1, or not. The numbers that it vouches for are the reducer's,"
    " with their bits inverted if 'negate' is set. The raw ports show their copies."
)
