#include "patches/rma/support/elements.h"

mpi_type (*element_of)(mpi_type type);

const char *elements_prepare(void)
{
    element_of = (__typeof__(element_of))library_function(
        library_of(API_MPI), "ompi_datatype_get_single_predefined_type_from_args");
    return element_of ? op_layout_check() : "the library hides a function that this fix needs";
}

struct elements elements_of(mpi_count count, mpi_type type)
{
    mpi_type element = count > 0 && open_mpi_is_contiguous(count, type) ? element_of(type) : NULL;
    if (!element)
        return (struct elements){0};
    count *= (mpi_count)(opal_type_of(type)->size / opal_type_of(element)->size);
    return (struct elements){fits_int(count) ? count : 0, element};
}
