/* A reproducer, as the comment at its head describes it. */
#pragma once

#include "cli/selftest/command.h"
#include "shim/catalogue/fix.h"

/* The library that it calls; of several, the last here. */
enum family { FAMILY_UCX, FAMILY_FABRIC, FAMILY_MPI, FAMILY_SHMEM, FAMILY_COUNT };

extern const struct family_facts {
    const char *header;
    const char *link; /* what an MPI's compiler wrapper does not add, or NULL */
} families[FAMILY_COUNT];

struct reproducer {
    char *source;
    char *top; /* the folder with the headers that all reproducers share */
    const struct fix *fix;
    enum family family;
    unsigned ranks;
    unsigned tries;        /* of a race */
    unsigned hang_seconds; /* or 0 */
    struct words environment;
    struct words links;
};

/* False, after a message, if the head is unusable. It must be released either way. */
bool reproducer_read(struct reproducer *reproducer, const char *top, const char *path);
void reproducer_release(struct reproducer *reproducer);

/* A number from 1 to a million, or else 0. */
unsigned positive_number(const char *text);
