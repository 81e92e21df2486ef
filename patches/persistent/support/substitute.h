/* Other persistent collectives that can stand in for a gather, a scatter or an allgather. They need
 * the large counts of MPI 4, and a call whose arguments are valid. */
#pragma once

#include "calls/mpi.h"
#include "shim/catalogue/fix.h"

/* The call's v form, with equal blocks. */
int substitute_v_form(struct collective_call *call, const struct fix *fix);

/* The root's part in MPICH's binomial gather or scatter, as an Alltoallw that exchanges the same
 * messages with the root's children, under the same tag. */
int substitute_binomial_root(struct collective_call *call, const struct fix *fix);

/* For `prepare`, where a substitute must match the messages of ranks that make the real call.
 * `algorithm` is part of the name of the variable that would choose another for that call. */
const char *substitute_refusal(const struct library *library, const char *algorithm);
