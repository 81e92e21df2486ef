/* Other persistent collectives that can stand in for a gather, a scatter or an allgather. They need
 * the large counts of MPI 4, and a call whose arguments are valid. */
#pragma once

#include "calls/mpi.h"
#include "shim/catalogue/fix.h"

/* The call's v form, with equal blocks. The call need not be persistent. */
int substitute_v_form(struct collective_call *call, const struct fix *fix);

/* The root's part in MPICH's binomial gather or scatter, as an Alltoallw that exchanges the same
 * messages with the root's children, under the same tag. */
int substitute_binomial_root(struct collective_call *call, const struct fix *fix);

/* We do not know the messages of a vendor's collective. So there every rank makes the v form. */
int substitute_on_all_ranks(struct collective_call *call, const struct step *next,
                            const struct fix *fix);

/* Whether a substitute sends the same messages as the ranks that make the real call. `algorithm` is
 * the parameter that would choose another for that call. */
bool substitute_matches(const struct library *library, const char *algorithm);
bool substitute_knows(const struct library *library);

// clang-format off
#define NEEDS_OF_SUBSTITUTE(matches) NEEDS(NEED_MPICH, \
    {.function = "PMPI_Gatherv_init_c", .otherwise = "this library has no large counts"}, \
    {.holds = substitute_knows, .otherwise = "mpimend does not know this release"}, {.holds = (matches), \
    .otherwise = "an MPIR_CVAR_..._ALGORITHM variable or a tuning file replaces MPICH's default algorithms"})
// clang-format on
