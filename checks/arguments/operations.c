#include "checks/arguments/operations.h"

enum {
    C_INTEGERS = GROUP_SIGNED | GROUP_UNSIGNED,
    /* The standard leaves the characters out, but every library reduces MPI_CHAR as an integer. */
    INTEGERS = C_INTEGERS | GROUP_FORTRAN_INTEGER | GROUP_CHARACTER,
    ORDERED = INTEGERS | GROUP_REAL,
    NUMBERS = ORDERED | GROUP_COMPLEX,
    TRUTHS = INTEGERS | GROUP_LOGICAL,
    BITS = INTEGERS | GROUP_BYTE,
};

// clang-format off
#define ROW(name, groups, words) {&(name), #name, groups, words}
// clang-format on

/* The commonest come first, and MPI_OP_NULL last. */
const struct operation operations[OPERATIONS] = {
    ROW(MPI_SUM, NUMBERS, "integer, floating-point or complex"),
    ROW(MPI_MAX, ORDERED, "integer or floating-point"),
    ROW(MPI_MIN, ORDERED, "integer or floating-point"),
    ROW(MPI_LOR, TRUTHS, "integer or logical"),
    ROW(MPI_LAND, TRUTHS, "integer or logical"),
    ROW(MPI_MAXLOC, GROUP_PAIR, "pair"),
    ROW(MPI_MINLOC, GROUP_PAIR, "pair"),
    ROW(MPI_BOR, BITS, "integer or byte"),
    ROW(MPI_BAND, BITS, "integer or byte"),
    ROW(MPI_PROD, NUMBERS, "integer, floating-point or complex"),
    ROW(MPI_LXOR, TRUTHS, "integer or logical"),
    ROW(MPI_BXOR, BITS, "integer or byte"),
    ROW(MPI_REPLACE, 0, NULL),
    ROW(MPI_NO_OP, 0, NULL),
    ROW(MPI_OP_NULL, 0, NULL),
};

const char *operation_name(mpi_op op)
{
    const struct operation *operation = operation_of(op);
    return operation ? operation->name : "user-defined";
}

/* What MPICH takes beyond the standard, on purpose. */
static bool is_extension(const struct operation *operation, enum type_group group)
{
    if (mpi_layout.abi == ABI_OPEN_MPI)
        return false;
    return (operation->groups == TRUTHS && group == GROUP_REAL) ||
           (operation->groups == GROUP_PAIR && group == GROUP_DERIVED);
}

static void report_type(const struct subject *subject, const struct operation *operation,
                        mpi_type type)
{
    misuse(subject, &op_wrong_type, "datatype", type_name(type),
           PHRASE("a predefined %s type for %s", operation->words, operation->name));
}

void judge_operation(const struct subject *subject, mpi_op op, mpi_type type,
                     const struct type_facts *facts)
{
    const struct operation *operation = operation_of(op);
    if (!operation)
        return;
    if (!operation->groups)
        misuse(subject, &op_invalid, "op", op ? operation->name : "NULL",
               "an operation for reductions");
    else if (facts && !(facts->group & (operation->groups | GROUP_UNKNOWN)) &&
             !is_extension(operation, facts->group))
        report_type(subject, operation, type);
}
