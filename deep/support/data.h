/* The oracle's values: what a rank sends, and what a reduction makes of it. */
#pragma once

#include "deep/support/element.h"

enum rule {
    RULE_MAX,
    RULE_MIN,
    RULE_SUM,
    RULE_PROD,
    RULE_LAND,
    RULE_LOR,
    RULE_LXOR,
    RULE_BAND,
    RULE_BOR,
    RULE_BXOR,
    RULE_MAXLOC,
    RULE_MINLOC,
    RULE_REPLACE,
    RULE_NO_OP,
    RULE_COMPOSE, /* of linear functions: associative, and not commutative */
};

struct operation {
    const char *name;
    MPI_Op handle;
    enum rule rule;
    unsigned sorts;
};

/* A predefined one. Only accumulates take MPI_REPLACE and MPI_NO_OP. */
const struct operation *operation_draw(enum rule last);

struct value operation_apply(enum rule rule, const struct element *element, struct value left,
                             struct value right);

/* An endless row of values, named by its key. With an operation, it is the reduction of the rows
 * of the contributors `from` to `to`, whose values are such that the result is exact. */
struct data {
    uint64_t key;
    long skipped; /* elements */
    const struct operation *operation;
    int from, to, contributors;
    bool is_portable;   /* each integer fits its size in external32 */
    const long *places; /* if not NULL, the row is taken at these indices */
};

/* The key of the data of one round of one of the calls in flight. */
uint64_t data_key(int round, int instance);

struct value data_at(const struct data *data, const struct element *element, long index);
