/* Make a failing case small. */
#pragma once

#include "cli/selftest/deep_trial.h"

/* A case of the same call with the same verdict, and as few ranks and features as could be found.
 * It has been run in a job of its own, as its replay will be. Else it is the original. */
struct trial trial_shrink(struct manners *manners, const struct trial *original);
