/* An in-place reduce on MPICH 4.0 and 4.1 whose root gives one buffer as both of the call's.
 *
 * That is safe only if the library takes its two stages and the root does not lead its node: then
 * the root's data is read before its result is written. The other algorithms crash on it. */
#pragma once

#include "calls/mpi.h"

/* For after_start, where the library is upstream's. */
void one_buffer_prepare(void);

/* For the root, not rank 0, of a call for which may_take_two_stages holds. */
bool one_buffer_suits(const struct reduce_call *call);

int one_buffer_reduce(struct reduce_call *call, const struct step *next);
