/* Ranges that fi_av_set cannot be given as they are. */
#pragma once

#include "wrappers/fabric/tables.h"

// clang-format off
#define NEED_RANGES {.since = VERSION(1, 13, 2), .otherwise = "its fi_av_set ignores start_addr and end_addr"}
// clang-format on

/* Passes the call on for a set with the same room and no members. */
int av_set_open_empty(const struct av_set_open_call *call, const struct step *next);

/* Whether fi_av_set owes this call -FI_EINVAL. May open and close a set, to learn its room. */
bool av_set_is_impossible(const struct av_set_open_call *call, const struct step *next);
