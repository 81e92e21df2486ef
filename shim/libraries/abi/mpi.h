/* MPI's types and constants, in one form for the Open MPI, MPICH and MPI-5 ABIs.
 * A fix includes "functions/mpi.h", which adds the functions. */
#pragma once

#include "shim/support/base.h"

#include <string.h>

#pragma GCC visibility push(hidden)

typedef int64_t mpi_count, mpi_aint, mpi_offset;

/* MPICH's MPIX_Iov. */
typedef struct {
    void *offset;
    mpi_aint bytes;
} mpi_block;

enum mpi_abi { ABI_OPEN_MPI, ABI_MPICH, ABI_STANDARD };

struct mpi_layout {
    enum mpi_abi abi;
    unsigned handle_shift;  /* 32 where handles are ints */
    unsigned status_size;   /* in bytes */
    unsigned status_source; /* the place of MPI_SOURCE, in ints; MPI_TAG and MPI_ERROR follow */
};

extern struct mpi_layout mpi_layout;

/* MPICH's handles are ints, and arrive with garbage in the upper half of their register. */
static inline intptr_t mpi_clean_handle(intptr_t bits)
{
    return (intptr_t)((uintptr_t)bits << mpi_layout.handle_shift) >> mpi_layout.handle_shift;
}

/* The values that only predefined handles have. */
extern struct handle_range {
    uintptr_t start, size;
} mpi_built_in[2];

/* True only for a predefined handle, and for nearly all of them: MPICH's padded pairs are not. */
static inline bool mpi_is_built_in(const void *handle)
{
    const uintptr_t bits = (uintptr_t)mpi_clean_handle((intptr_t)handle);
    return LIKELY(bits - mpi_built_in[0].start < mpi_built_in[0].size) ||
           bits - mpi_built_in[1].start < mpi_built_in[1].size;
}

static inline size_t mpi_handle_size(void)
{
    return mpi_layout.handle_shift ? sizeof(int) : sizeof(void *);
}

static inline intptr_t mpi_load_handle(const char *cells, size_t index)
{
    int narrow;
    intptr_t wide;
    if (!mpi_layout.handle_shift)
        return memcpy(&wide, cells + index * sizeof wide, sizeof wide), wide;
    return memcpy(&narrow, cells + index * sizeof narrow, sizeof narrow), narrow;
}

/* For each kind of handle:
 *   mpi_type                         a handle by value, which == compares
 *   struct mpi_type_cell             handles in memory, as wide as the ABI has them
 *   mpi_type_load(cells, index)
 *   mpi_type_store(cells, index, handle)
 * An array of mpi_type is room enough for as many cells. */
// clang-format off
#define MPI_HANDLE_KIND(kind)                                                                      \
    typedef struct kind *kind; /* NOLINT(bugprone-macro-parentheses) */                            \
    struct kind##_cell;                                                                            \
    static inline kind kind##_load(const struct kind##_cell *cells, size_t index)                  \
    { return (kind)mpi_load_handle((const char *)cells, index); }                                  \
    static inline void kind##_store(struct kind##_cell *cells, size_t index, kind handle)          \
    { memcpy((char *)cells + index * mpi_handle_size(), &handle, mpi_handle_size()); }
// clang-format on

MPI_HANDLE_KIND(mpi_comm)
MPI_HANDLE_KIND(mpi_errhandler)
MPI_HANDLE_KIND(mpi_group)
MPI_HANDLE_KIND(mpi_info)
MPI_HANDLE_KIND(mpi_message)
MPI_HANDLE_KIND(mpi_op)
MPI_HANDLE_KIND(mpi_request)
MPI_HANDLE_KIND(mpi_session)
MPI_HANDLE_KIND(mpi_type)
MPI_HANDLE_KIND(mpi_win)

/* A pointer in every ABI. */
typedef struct mpi_file *mpi_file;

/* Room for any ABI's status. The program's own are smaller: reach them by the functions below. */
typedef struct {
    int64_t room[4];
} mpi_status;

static inline mpi_status *mpi_status_at(mpi_status *statuses, size_t index)
{
    return (mpi_status *)((char *)statuses + index * mpi_layout.status_size);
}

static inline int *mpi_status_source(mpi_status *status)
{
    return (int *)status + mpi_layout.status_source;
}

static inline int *mpi_status_tag(mpi_status *status)
{
    return mpi_status_source(status) + 1;
}

static inline int *mpi_status_error(mpi_status *status)
{
    return mpi_status_source(status) + 2;
}

static inline bool fits_int(mpi_count count)
{
    return count == (int)count;
}

/* Counts or displacements: ints, or 64 bits wide in a _c form. */
union mpi_counts {
    const int *narrow;
    const mpi_count *wide;
};

static inline mpi_count mpi_counts_at(union mpi_counts counts, bool large, size_t index)
{
    return large ? counts.wide[index] : counts.narrow[index];
}

enum { MPI_SUCCESS = 0 };
#define MPI_BOTTOM NULL

/* Set once, when the library is found. A datatype that it lacks is MPI_DATATYPE_NULL. */
#define NUMBER(name, ...) extern int name;
#define HANDLE(type, name, ...) extern type name;
#define ADDRESS(type, name, ...) extern type name;
#include "shim/libraries/abi/mpi_constants.def"
#undef NUMBER
#undef HANDLE
#undef ADDRESS

extern int *MPI_UNWEIGHTED, *MPI_WEIGHTS_EMPTY;

struct library;
struct object;

/* False for an ABI that we don't know. */
bool mpi_layout_of(const struct object *object, struct mpi_layout *layout);

/* Tell the ABI and set all of the above. The result is the same. */
bool mpi_abi_load(const struct library *library);

/* Fill in kind, version and title from what MPI_Get_library_version says. */
void mpi_describe(struct library *library, const char *banner);

/* Whether MPI_COMM_WORLD and MPI_COMM_SELF exist: a program that has only sessions lacks them. */
bool world_exists(void);

#pragma GCC visibility pop
