#include "patches/datatype/support/external32.h"

extern const struct fix external32_scalars;

static int convert_scalars(struct external_call *call, const struct step *next)
{
    const struct library *library = library_of(API_MPI);
    unsigned kinds = EXTERNAL_WCHAR;
    if (library_is(library, LIBRARY_MPICH) &&
        (library->is_vendors || library->version < VERSION(5, 0, 2)))
        kinds |= EXTERNAL_FORTRAN_COMPLEX;
    if (library_is(library, LIBRARY_MPICH) && library->version < VERSION(4, 0, 0))
        kinds |= EXTERNAL_WIDE;
    return external32_mend(call, next, &external32_scalars, kinds);
}

const struct fix external32_scalars = {
    .id = "external32-scalars",
    .summary = "MPI_Pack_external converts wchar_t wrongly, and on MPICH some numbers too",
    .cause = "No library narrows a wchar_t to the 2 bytes of external32. MPICH before 5.0.2 "
             "exchanges the parts of MPI_COMPLEX and MPI_DOUBLE_COMPLEX. MPICH 3 also gets "
             "floating-point numbers and 64-bit integers wrong.",
    .repair = "Those elements are converted as the standard says.",
    .limits = "The fix is opt-in, because data that the bare library packed can then no longer be "
              "unpacked.",
    .calls = "MPI_Pack_external MPI_Unpack_external MPI_Pack_external_size",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .opt_in = true,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(2, 0, 0)},
                      {LIBRARY_MPICH, .since = VERSION(3, 0, 0)}, RANGE_INTEL_MPI, RANGE_MVAPICH),
    .needs = NEEDS(NEED_ROMIOS_CALLS),
    .order = ORDER_REPLACE,
    .hooks = HOOKS(ON_EXTERNAL32(convert_scalars)),
};
