/* mpimend selftest --deep: random correct programs, bare and mended. deep/ has their generator. */
#pragma once

#include "cli/selftest/deep_choices.h"
#include "cli/selftest/workspace.h"

/* Returns the exit status. */
int deep_selftest(const struct deep_choices *choices, struct workspace *workspace);
