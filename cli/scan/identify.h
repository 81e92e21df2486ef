/* What shim/libraries/ learns by asking a loaded library, learned from its file. */
#pragma once

#include "cli/scan/elf_file.h"
#include "shim/libraries/library.h"

/* False if the file holds no library of this API. Its version is 0 where the file hides it. */
bool identify_file(const struct elf_file *file, enum api api, struct library *library);

/* NULL, or why no preload would reach the MPI of the program in this file. A script gives NULL. */
const char *why_unreachable(const char *path);
