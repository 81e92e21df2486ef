/* The files that a program's process would hold, found as ld.so(8) finds them. */
#pragma once

#include "cli/scan/elf_file.h"

struct module {
    char *name;      /* as it was asked for */
    char *path;      /* where it was found, inside the root; NULL if nowhere */
    char *real_path; /* the same, with its links followed */
    struct elf_file file;
    const struct module *needed_by;
    bool is_optional; /* an Open MPI component, or needed by one alone */
    struct module *next;
};

struct process {
    const char *root;
    struct module *modules; /* the program comes first */
};

/* Returns NULL, or why the program or library cannot be read. */
const char *process_load(struct process *process, const char *root, const char *path);
void process_release(struct process *process);
