/* Facts about a handle, kept so that a check asks the library only once.
 *
 * A handle has one slot. If that is free, the handle owns it until the library destroys the
 * object, which an attribute's callback tells us whoever freed it. Nothing is evicted, so a reader
 * needs no lock. A handle whose slot is taken is asked about at every call. */
#pragma once

#include "calls/mpi.h"

#include <stdatomic.h>

enum { SLOT_BITS = 10, SLOTS = 1 << SLOT_BITS };

/* The start of a slot: the handle whose facts follow, or 0. */
typedef _Atomic(const void *) slot_owner;

static inline size_t slot_index(const void *handle)
{
    return ((uintptr_t)handle * 0x9e3779b97f4a7c15U) >> (64 - SLOT_BITS);
}

static inline bool slot_is_of(slot_owner *owner, const void *handle)
{
    return atomic_load_explicit(owner, memory_order_acquire) == handle && handle;
}

/* True if the slot was free. The caller then fills it, and gives it to the handle below. */
bool slot_reserve(slot_owner *owner);
void slot_give_to_comm(slot_owner *owner, mpi_comm comm);
void slot_give_to_type(slot_owner *owner, mpi_type type, bool predefined);
