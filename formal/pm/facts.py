"""What the proofs of a ``pm`` core give each other.

The operands are A and B, the width is w, and the rows are (a, u, m) and (b, y, n). "The loop" is a
sequence of whole numbers. It starts as the model's ``start`` does for the operands' parities. Each
iteration takes the branch and k that the model's ``choose`` and ``multiple`` give for low bits and
the sign of delta, and writes (source + k*(0, -B, A))/2^shift to the branch's row.
"""

RULES = (
    "The bounds and the control's proof get the same branch and k from the model, though they give"
    " it different numbers of low bits. Each k but 0 has a select line, and an odd B needs no m."
    " If one value is even, the branch divides its row alone, whatever delta is."
)
VALUES = (
    "The loop's values are never both even, each division of one is exact, and |a| + |b| stays"
    " below 2^value_bits."
)
COEFFICIENTS = (
    "While a = u*A + m*B and b = y*A + n*B, each division of a coefficient in the loop is exact. Up"
    " to OVERRUN iterations past the longest count, its numerator is below 2^coefficient_bits in"
    " magnitude."
)
DELTA = "The loop's delta fits delta_bits, signed, until a value is zero."
BUDGET = "For operands below 2^n, a value of the loop is zero within the budget for n bits."
REDUCTION = (
    "In the loop, the row beside a zero has the value gcd or -gcd. If B is 0, it is (A, 1, 1)."
    " Otherwise its x has |x| < B, or with odd factor 2 and within the longest count,"
    " |x| <= coefficient_excess*B."
)

REGISTERS = (
    "Short of a wipe, an idle core takes the request's operands, and any other keeps its own."
)
TRIPLES = "Once an operand has held still for its column's settling time, 'triple' is 3 times it."
CONTROL = (
    "A job loads in its first cycle, and otherwise writes a row only in an iteration. If the core"
    " takes its operands' parities, the selects are those of the loop's branch and k for the"
    " numbers in the registers. Then delta starts at 0, and moves as in the loop modulo"
    " 2^delta_bits."
)
DATAPATH = (
    "For any branch and k that the selects name, each column's quotient is exact if its numerator"
    " is divisible and within the bound, taking 'triple' for 3 times the operand. Short of a wipe,"
    " a row takes that quotient if written, or else the loop's first value at a load, or stays."
)
LOOP = (
    "After i iterations of a job whose parities the core takes, the registers hold the loop's rows"
    " after i iterations, and a = u*A + m*B and b = y*A + n*B. Each quotient was exact. An"
    " inverse-only core keeps no m or n. Once a value is zero it stays zero, and the other row is"
    " not written."
)

COMPARISONS = (
    "Short of a wipe, each test says whether its number was its constant two cycles ago: a and b"
    " against 0, the finisher's value against 1 and in an inverse-only core -1, and with odd factor"
    " 2, B against 0."
)
OPERAND_CHECK = (
    "Once the job's registers have held a request for 4 cycles, the check says whether it breaks a"
    " rule."
)
COUNT = (
    "A job reports at most the budget for its width. It reports all of that in constant time, and"
    " unless 'converged' is set."
)
STREAMS = (
    "The core is ready exactly when it has no job. It offers a result only for a job, and until it"
    " is taken. Meanwhile its count, 'converged' and its choice of row hold still."
)
SCHEDULE = (
    "A job has no wipe until its end, is idle only as it begins, and keeps its request's options."
    " Its iterations come after the settling time and before the finisher's second cycle. They are"
    " more than it reports, and at most OVERRUN more than the longest count. The finisher starts"
    " once, with its control at zero, and its longest run would end within the stated cycles."
)
STOP = (
    "From the finisher's start, 'converged' says whether the registers held a zero value after the"
    " reported iterations. In variable time they held none after fewer. A row is taken exactly if"
    " the other value was that zero and the request keeps the rules."
)
STATUS = (
    "The result is offered and shown from the cycle after 'finishing', which does not come before"
    " the finisher's start. For a request that keeps the rules, its status is NOT_CONVERGED unless"
    " 'converged' is set, and else OK or NO_INVERSE as the finisher's test finds 1 or -1, or not."
)
WIRING = (
    "The finisher gets the job's operands, and the row that is taken or zeros if none is, modulo"
    " powers of two with room for w bits and a sign, and for coefficient_excess times that in x."
    " A result that is shown has the finisher's numbers."
)
LAST_ROW = (
    "From its start to the job's end, the finisher gets the loop's row beside a zero if the request"
    " keeps the rules and 'converged' is set, and otherwise zeros. With odd factor 4 or 8, such a"
    " request always sets 'converged'."
)
PASSES = (
    "The finisher turns its row into binary, and negates it if its value is negative. An"
    " inverse-only core goes by its tests, two cycles or more after the start, and zeroes x unless"
    " they find 1 or -1. With odd factor 2 and B not 0, it subtracts (B, -A) from (x, y) while"
    " x >= 0. It adds (B, -A) if x < 0, or with odd factor 2 while it is. Each pass takes its"
    " stated cycles, and 'finishing' comes at the end. From the next cycle on the numbers hold"
    " still, and any GCD has for two cycles."
)
