/* What shim/libraries/ learns by asking a loaded library, learned from its file. */
#pragma once

#include "cli/scan/process.h"
#include "shim/libraries/library.h"

/* A library whose reader looks into these files, for as long as they are open. */
struct library_files {
    struct library library;
    const struct process *process;
    const struct module *module;
};

/* Fill in the library. False if the module holds none of this API. Its version is 0 where the files
 * hide it. */
bool identify_module(struct library_files *files, enum api api);

/* NULL, or why no preload would reach the MPI of the program in this file. A script gives NULL. */
const char *why_unreachable(const char *path);
