/* The place in the program from which the running call was made. */
#pragma once

#include "checks/findings/source_line.h"

enum frame_kind {
    FRAME_PROGRAM,
    FRAME_SCRIPT,  /* mpi4py, which calls for a script */
    FRAME_LIBRARY, /* ours, a library's, a language binding's or a profiler's */
    FRAME_KINDS,
};

enum frame_kind frame_kind(const char *address, const char *call);

/* An address inside the program's call instruction, past our frames, the libraries' and their
 * language bindings'. NULL if the stack cannot be followed that far. */
const char *call_site_find(const char *call);

/* Reads the binary's symbols and debug information, which takes milliseconds. */
void call_site_describe(const char *address, const char *call, struct call_site *site);
