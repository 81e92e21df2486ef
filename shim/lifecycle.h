/* What happens around a library's start and stop, and at the exit of the process. */
#pragma once

#include "shim/call.h"

/* This process has called one of our libraries. */
void lifecycle_begin(void);

/* Around each call that may start a library, or read its parameters. */
void lifecycle_before_start(enum api api);
void lifecycle_after_start(enum api api, bool started);

/* The library runs, though we saw no start. */
void lifecycle_started(enum api api);

/* Around the call that stops it. */
void lifecycle_before_stop(enum api api);
void lifecycle_after_stop(enum api api);
