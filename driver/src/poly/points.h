/* Fast multiplication, by evaluation at many points as in Toom and Cook's method.
 *
 * With y = x^8, a polynomial is a sum of pieces, of 8 coefficients each, times powers of y. Its
 * value at y = d is one piece: the remainder modulo x^8 - d. The points are d and -d for each of
 * the `nodes` d = 1, 2, 3 and so on, and their values fix a polynomial of 16 * nodes coefficients.
 * Unlike a number-theoretic transform, this asks nothing of q but that the points differ.
 *
 * Polynomials come two at a time, with their coefficients in pairs and the leading pair first.
 * Every result is right up to a constant factor, which is the same for both.
 */
#ifndef XGCD_POLY_POINTS_H
#define XGCD_POLY_POINTS_H

#include "vector.h"

#define PIECE 8
#define PIECE_ENTRIES (2 * PIECE)

/* The pieces in an entry of a jump's matrix. It is a multiple of 4. */
#define BLOCK_PIECES 12
#define BLOCK (PIECE * BLOCK_PIECES)
#define BLOCK_ENTRIES (2 * BLOCK)

/* Enough for the modulus, and an even number. */
#define NODES(degree) (2 * ((degree) / (4 * PIECE) + 1))
#define MAX_NODES NODES(XGCD_POLY_MAX_DEGREE)
#define NODE_ROOM PADDED(MAX_NODES)

/* The nodes whose terms may be summed before a reduction. */
#define BATCH_NODES 48

/* Two polynomials, as their TIGHT values at d and at -d. Each value is multiplied by its point's
 * weight in Lagrange's formula. */
typedef struct column {
    int16_t values[MAX_NODES * 2 * PIECE_ENTRIES];
} column;

/* All that is public. */
typedef struct points {
    /* The TIGHT powers of each node, twice over, in the orders in which they are summed. */
    int16_t by_node[MAX_NODES][BLOCK_PIECES];
    int16_t by_power[BLOCK_PIECES][NODE_ROOM];
    /* d * R, d^BLOCK_PIECES * R, and the weight of d. That of -d is its negative. */
    int16_t node[NODE_ROOM], stride[NODE_ROOM], weight[MAX_NODES];
    size_t nodes;
    const field *field;
} points;

/* The two rows of a matrix at d and at -d, with room for two pieces each. */
typedef struct matrix_values {
    int16_t at[2][2][2 * PIECE_ENTRIES];
} matrix_values;

/* Secrets in passing. */
typedef struct points_scratch {
    matrix_values values[2];
    int16_t zipped[2][BLOCK_ENTRIES];
    int16_t folded[2][(MAX_NODES < BATCH_NODES ? MAX_NODES : BATCH_NODES) * PIECE_ENTRIES];
} points_scratch;

/* It needs q > 2 * nodes. */
void xgcd_points_init(points *p, size_t nodes, const field *f);

/* c = c * x^BLOCK + block, for a LOOSE block. Start from zeros, and end with xgcd_points_weigh. */
void xgcd_points_append(const points *p, column *c, const int16_t *block, points_scratch *scratch);
void xgcd_points_weigh(const points *p, column *c);

/* c = (0, x^-exponent), given that it is zero. */
void xgcd_points_unit(const points *p, column *c, size_t exponent);

/* Multiplies each of `count` columns by the matrix with these two LOOSE rows, of a block each. */
void xgcd_points_multiply(const points *p, column *columns, size_t count, const int16_t *upper,
                          const int16_t *lower, points_scratch *scratch);

/* The first block, TIGHT, of the power series in 1/x that is c over the product of all x^8 - d. */
void xgcd_points_head(const points *p, int16_t *block, const column *c, points_scratch *scratch);

/* The 16 * nodes TIGHT coefficients of the first polynomial of c. This uses up c and `block`. */
void xgcd_points_interpolate(const points *p, int16_t *out, column *c, int16_t *block,
                             points_scratch *scratch);

#endif
