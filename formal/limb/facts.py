"""What the proofs of a ``limb`` core give each other.

A job has n bits, N lines of L bits and a budget of P iterations, and s is its scale or 1. A *good*
job is one whose request keeps the rules. The *model* is :mod:`xgcd.model.limb.core`: its pass 0
multiplies by 2^16 times the identity, passes 1 to P are its iterations, and pass P + 1 closes.
"""

PASSES = (
    "A job has passes 0 to P + 1, where P is the budget of its width. They keep a timetable, in"
    " which each takes the job's lines in order through every stage of the loop."
)
TIMETABLE = (
    "The unloader keeps the timetable too. The result is on offer from the fourth cycle after the"
    " closing pass's last write."
)
LENGTH = "A result has as many limbs as its request, but no more than the core's width has."

PLAIN_RAMS = "A word of RAM changes only by a write to it, and a read gives it a cycle later."
ERASED = "Every word of the RAMs is zero when the core is ready for a request's first transfer."
STORAGE = (
    "Pass 0 reads the lines of f = b, g = a, d = 0 and e = s, with zeros in their spare bits. Every"
    " later pass reads the lines that the pass before has written, and each reads b's lines as m."
    " The unloader finds those of the closing pass, and beyond them those of the request."
)
OPERANDS = (
    "In a number's turn at a line, its row has that line of f and g, or of d and e, as x and y, and"
    " that of m if it takes multiples. In an idle turn all of those are zero."
)
LOWEST = (
    "The finder is loaded once in each pass, at a fixed cycle. For f and for g it gets bits 16 to"
    " 31 of s0 + 2^16*s1, where s0 and s1 are the row's sums for the lowest two limbs, or with one"
    " limb s1 is an idle turn's."
)
FINDER = (
    "For pass 0 the finder has 2^16 times the identity, and eta is 0. For each later pass it has"
    " the matrix of 16 half-delta divsteps on the limbs that the pass before has loaded, with f"
    " made odd. Its eta follows those steps, unless a pair of them ends beyond the core's width."
)
FACTORS = (
    "Throughout a pass, p and q are the first row of the finder's matrix for f and d, and the"
    " second for g and e. If the closing pass finds (2^16, 0) and (0, 1), both become (2^16, 0),"
    " times the sign of the f that pass P has written."
)
RECIPROCAL = "From 17 cycles after a job loads it with an odd limb, a unit has 1/limb modulo 2^16."
MULTIPLES = (
    "A row that takes multiples keeps one k for all of a number's lines in a pass. It is the first"
    " line's low multiple, signed. From pass 1 on, that is found with the finished reciprocal of"
    " b's lowest limb. If it is 0 in the closing pass, k/2^16 is 0 for f and g. For d and e it is 1"
    " and 0, or -1 and -2 if pass P has written a d that is not zero and has not the sign of f."
)
TOTALS = (
    "If |p| and |q| are at most 2^16, a limb's sum is p*x + q*y modulo 2^35, and a line's total"
    " is p*x + q*y - k*m modulo 2^(L + 19), where k is 0 in a row that takes no multiples. With no"
    " spare bits in x and y, the total is exact and within its limit. The low multiple is the"
    " lowest sum times the reciprocal, modulo 2^16. Lines of zeros, and those that a wipe cuts"
    " off, give zeros."
)
IDLE = "The sums and the total of an idle turn are zero."
QUIET = "The loop gives zeros until pass 0 begins."
CARRIES = (
    "Let t(0) be a number's first total in a pass, and t(i) = total(i) + floor(t(i - 1)/2^L). Its"
    " line i is written as bits 16 to L - 1 of t(i) and then the lowest limb of t(i + 1), and its"
    " last line as bits 16 to L + 17 of its own t. That holds while the job's first totals have"
    " been divisible by 2^16, and all but its last totals within their limit."
)
UNLOADING = (
    "Unless it is BAD_OPERANDS, the status is NOT_CONVERGED if pass P has written a g that is not"
    " zero, and else OK or NO_INVERSE as the closing pass has written f = 1, or not. With OK the"
    " result's limbs are those of d in the RAM, or of e if the closing pass has made d negative."
)

BUDGET = "From an odd f and any g in [0, 2^n), 16*P half-delta divsteps make g zero."
RANGES = "For any s from 0 to b, the model's iterations keep |d| and |e| below 2*b."
DIVSTEPS = (
    "Divsteps keep f odd, keep the GCD of f and g, and keep both below 2^n in magnitude. Until g"
    " is zero, |eta| < n. The matrix of 16 steps depends only on eta and the lowest limbs, has no"
    " entry beyond 2^16, and takes f and g to 2^16 times their new values. Once g is zero no step"
    " depends on eta, and 16 of them give (2^16, 0) and (0, 1)."
)
MODEL = (
    "In a good job, the model's numbers fit n + 2 signed bits after every pass. Pass P leaves g ="
    " 0, and the closing pass makes f the GCD of a and b. If that is 1, then d, or e if d is"
    " negative, is the x in [0, b) with a*x = s modulo b."
)

ENTRIES = "In a good job, each row's p and q are those of the model's pass."
NUMERATORS = (
    "In a good job, each total is that of the model's lines, matrix and multiple, modulo 2^(L +"
    " 19). All but a number's last are exact and within the limit, and its first is divisible by"
    " 2^16."
)
LINES = (
    "In a good job, each pass writes the model's numbers in two's complement, with spare bits only"
    " in their last lines."
)
