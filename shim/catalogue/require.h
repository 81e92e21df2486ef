/* MPIMEND_REQUIRE: a job ends unless each fix that it names is known to act, or not to be needed.
 */
#pragma once

#include "shim/catalogue/row.h"

bool fix_is_required(const struct fix *fix);

/* The first required fix of an API, or NULL. */
const struct fix *require_first(enum api api);

/* Of the library that we mend. */
void require_check(const struct library *library);

/* Of one whose calls are passed through. */
void require_refuse(enum api api, const struct object *object, const char *reason);
