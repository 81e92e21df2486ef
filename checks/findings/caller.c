/* A Fortran program's call reaches us through one or two frames of the binding. Those have a fixed
 * size, so one unwinding tells where each keeps its return address, and later calls just look. */
#include "checks/findings/caller.h"

#include "checks/findings/call_site.h"

#include <dlfcn.h>
#include <errno.h>
#include <unwind.h>

/* Any other mark is the distance in words from this return address on the stack to the next. */
enum { MARK_PROGRAM, LONGEST_FRAME = 256, MARK_SCRIPT, MARK_UNKNOWN };
enum { MOST_PROBES = 8, MOST_FRAMES = 32, MARK_MASK = (1 << MARK_BITS) - 1 };

_Atomic(uint64_t) known_frames[1 << CALLER_BITS];

/* For a binding's return address: its distance on the stack from the struct call. */
static _Atomic(uint64_t) first_steps[1 << CALLER_BITS];

/* The address's entry, or else a free one, or else one to overwrite. */
static _Atomic(uint64_t) *entry_for(_Atomic(uint64_t) *table, uintptr_t address)
{
    size_t slot = frame_slot(address);
    for (int probe = 0; probe < MOST_PROBES; probe++, slot = (slot + 1) % (1 << CALLER_BITS)) {
        const uint64_t entry = table[slot];
        if (entry >> MARK_BITS == address || !entry)
            break;
    }
    return &table[slot];
}

static unsigned mark_of(_Atomic(uint64_t) *table, uintptr_t address)
{
    const uint64_t entry = *entry_for(table, address);
    return entry && entry >> MARK_BITS == address ? entry & MARK_MASK : MARK_UNKNOWN;
}

static void set_mark(_Atomic(uint64_t) *table, uintptr_t address, uint64_t mark)
{
    *entry_for(table, address) = address << MARK_BITS | mark;
}

static bool is_distance(ptrdiff_t mark)
{
    return mark > 0 && mark <= LONGEST_FRAME;
}

static struct caller caller_at(uintptr_t address, unsigned mark)
{
    return (struct caller){(const char *)address - 1, mark == MARK_SCRIPT};
}

/* The site is NULL unless every word on the way is a return address that we know. */
__attribute__((no_sanitize_address)) static struct caller follow(const struct call *call)
{
    uintptr_t address = (uintptr_t)call->caller;
    unsigned mark = mark_of(known_frames, address);
    if (is_distance(mark)) {
        const unsigned first = mark_of(first_steps, address);
        const uintptr_t *word = (const uintptr_t *)call + (is_distance(first) ? first : 0);
        for (bool fits = is_distance(first) && *word == address; fits && is_distance(mark);) {
            word += mark;
            address = *word;
            mark = mark_of(known_frames, address);
        }
    }
    return mark == MARK_PROGRAM || mark == MARK_SCRIPT ? caller_at(address, mark)
                                                       : (struct caller){0};
}

static struct {
    _Atomic(__typeof__(_Unwind_Backtrace) *) walk;
    _Atomic(__typeof__(_Unwind_GetIP) *) return_address;
    _Atomic(__typeof__(_Unwind_GetCFA) *) frame_top;
} unwinder;

/* GCC's unwinder, which glibc opens for backtrace(3) too, also tells where each frame ends. */
static bool open_unwinder(void)
{
    static atomic_bool has_tried;
    void *library = has_tried ? NULL : dlopen("libgcc_s.so.1", RTLD_NOW | RTLD_LOCAL);
    if (library) {
        unwinder.return_address = (__typeof__(_Unwind_GetIP) *)dlsym(library, "_Unwind_GetIP");
        unwinder.frame_top = (__typeof__(_Unwind_GetCFA) *)dlsym(library, "_Unwind_GetCFA");
        unwinder.walk = (__typeof__(_Unwind_Backtrace) *)dlsym(library, "_Unwind_Backtrace");
    }
    has_tried = true;
    return unwinder.walk && unwinder.return_address && unwinder.frame_top;
}

struct walk {
    const struct call *call;
    const uintptr_t *word; /* the last return address on the stack; NULL until the call's own */
    int frames;
    struct caller found;
};

static unsigned learn_kind(uintptr_t address, const struct call *call)
{
    const enum frame_kind kind = frame_kind((const char *)address - 1, call->symbol->name);
    const unsigned mark = kind == FRAME_PROGRAM  ? MARK_PROGRAM
                          : kind == FRAME_SCRIPT ? MARK_SCRIPT
                                                 : MARK_UNKNOWN;
    if (mark != MARK_UNKNOWN)
        set_mark(known_frames, address, mark);
    return mark;
}

__attribute__((no_sanitize_address)) static _Unwind_Reason_Code
learn_frame(struct _Unwind_Context *context, void *state)
{
    struct walk *const walk = state;
    const uintptr_t address = unwinder.return_address(context);
    if (++walk->frames > MOST_FRAMES)
        return _URC_END_OF_STACK;
    if (!walk->word && address != (uintptr_t)walk->call->caller)
        return _URC_NO_REASON;

    /* The return address is the frame's last word on x86-64, and lies lower on other machines. */
    const uintptr_t *const below = walk->word ? walk->word : (const uintptr_t *)walk->call;
    const uintptr_t *word = (const uintptr_t *)unwinder.frame_top(context) - 1;
    while (is_distance(word - below) && *word != address)
        word--;
    if (is_distance(word - below))
        set_mark(walk->word ? known_frames : first_steps, walk->word ? *below : address,
                 (uint64_t)(word - below));
    walk->word = word;

    const unsigned mark = learn_kind(address, walk->call);
    if (mark == MARK_UNKNOWN)
        return _URC_NO_REASON;
    walk->found = caller_at(address, mark);
    return _URC_END_OF_STACK;
}

static struct caller learn(const struct call *call)
{
    const int host_errno = errno;
    const uintptr_t address = (uintptr_t)call->caller;
    const unsigned mark = learn_kind(address, call);
    struct walk walk = {call, .found = caller_at(address, mark)};
    if (mark == MARK_UNKNOWN && open_unwinder())
        unwinder.walk(learn_frame, &walk);
    errno = host_errno;
    return walk.found;
}

struct caller caller_behind_frames(const struct call *call)
{
    const struct caller caller = follow(call);
    return LIKELY(caller.site) ? caller : learn(call);
}
