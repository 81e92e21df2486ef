/* Which hooks a call gets: those of the checks that are on, the active fixes and the services. */
#pragma once

#include "shim/hooks/route.h"

struct fix;

route_finder dispatch_route;

/* Complete a chain. If a fix is the issuer of the call, that fix and the checks are left out. */
void dispatch_chain(struct chain *chain, const struct fix *issuer);

/* Run a described call as another function or form of its family, through the other fixes and then
 * the library. Its arrays of counts must have the width that `large` says. */
#define reissue(call, fix, function, form, large) \
    call_reissue(&(call)->head, fix, function, form, large)

int call_reissue(struct call *call, const struct fix *issuer, unsigned function, enum form form,
                 bool large);
