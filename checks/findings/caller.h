/* The call site of every call, in nanoseconds. checks/findings/call_site.h unwinds the stack, which
 * is for the rare call that is at fault. */
#pragma once

#include "shim/hooks/call.h"

#include <stdatomic.h>

struct caller {
    const char *site; /* as call_site_find gives it */
    bool is_script;
};

/* An entry is a return address, shifted, and a mark. */
enum { CALLER_BITS = 13, MARK_BITS = 12 };
extern HIDDEN _Atomic(uint64_t) known_frames[1 << CALLER_BITS];

static inline size_t frame_slot(uintptr_t address)
{
    return address * 0x9e3779b97f4a7c15U >> (64 - CALLER_BITS);
}

struct caller caller_behind_frames(const struct call *call);

/* True for most calls that come straight from the program. */
static inline bool caller_is_program(const struct call *call)
{
    const uintptr_t address = (uintptr_t)call->caller;
    return atomic_load_explicit(&known_frames[frame_slot(address)], memory_order_relaxed) ==
           address << MARK_BITS;
}

/* `call` must be the wrapper's own struct, which lies on the stack, and no copy. */
static inline struct caller caller_of(const struct call *call)
{
    if (LIKELY(caller_is_program(call)))
        return (struct caller){(const char *)call->caller - 1, false};
    return caller_behind_frames(call);
}
