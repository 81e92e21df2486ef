/* The launchers that `mpimend run` knows, and where the programs stand on their command lines. */
#pragma once

#include "shim/support/base.h"

enum launcher { LAUNCHER_NONE, LAUNCHER_OPEN_MPI, LAUNCHER_HYDRA, LAUNCHER_SLURM };

/* The file that execvp would run, as a new string; or NULL. */
char *program_path(const char *name);

enum launcher launcher_of(const char *name);

/* Set starts[i] for each word that is the program of a context. Returns NULL, or the word at which
 * the line can no longer be understood. */
const char *launcher_find_programs(enum launcher launcher, int argc, char *const *argv,
                                   bool *starts);
