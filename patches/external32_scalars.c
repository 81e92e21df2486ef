/* No library narrows a wchar_t to external32's 2 bytes. MPICH reverses a Fortran complex number as
 * a whole, which exchanges its parts, and before 4.0 also puts the halves of 8-byte values in the
 * wrong order and reverses a float by way of its integer value. */
#include "patches/datatype/external32.h"

extern const struct fix external32_scalars;

static int convert_scalars(struct external_call *call, const struct step *next)
{
    const struct library *library = library_of(API_MPI);
    unsigned kinds = EXTERNAL_WCHAR;
    if (library_is(library, LIBRARY_MPICH) && library->version < VERSION(5, 0, 2))
        kinds |= EXTERNAL_FORTRAN_COMPLEX;
    if (library_is(library, LIBRARY_MPICH) && library->version < VERSION(4, 0, 0))
        kinds |= EXTERNAL_WIDE;
    return external32_mend(call, next, &external32_scalars, kinds);
}

const struct fix external32_scalars = {
    .id = "external32-scalars",
    .summary = "MPI_Pack_external gets wchar_t wrong, and on MPICH some kinds of number",
    .details = "MPI_WCHAR is converted as the standard says; so are MPI_COMPLEX and "
               "MPI_DOUBLE_COMPLEX on MPICH before 5.0.2, and floating point and 64-bit integers "
               "on MPICH 3. Data that the bare library packed can then no longer be unpacked.",
    .calls = "MPI_Pack_external MPI_Unpack_external MPI_Pack_external_size",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .opt_in = true,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(2, 0, 0)},
                      {LIBRARY_MPICH, .since = VERSION(3, 0, 0)}),
    .hooks = HOOKS(ON_EXTERNAL32(convert_scalars)),
};
