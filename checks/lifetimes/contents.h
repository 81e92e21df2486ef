/* A checksum of a buffer's data. The kernel reads it for us, and refuses memory that the CPU cannot
 * read, such as a GPU's. */
#pragma once

#include "shim/mpi/typemap.h"

struct contents {
    const char *address;
    mpi_count count;
    struct typemap *map; /* NULL for no buffer */
};

/* False if some of the data cannot be read. */
bool contents_checksum(const struct contents *contents, uint64_t *checksum);
