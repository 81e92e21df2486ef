/* yaksa counts a struct whose members touch as several blocks, and lists it as one. A plain list of
 * blocks is counted right. */
#pragma once

#include "shim/catalogue/fix.h"

/* If a type holds a struct, and elements of one basic type, replace it by such a list, as a call
 * that `fix` has mended. The list lasts as long as the type. */
void flatten_struct(mpi_type *type, const struct fix *fix);
