#pragma once

#include <stdint.h>

/* What the binary does not tell is empty or 0. */
struct call_site {
    char function[256];
    char file[512];
    int line;
    char module[512];
    uintptr_t offset; /* as `addr2line -e MODULE` takes it */
};

/* Adds the function, file and line that the binary at `path` has for the site's offset. Adds
 * nothing on a node without libdw. */
void call_site_find_source(const char *path, const char *call, struct call_site *site);
