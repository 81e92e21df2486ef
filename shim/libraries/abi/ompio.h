/* Open MPI's ompio, from 4.1 to 5.0: the pieces that its fbtl/posix component reads and writes.
 * tests/fixes/io/layouts.c holds this against the headers. */
#pragma once

#include "shim/libraries/library.h"

#include <sys/types.h>

/* mca_common_ompio_io_array_t */
struct ompio_piece {
    void *memory;
    off_t offset;
    size_t length;
};

/* The part of ompio_file_t from f_flags on. */
struct ompio_state {
    int32_t flags;
    void *fs_data;
    int block_size;
    int is_atomic;
    char unused[160];
    struct ompio_piece *pieces; /* in the order of their offsets */
    int piece_count;
    const void *components[4], *fs_module;
    any_fn *fcoll_module;
    const struct ompio_module *fbtl_module;
};

enum {
    OMPIO_STATE_OFFSET = 104,
    OMPIO_FLAG_LOCK_ENTIRE_FILE = 0x80,
    OMPIO_FLAG_LOCK_NEVER = 0x100,
    OMPIO_FLAG_COLLECTIVE = 0x800,
};

/* The start of ompio_file_t, which is the same from 3.1 on. */
struct ompio_file {
    int descriptor;
    void *handle; /* the MPI_File; NULL in the files that the sharedfp components open */
    char unused[40];
    const char *name;
};

struct ompio_request;

typedef ssize_t ompio_transfer(struct ompio_file *file);
typedef ssize_t ompio_start(struct ompio_file *file, struct ompio_request *request);

/* The start of mca_fbtl_base_module_t. */
enum ompio_entry { OMPIO_PREADV = 2, OMPIO_IPREADV, OMPIO_PWRITEV, OMPIO_IPWRITEV };
struct ompio_module {
    any_fn entries[OMPIO_IPWRITEV + 1];
};

/* In mca_fcoll_base_module_t. */
enum { OMPIO_READ_ALL = 2 };
typedef int ompio_read_all(struct ompio_file *file, void *buffer, intptr_t count, void *type,
                           void *status);

/* mca_common_ompio_file_get_position, which takes no lock. */
typedef int ompio_position(struct ompio_file *file, int64_t *offset);

/* Put a function into the table of fbtl/posix, and keep what was there. The component is loaded
 * when the first file is opened; before that, this does nothing. */
void ompio_replace(enum ompio_entry entry, any_fn function, any_fn *original);

/* Whether an Open MPI file handle is ompio's, and not ROMIO's. The handle holds a copy of its
 * component's description, name and all, within this many bytes. */
enum { OMPI_FILE_NAME_REACH = 512 };

bool ompio_serves(const void *handle);

/* What ompio keeps for a file handle, which ends in a pointer to it; NULL if it is ROMIO's. */
struct ompio_file *ompio_file_of(const void *handle);

/* NULL if this build's struct is not laid out as we know it. */
struct ompio_state *ompio_state_of(struct ompio_file *file);

static inline int ompio_descriptor(const struct ompio_file *file)
{
    return file->descriptor;
}
