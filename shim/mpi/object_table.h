/* The one table of MPI objects. A fix or check that remembers something of a handle describes a
 * type of record. The table drops the record when the object ends, and no call is watched for that
 * until the first record is made. Finding a record takes no lock. */
#pragma once

#include "calls/mpi.h"

#include <stdatomic.h>

enum object_kind { KIND_COMM, KIND_DATATYPE, KIND_WINDOW, KIND_FILE, KIND_REQUEST };

/* The first member of each record's struct. It is the table's own. */
struct record {
    const struct record_type *type;
    _Atomic(const void *) handle; /* NULL while the memory waits for another record of its type */
    struct record *next;
    struct record *next_in_call; /* these three serve shim/mpi/requests.c */
    mpi_request request;
    int index;
};

/* Any callback may be NULL. None runs under a lock. */
struct record_type {
    enum object_kind kind;
    size_t size;

    /* For record_get: fill in a record, or return false if the handle can have none. */
    bool (*create)(struct record *record, void *handle);

    /* The object has been freed. This does not run for one that outlives the library. */
    void (*free)(struct record *record);

    /* The rest is for requests. The record of one that is not persistent goes when it completes. */
    bool persistent;

    /* MPI_Start. Returns its error, or START_AS_USUAL to let the library start the request. */
    int (*start)(struct record *record);

    /* The request that the library's wait, test and cancel calls get in this one's place. */
    mpi_request (*stand_in)(struct record *record);

    /* A call reports the request complete, or inactive. `status` is NULL if the program ignores it
     * or the call failed. With MPI_Request_get_status it is not final: another call will follow. */
    void (*complete)(struct record *record, mpi_status *status, bool is_final);
};

enum { START_AS_USUAL = -1, BUCKET_BITS = 13 };

extern HIDDEN _Atomic(struct record *) record_buckets[1 << BUCKET_BITS];

static inline _Atomic(struct record *) *record_bucket(const void *handle)
{
    return &record_buckets[(uintptr_t)handle * 0x9e3779b97f4a7c15U >> (64 - BUCKET_BITS)];
}

static inline struct record *record_find(const struct record_type *type, const void *handle)
{
    struct record *record = handle ? *record_bucket(handle) : NULL;
    while (record && (record->type != type || record->handle != handle))
        record = record->next;
    return record;
}

/* Keep a copy of `filled`. If the handle has such a record already, that one stays and is returned.
 * NULL if none can be kept. A request's handle must be its own, which one for MPI_PROC_NULL is not.
 */
struct record *record_add(const struct record_type *type, void *handle,
                          const struct record *filled);

struct record *record_create(const struct record_type *type, void *handle, struct record *spare);

/* Find the record or else create it, in `spare`. NULL if `create` refuses. */
static inline struct record *record_get(const struct record_type *type, void *handle,
                                        struct record *spare)
{
    struct record *const found = record_find(type, handle);
    return LIKELY(found) ? found : record_create(type, handle, spare);
}

/* Visit every record of a type. It is slow, and no other thread may end their objects meanwhile. */
void record_each(const struct record_type *type, void (*visit)(struct record *record));

void record_drop(struct record *record);

/* What follows is for the code that sees objects end. */

/* The next record of any type for an object, from `after` on; NULL for the first. */
struct record *record_next(enum object_kind kind, const void *handle, const struct record *after);

extern HIDDEN struct arming requests_arming;
extern HIDDEN atomic_size_t request_records;
