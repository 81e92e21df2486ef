/* mpimend selftest --write: record which fixes an unknown MPI needs. */
#pragma once

#include "cli/selftest/deep_choices.h"
#include "cli/selftest/proof.h"

/* False, after a message, if the workspace's MPI takes no record. */
bool teach_is_possible(const struct workspace *workspace);

/* `results` are in the order of all_fixes. Returns the exit status. */
int teach(struct workspace *workspace, const enum result *results, struct deep_choices *deep);
