#include "shim/mpi/object_table.h"

#include "shim/catalogue/service.h"
#include "shim/mpi/attribute.h"
#include "shim/mpi/type_contents.h"

#include <pthread.h>
#include <stdlib.h>

_Atomic(struct record *) record_buckets[1 << BUCKET_BITS];
struct arming requests_arming;
atomic_size_t request_records;

static pthread_mutex_t adding = PTHREAD_MUTEX_INITIALIZER;
static struct arming arming;
static atomic_bool is_in_use;

/* A program's delete callback may still use its communicator, which then takes no attribute. */
static PER_THREAD mpi_comm being_freed;

struct record *record_next(enum object_kind kind, const void *handle, const struct record *after)
{
    struct record *record = after ? after->next : handle ? *record_bucket(handle) : NULL;
    while (record && (record->type->kind != kind || record->handle != handle))
        record = record->next;
    return record;
}

void record_drop(struct record *record)
{
    if (record->type->free)
        record->type->free(record);
    if (record->type->kind == KIND_REQUEST)
        request_records--;
    record->handle = NULL;
}

void record_each(const struct record_type *type, void (*visit)(struct record *record))
{
    for (size_t i = 0; is_in_use && i < COUNT_OF(record_buckets); i++)
        for (struct record *record = record_buckets[i]; record; record = record->next)
            if (record->type == type && record->handle)
                visit(record);
}

static void drop_all(enum object_kind kind, const void *handle)
{
    for (struct record *record = NULL; (record = record_next(kind, handle, record));)
        record_drop(record);
}

/* An attribute tells when the library destroys an object, whoever freed it and however late. */
static _Atomic(int64_t) keys[KIND_WINDOW + 1]; /* each has a bit set above its int */

static int on_delete(void *dirty_handle, int key, const void *handle, const void *kind)
{
    (void)dirty_handle, (void)key;
    drop_all((enum object_kind)(uintptr_t)kind, handle);
    return MPI_SUCCESS;
}

static bool attach(enum object_kind kind, void *handle)
{
    if (!keys[kind]) {
        int key;
        int64_t none = 0;
        __typeof__(&mpi_Comm_create_keyval) const create[] = {
            mpi_Comm_create_keyval, mpi_Type_create_keyval, mpi_Win_create_keyval};
        if (create[kind]((any_fn)attribute_stays, (any_fn)on_delete, &key,
                         (void *)(uintptr_t)kind) != MPI_SUCCESS)
            return false;
        atomic_compare_exchange_strong(&keys[kind], &none, INT64_C(1) << 32 | (uint32_t)key);
    }
    const int key = (int)keys[kind];
    return (kind == KIND_COMM       ? mpi_Comm_set_attr(handle, key, handle)
            : kind == KIND_DATATYPE ? mpi_Type_set_attr(handle, key, handle)
                                    : mpi_Win_set_attr(handle, key, handle)) == MPI_SUCCESS;
}

static bool watch_for_end(enum object_kind kind, void *handle)
{
    is_in_use = true;
    if (kind == KIND_REQUEST)
        routes_arm(&requests_arming);
    else if (kind == KIND_COMM || kind == KIND_FILE)
        routes_arm(&arming);
    const bool lasts = kind == KIND_COMM ? handle == MPI_COMM_WORLD || handle == MPI_COMM_SELF
                                         : kind == KIND_DATATYPE && type_is_predefined(handle);
    return kind > KIND_WINDOW || lasts || attach(kind, handle);
}

/* A record's memory stays in its bucket for good, so a reader never follows a freed pointer. */
static struct record *vacancy(const struct record_type *type, const void *handle)
{
    _Atomic(struct record *) *const bucket = record_bucket(handle);
    struct record *record = *bucket;
    while (record && (record->type != type || record->handle))
        record = record->next;
    if (!record && (record = calloc(1, type->size))) {
        record->type = type;
        record->next = *bucket;
        *bucket = record;
    }
    return record;
}

struct record *record_add(const struct record_type *type, void *handle, const struct record *filled)
{
    if (!handle || (type->kind == KIND_COMM && handle == being_freed))
        return NULL;
    pthread_mutex_lock(&adding);
    const bool is_first = !record_next(type->kind, handle, NULL);
    struct record *record = record_find(type, handle);
    if (!record && (record = vacancy(type, handle))) {
        memcpy(record + 1, filled + 1, type->size - sizeof *record);
        request_records += type->kind == KIND_REQUEST;
        record->handle = handle;
    }
    pthread_mutex_unlock(&adding);
    if (!record || !is_first || watch_for_end(type->kind, handle))
        return record;
    record->handle = NULL;
    return NULL;
}

struct record *record_create(const struct record_type *type, void *handle, struct record *spare)
{
    if (!type->create(spare, handle))
        return NULL;
    struct record *const kept = record_add(type, handle, spare);
    return kept ? kept : spare;
}

static int free_comm(struct comm_end_call *call, const struct step *next)
{
    mpi_comm outer = being_freed;
    being_freed = call->comm ? mpi_comm_load(call->comm, 0) : NULL;
    const int error = pass_on(call, next);
    being_freed = outer;
    return error;
}

static int close_file(struct file_call *call, const struct step *next)
{
    if (call->handle)
        drop_all(KIND_FILE, *call->handle);
    return pass_on(call, next);
}

/* The library has destroyed its objects and keys, and a later session may use their handles. */
static void clear(void)
{
    for (size_t i = 0; is_in_use && i < COUNT_OF(record_buckets); i++)
        for (struct record *record = record_buckets[i]; record; record = record->next)
            record->handle = NULL;
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        keys[i] = 0;
    request_records = 0;
}

const struct service object_table_service = {
    .arming = &arming,
    .hooks = HOOKS(ON_FAMILY(comm_end, free_comm), ON(File_close, close_file)),
    .after_stop = clear,
};
