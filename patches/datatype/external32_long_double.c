#include "patches/datatype/support/external32.h"

extern const struct fix external32_long_double;

static int convert_long_doubles(struct external_call *call, const struct step *next)
{
    return external32_mend(call, next, &external32_long_double, EXTERNAL_LONG_DOUBLE);
}

const struct fix external32_long_double = {
    .id = "external32-long-double",
    .summary = "MPI_Pack_external does not convert a long double to IEEE binary128",
    .cause = "external32 stores a long double as IEEE binary128. The libraries convert the 80 "
             "bits of x87 wrongly, only reverse their bytes, or write zeros.",
    .repair = "Real and complex long doubles are converted as the standard says.",
    .limits = "The fix is opt-in, because data that the bare library packed can then no longer be "
              "unpacked. Files written through ompio are not mended.",
    .calls = "MPI_Pack_external MPI_Unpack_external",
    .upstream = "https://github.com/open-mpi/ompi/issues/8918",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .is_partial = true,
    .opt_in = true,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(2, 0, 0), .fixed_in = VERSION(5, 0, 0)},
                      {LIBRARY_OPEN_MPI, .since = VERSION(5, 0, 11)},
                      {LIBRARY_MPICH, .since = VERSION(3, 0, 0), .fixed_in = VERSION(4, 0, 0)},
                      {LIBRARY_MPICH_CH3, .since = VERSION(4, 0, 0)},
                      {LIBRARY_MPICH_CH4, .since = VERSION(5, 0, 0), .fixed_in = VERSION(5, 0, 2)},
                      RANGE_INTEL_MPI),
    .needs = NEEDS(NEED_ROMIOS_CALLS),
    .order = ORDER_REPLACE,
    .hooks = HOOKS(ON_EXTERNAL32(convert_long_doubles)),
};
