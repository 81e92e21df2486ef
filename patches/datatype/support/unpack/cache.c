#include "patches/datatype/support/unpack/cache.h"

#include "patches/datatype/support/unpack/compile.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

struct record {
    const struct opal_object *datatype;
    struct shape shape;
    UT_hash_handle hh;
};

/* A way to a record that takes no lock. A slot changes hands only after its datatype is
 * destroyed, which cannot happen to one that a reader is unpacking. */
struct slot {
    _Atomic(const struct opal_object *) datatype;
    struct shape *shape;
    atomic_uint records; /* of all datatypes that have this slot; with none, no lock is needed */

    /* The first message of one datatype, which may not be the one above. */
    _Atomic(const struct opal_object *) walked;
    _Atomic(const struct opal_convertor *) walker;
    struct bookmark bookmark;
};

enum { SLOT_BITS = 8 };

static struct slot slots[1 << SLOT_BITS];
static struct record *records;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic(opal_destructor *) library_destructor;

static struct slot *slot_of(const struct opal_object *datatype)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;

    return &slots[(uintptr_t)datatype * golden_ratio >> (64 - SLOT_BITS)];
}

static void release(struct record *record)
{
    shape_release(&record->shape);
    free(record);
}

static void drop_record(struct slot *slot, const struct opal_object *datatype)
{
    struct record *record;

    pthread_mutex_lock(&lock);
    if (slot->datatype == datatype)
        slot->datatype = NULL;
    HASH_FIND_PTR(records, &datatype, record);
    if (record) {
        HASH_DEL(records, record);
        release(record);
        slot->records--;
    }
    pthread_mutex_unlock(&lock);
}

static void forget_and_destruct(struct opal_object *datatype)
{
    struct slot *const slot = slot_of(datatype);

    if (slot->walked == datatype) {
        atomic_store_explicit(&slot->walker, NULL, memory_order_relaxed);
        atomic_store_explicit(&slot->walked, NULL, memory_order_release);
    }
    if (slot->records)
        drop_record(slot, datatype);
    library_destructor(datatype);
}

/* A datatype can outlive MPI_Type_free, and the library has some that no MPI call ever names. The
 * last release is inline code, so the one place to see it is the class's table of destructors. */
static void watch_destruction(const struct opal_layout *layout,
                              const struct opal_datatype *datatype)
{
    if (datatype->flags & OPAL_PREDEFINED) /* static, and its class may have no table */
        return;
    if (library_destructor != layout->destruct_datatype)
        library_destructor = layout->destruct_datatype;
    for (opal_destructor **entry = datatype->object.class->destructors; *entry; entry++)
        if (*entry == library_destructor)
            __atomic_store_n(entry, forget_and_destruct, __ATOMIC_RELEASE);
}

static struct record *add_record(const struct opal_layout *layout,
                                 const struct opal_convertor *convertor)
{
    struct record *const record = malloc(sizeof *record);

    if (!record || !shape_compile(&record->shape, layout, convertor->description)) {
        free(record);
        return NULL;
    }
    record->datatype = &convertor->datatype->object;
    HASH_ADD_PTR(records, datatype, record);
    if (!record->hh.tbl) {
        release(record);
        return NULL;
    }
    slot_of(record->datatype)->records++;
    return record;
}

static struct shape *shape_of(struct slot *slot, const struct opal_layout *layout,
                              const struct opal_convertor *convertor, bool compiles)
{
    const struct opal_object *const datatype = &convertor->datatype->object;
    const int saved_errno = errno;
    struct record *record;

    pthread_mutex_lock(&lock);
    HASH_FIND_PTR(records, &datatype, record);
    if (!record && compiles)
        record = add_record(layout, convertor);
    if (record && !slot->datatype) {
        slot->shape = &record->shape;
        slot->datatype = datatype;
    }
    pthread_mutex_unlock(&lock);
    errno = saved_errno;
    return record ? &record->shape : NULL;
}

static bool begins_walk(struct slot *slot, const struct opal_convertor *convertor)
{
    const struct opal_object *nobody = NULL;

    if (convertor->position > 0 || slot->walked ||
        !atomic_compare_exchange_strong(&slot->walked, &nobody, &convertor->datatype->object))
        return false;
    slot->bookmark = (struct bookmark){0};
    atomic_store_explicit(&slot->walker, convertor, memory_order_release);
    return true;
}

static __attribute__((noinline)) struct guide
look_up(struct slot *slot, const struct opal_layout *layout, const struct opal_convertor *convertor)
{
    struct shape *const shape = slot->records ? shape_of(slot, layout, convertor, false) : NULL;

    if (shape)
        return (struct guide){.shape = shape};
    watch_destruction(layout, convertor->datatype);
    if (begins_walk(slot, convertor))
        return (struct guide){.bookmark = &slot->bookmark};
    return (struct guide){.shape = shape_of(slot, layout, convertor, true)};
}

struct guide cached_guide(const struct opal_layout *layout, const struct opal_convertor *convertor)
{
    const struct opal_object *const datatype = &convertor->datatype->object;
    struct slot *const slot = slot_of(datatype);

    if (atomic_load_explicit(&slot->datatype, memory_order_acquire) == datatype)
        return (struct guide){.shape = slot->shape};
    if (slot->walked == datatype && slot->walker == convertor && convertor->position > 0 &&
        slot->bookmark.next == convertor->position)
        return (struct guide){.bookmark = &slot->bookmark};
    return look_up(slot, layout, convertor);
}
