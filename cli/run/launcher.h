/* The launchers that `mpimend run` knows, and where the programs stand on their command lines. */
#pragma once

#include "shim/support/base.h"

enum launcher {
    LAUNCHER_NONE,
    LAUNCHER_OPEN_MPI,
    LAUNCHER_HYDRA,
    LAUNCHER_SLURM,
    LAUNCHER_INTEL,
    LAUNCHER_FORWARDING, /* it gives the ranks its whole environment, and its line stays as it is */
};

/* The file that execvp would run, as a new string; or NULL. */
char *program_path(const char *name);

/* `argv` ends with NULL. */
enum launcher launcher_of(char *const *argv);

/* For a forwarding one: NULL, or what may keep the preload or the settings from a rank. */
const char *launcher_find_filter(char *const *argv);

/* Set starts[i] for each word that is the program of a context. Returns NULL, or the word at which
 * the line can no longer be understood. */
const char *launcher_find_programs(enum launcher launcher, int argc, char *const *argv,
                                   bool *starts);
