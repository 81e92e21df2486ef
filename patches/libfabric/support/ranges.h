/* Ranges that fi_av_set cannot be given as they are. */
#pragma once

#include "wrappers/fabric/tables.h"

/* The `prepare` of a fix that reads a range. */
const char *av_set_needs_ranges(const struct library *library);

/* Passes the call on for a set with the same room and no members. */
int av_set_open_empty(const struct av_set_open_call *call, const struct step *next);

/* Whether fi_av_set owes this call -FI_EINVAL. May open and close a set, to learn its room. */
bool av_set_is_impossible(const struct av_set_open_call *call, const struct step *next);
