/* What the log says of the fixes: their states, and the first call that each one mends. */
#pragma once

#include "shim/catalogue/row.h"

/* Once the library runs, and the program's calls are seen to reach us. */
void announce_fixes(const struct library *library);

void announce_first_mend(const struct fix *fix);
