/* The predefined operations, and the types that each takes. */
#pragma once

#include "checks/arguments/rules.h"
#include "checks/arguments/type_facts.h"

struct operation {
    const mpi_op *handle;
    const char *name;
    unsigned groups; /* of the types that it takes; none if it is not for reductions */
    const char *words;
};

enum { OPERATIONS = 15 };
extern HIDDEN const struct operation operations[OPERATIONS];

/* NULL for one of the program's own. */
static inline const struct operation *operation_of(mpi_op op)
{
    for (size_t i = 0; i < OPERATIONS; i++)
        if (*operations[i].handle == op)
            return &operations[i];
    return op ? NULL : &operations[OPERATIONS - 1];
}

/* `facts` is NULL for a call without data, or with a type that has had a finding. */
void judge_operation(const struct subject *subject, mpi_op op, mpi_type type,
                     const struct type_facts *facts);

const char *operation_name(mpi_op op);
