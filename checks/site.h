/* The place in the program from which the running call was made. */
#pragma once

#include <stdint.h>

/* What the binary does not tell is empty or 0. */
struct site {
    char function[256];
    char file[512];
    int line;
    char module[512];
    uintptr_t offset; /* as `addr2line -e MODULE` takes it */
};

/* An address inside the program's call instruction, past our frames, the libraries' and their
 * language bindings'. NULL if the stack cannot be followed that far. */
const char *site_find(const char *call);

/* Reads the binary's symbols and debug information, which takes milliseconds. */
void site_describe(const char *address, const char *call, struct site *site);
