/* Before the ranks compare a collective, they meet in a barrier that does not block. A rank that
 * waits there can find out that another has skipped the collective. */
#pragma once

#include "checks/arguments/rules.h"

/* Collective. */
void gate_pass(const struct subject *subject, const struct symbol *symbol);
