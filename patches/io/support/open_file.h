/* What is known of each open file, so that a read need not ask: its size is a trip to the file
 * system's servers, and ROMIO finds its position by counting tiles from the start.
 *
 * Places are in data bytes of the view. A fix that asks here has the two hooks among its own. */
#pragma once

#include "patches/io/support/file_size.h"
#include "patches/io/support/file_view.h"
#include "shim/mpi/object_table.h"

enum { PLACE_UNKNOWN = -1 };

/* The bytes that a read asks for, and how many of them the file is known to hold. */
struct read_span {
    mpi_count start, bytes, held;
};

struct open_file {
    struct record record;
    struct file_origin origin;
    _Atomic(struct file_view *) view; /* without a tile where we cannot tell places */
    _Atomic(mpi_count) held;          /* the file holds at least this much */
    _Atomic(mpi_offset) position;     /* in etypes */
    struct read_span split;           /* the split collective that is under way */
    struct read_span ordered;         /* the same for the shared pointer */
};

file_hook open_file_follow;
file_write_hook open_file_follow_write;

extern HIDDEN const struct record_type open_files;

static inline struct open_file *open_file_of(mpi_file file)
{
    return (struct open_file *)record_find(&open_files, file);
}

/* NULL if the view is empty, or if we cannot tell places in it. */
const struct file_view *open_file_view(struct open_file *open);

/* Whether a read at an explicit offset surely ends within what the file is known to hold. */
static inline bool open_file_holds(const struct open_file *open, mpi_offset offset, mpi_count bytes)
{
    const struct file_view *view = open->view;
    mpi_count start;
    return view && offset >= 0 && !__builtin_mul_overflow(offset, view->etype_size, &start) &&
           bytes <= open->held - start;
}

/* Where a read of `bytes` that is about to be made starts, or PLACE_UNKNOWN. The read is taken to
 * move the individual pointer, unless it has an offset. */
mpi_count open_file_begin_read(struct open_file *open, const struct file_read_call *call,
                               mpi_count bytes);

/* Raise `held` to what the file holds now, or to `bytes` if that is not certain. Returns why it is
 * not, where the user should know. */
const char *open_file_measure(struct open_file *open, struct read_span *span);
