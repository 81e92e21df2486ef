/* Hooks of the core that fixes and checks share. They run after all others, next to the library. */
#pragma once

#include "shim/hooks/route.h"

struct service {
    struct arming *arming; /* its hooks stay off until routes_arm; NULL if they are always on */
    const struct hook *hooks;
    void (*after_stop)(void); /* of MPI */
};
