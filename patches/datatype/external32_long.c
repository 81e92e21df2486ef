#include "patches/datatype/support/external32.h"

extern const struct fix external32_long;

static int convert_longs(struct external_call *call, const struct step *next)
{
    return external32_mend(call, next, &external32_long, EXTERNAL_LONG);
}

const struct fix external32_long = {
    .id = "external32-long",
    .summary = "MPI_Pack_external does not convert a long to external32's 4 bytes",
    .cause = "external32 stores a long in 4 bytes. Older Open MPI writes all 8, and MPICH 3 "
             "aborts. MPICH's dataloop engine, the default for ch3, extends the sign of an "
             "unsigned long.",
    .repair = "MPI_LONG and MPI_UNSIGNED_LONG are converted as the standard says, which drops the "
              "upper half of each value.",
    .limits = "The fix is opt-in, because data that the bare library packed can then no longer be "
              "unpacked. Files written through ompio are not mended.",
    .calls = "MPI_Pack_external MPI_Unpack_external MPI_Pack_external_size",
    .upstream = "https://github.com/open-mpi/ompi/pull/9088",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .is_partial = true,
    .opt_in = true,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(2, 0, 0), .fixed_in = VERSION(4, 0, 7)},
                      {LIBRARY_OPEN_MPI, .since = VERSION(4, 1, 0), .fixed_in = VERSION(4, 1, 2)},
                      {LIBRARY_MPICH, .since = VERSION(3, 0, 0), .fixed_in = VERSION(4, 0, 0)},
                      {LIBRARY_MPICH_CH3, .since = VERSION(4, 0, 0)}, RANGE_INTEL_MPI),
    .needs = NEEDS(NEED_ROMIOS_CALLS),
    .order = ORDER_REPLACE,
    .hooks = HOOKS(ON_EXTERNAL32(convert_longs)),
};
