#include "checks/arguments/named_types.h"

#define NAMED_TYPES(X)                            \
    X(MPI_INT, GROUP_SIGNED)                      \
    X(MPI_LONG, GROUP_SIGNED)                     \
    X(MPI_LONG_LONG, GROUP_SIGNED)                \
    X(MPI_SHORT, GROUP_SIGNED)                    \
    X(MPI_SIGNED_CHAR, GROUP_SIGNED)              \
    X(MPI_INT8_T, GROUP_SIGNED)                   \
    X(MPI_INT16_T, GROUP_SIGNED)                  \
    X(MPI_INT32_T, GROUP_SIGNED)                  \
    X(MPI_INT64_T, GROUP_SIGNED)                  \
    X(MPI_UNSIGNED, GROUP_UNSIGNED)               \
    X(MPI_UNSIGNED_LONG, GROUP_UNSIGNED)          \
    X(MPI_UNSIGNED_LONG_LONG, GROUP_UNSIGNED)     \
    X(MPI_UNSIGNED_SHORT, GROUP_UNSIGNED)         \
    X(MPI_UNSIGNED_CHAR, GROUP_UNSIGNED)          \
    X(MPI_UINT8_T, GROUP_UNSIGNED)                \
    X(MPI_UINT16_T, GROUP_UNSIGNED)               \
    X(MPI_UINT32_T, GROUP_UNSIGNED)               \
    X(MPI_UINT64_T, GROUP_UNSIGNED)               \
    X(MPI_INTEGER, GROUP_FORTRAN_INTEGER)         \
    X(MPI_INTEGER1, GROUP_FORTRAN_INTEGER)        \
    X(MPI_INTEGER2, GROUP_FORTRAN_INTEGER)        \
    X(MPI_INTEGER4, GROUP_FORTRAN_INTEGER)        \
    X(MPI_INTEGER8, GROUP_FORTRAN_INTEGER)        \
    X(MPI_AINT, GROUP_FORTRAN_INTEGER)            \
    X(MPI_OFFSET, GROUP_FORTRAN_INTEGER)          \
    X(MPI_COUNT, GROUP_FORTRAN_INTEGER)           \
    X(MPI_DOUBLE, GROUP_REAL)                     \
    X(MPI_FLOAT, GROUP_REAL)                      \
    X(MPI_LONG_DOUBLE, GROUP_REAL)                \
    X(MPI_REAL, GROUP_REAL)                       \
    X(MPI_DOUBLE_PRECISION, GROUP_REAL)           \
    X(MPI_REAL4, GROUP_REAL)                      \
    X(MPI_REAL8, GROUP_REAL)                      \
    X(MPI_REAL16, GROUP_REAL)                     \
    X(MPI_C_FLOAT_COMPLEX, GROUP_COMPLEX)         \
    X(MPI_C_DOUBLE_COMPLEX, GROUP_COMPLEX)        \
    X(MPI_C_LONG_DOUBLE_COMPLEX, GROUP_COMPLEX)   \
    X(MPI_CXX_FLOAT_COMPLEX, GROUP_COMPLEX)       \
    X(MPI_CXX_DOUBLE_COMPLEX, GROUP_COMPLEX)      \
    X(MPI_CXX_LONG_DOUBLE_COMPLEX, GROUP_COMPLEX) \
    X(MPI_COMPLEX, GROUP_COMPLEX)                 \
    X(MPI_DOUBLE_COMPLEX, GROUP_COMPLEX)          \
    X(MPI_COMPLEX8, GROUP_COMPLEX)                \
    X(MPI_COMPLEX16, GROUP_COMPLEX)               \
    X(MPI_COMPLEX32, GROUP_COMPLEX)               \
    X(MPI_C_BOOL, GROUP_LOGICAL)                  \
    X(MPI_CXX_BOOL, GROUP_LOGICAL)                \
    X(MPI_LOGICAL, GROUP_LOGICAL)                 \
    X(MPI_BYTE, GROUP_BYTE)                       \
    X(MPI_PACKED, GROUP_PACKED)                   \
    X(MPI_CHAR, GROUP_CHARACTER)                  \
    X(MPI_CHARACTER, GROUP_CHARACTER)             \
    X(MPI_WCHAR, GROUP_CHARACTER)                 \
    X(MPI_FLOAT_INT, GROUP_PAIR)                  \
    X(MPI_DOUBLE_INT, GROUP_PAIR)                 \
    X(MPI_LONG_INT, GROUP_PAIR)                   \
    X(MPI_SHORT_INT, GROUP_PAIR)                  \
    X(MPI_2INT, GROUP_PAIR)                       \
    X(MPI_LONG_DOUBLE_INT, GROUP_PAIR)            \
    X(MPI_2INTEGER, GROUP_PAIR)                   \
    X(MPI_2REAL, GROUP_PAIR)                      \
    X(MPI_2DOUBLE_PRECISION, GROUP_PAIR)

#define AS_ROW(name, group) {#name, group},
#define AS_HANDLE(name, group) name,

/* The handles stand apart, so that the rows hold no pointer for the loader to relocate. */
const struct named_type *named_type(mpi_type type)
{
    static const struct named_type rows[] = {NAMED_TYPES(AS_ROW)};
    const mpi_type handles[] = {NAMED_TYPES(AS_HANDLE)};
    for (size_t i = 0; i < COUNT_OF(rows) && type != MPI_DATATYPE_NULL; i++)
        if (handles[i] == type)
            return &rows[i];
    return NULL;
}

const char *type_name(mpi_type type)
{
    const struct named_type *named = named_type(type);
    if (named)
        return named->name;
    return type == MPI_DATATYPE_NULL ? "MPI_DATATYPE_NULL" : "a derived datatype";
}
