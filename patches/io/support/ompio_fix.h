/* What the fixes inside ompio's fbtl/posix component share. */
#pragma once

#include "shim/catalogue/fix.h"
#include "shim/libraries/abi/ompio.h"

// clang-format off
#define NEED_OMPIO {.library = LIBRARY_OPEN_MPI, .since = VERSION(4, 1, 0), .before = VERSION(5, 1, 0), \
                    .otherwise = "this fix works only with Open MPI 4.1 and 5.0"}
// clang-format on

/* NULL, after a warning, if the fix cannot read the file's state. */
static inline const struct ompio_state *ompio_state_for(const struct fix *fix,
                                                        struct ompio_file *file)
{
    const struct ompio_state *state = ompio_state_of(file);
    if (!state)
        fix_give_up(fix, "this build of ompio has a layout that mpimend does not know");
    return state;
}
