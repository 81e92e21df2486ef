#include "calls/mpi.h"
#include "patches/support/open_mpi_objects.h"
#include "shim/libraries/abi/open_mpi_type.h"

extern const struct fix vector_byte_back;

/* The blocks in pairs, which are two bytes apart, and then the odd one. The library records the
 * program's own arguments after this step, so MPI_Type_get_contents still gives them. */
static int make_in_pairs(int count, int length, mpi_type oldtype, struct mpi_type_cell *newtype)
{
    mpi_type pair, whole, parts[] = {MPI_DATATYPE_NULL, oldtype};
    int error = mpi_Type_create_hindexed_block(2, length, (mpi_aint[]){0, -1}, oldtype, &pair);
    if (error != MPI_SUCCESS)
        return error;
    error = mpi_Type_create_hvector(count / 2, 1, -2, pair, &parts[0]);
    mpi_Type_free(&pair);
    if (error != MPI_SUCCESS)
        return error;
    error = mpi_Type_create_struct(1 + count % 2, (int[]){1, length}, (mpi_aint[]){0, 1 - count},
                                   (struct mpi_type_cell *)parts, &whole);
    mpi_Type_free(&parts[0]);
    if (error != MPI_SUCCESS)
        return error;
    error = mpi_ompi_datatype_create_hvector(1, 1, 0, whole, newtype);
    mpi_Type_free(&whole);
    return error;
}

static ptrdiff_t extent(mpi_type type)
{
    return opal_type_of(type)->ub - opal_type_of(type)->lb;
}

/* Blocks whose own extent is -1 do follow each other. */
static bool engages(intptr_t count, intptr_t length, mpi_type oldtype)
{
    return (int)count > 1 && (int)length > 0 && opal_type_of(oldtype)->size > 0 &&
           ((int)length > 1 || extent(oldtype) != -1) && fix_engage(&vector_byte_back);
}

static int make_vector(intptr_t count, intptr_t length, intptr_t stride, mpi_type oldtype,
                       struct mpi_type_cell *newtype)
{
    const bool steps_back =
        ((int)stride == -1 || (int)stride == 1) && extent(oldtype) == -(int)stride;
    return UNLIKELY(steps_back) && engages(count, length, oldtype)
               ? make_in_pairs((int)count, (int)length, oldtype, newtype)
               : mpi_ompi_datatype_create_vector(count, length, stride, oldtype, newtype);
}

static int make_hvector(intptr_t count, intptr_t length, intptr_t stride, mpi_type oldtype,
                        struct mpi_type_cell *newtype)
{
    return UNLIKELY(stride == -1) && engages(count, length, oldtype)
               ? make_in_pairs((int)count, (int)length, oldtype, newtype)
               : mpi_ompi_datatype_create_hvector(count, length, stride, oldtype, newtype);
}

const struct fix vector_byte_back = {
    .id = "vector-byte-back",
    .summary = "A vector with a stride of -1 byte runs forwards, and moves the wrong data",
    .cause = "Inside Open MPI, a stride of -1 means that the blocks follow each other.",
    .repair = "The same layout is built from pairs of blocks, with a stride of -2.",
    .calls = "MPI_Type_vector MPI_Type_create_hvector",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({.library = LIBRARY_OPEN_MPI}),
    .needs = NEEDS(NEED_OPEN_MPI_OBJECTS, NEED_INNER_CALL("ompi_datatype_create_vector"),
                   NEED_INNER_CALL("ompi_datatype_create_hvector")),
    .after_start = op_layout_check,
    .hooks = HOOKS(INSTEAD_OF(ompi_datatype_create_vector, make_vector),
                   INSTEAD_OF(ompi_datatype_create_hvector, make_hvector)),
};
