/* A call on its way from a wrapper, through hooks, to the library. */
#pragma once

#include "shim/loader/symbol.h"

#include <string.h>

/* The start of every struct FAMILY_call, which offers it as `head` and its members by name. */
struct call {
    const struct symbol *symbol;
    const void *caller; /* the return address */
};

/* A value of any TYPE travels in a call as its bits, filled up with zeros. */
static inline uint64_t bits_of(const void *value, size_t size)
{
    uint64_t bits = 0;
    memcpy(&bits, value, size);
    return bits;
}

/* A call runs down an array of steps: the hooks, a generated step that unpacks the arguments,
 * and the library's function. */
struct step {
    any_fn run;
};

/* Hand a call to the steps that remain. A hook may do so once, several times or not at all. */
#define pass_on(call, next) \
    ((int (*)(__typeof__(call), const struct step *))(next)->run)(call, (next) + 1)

/* The order of the hooks on one call. Those of one order must not depend on each other. */
enum order {
    ORDER_OBSERVE = -1, /* sees the program's own arguments, and changes none */
    ORDER_ADJUST,       /* changes arguments or results; this is the default */
    ORDER_REPLACE,      /* may make other calls in this one's place */
    ORDER_LAST,         /* sees just what the library gets */
};

/* Beside a hook's enum form. */
enum {
    INNER_CALLS = 8, /* also the calls that the library makes to itself */
    STANDS_IN = 16,  /* see INSTEAD_OF */
};

enum { FILTER_FLAG_BITS = 12, EVERY_CALL = (1 << FILTER_FLAG_BITS) - 1 };

struct hook {
    uint16_t id; /* a CALL_, a FAMILY_ or, with STANDS_IN, a SYMBOL_ */
    uint8_t forms;
    uint32_t filter; /* WITH_ flags of shim/hooks/filter.h, or EVERY_CALL */
    any_fn run;
};

// clang-format off
#define HOOKS(...) ((const struct hook[]){__VA_ARGS__, {0}})
#define HOOK_TYPED(type, function) ((any_fn)(1 ? (function) : (type *)0))

/* ON(Reduce, hook): every form of one function, from either of its names. */
#define ON(name, hook) ON_FORMS(name, ANY_FORM, hook)
#define ON_FORMS(name, forms, hook) ON_CALLS(name, forms, EVERY_CALL, hook)
#define ON_FAMILY(name, hook) ON_FAMILY_FORMS(name, ANY_FORM, hook)
#define ON_FAMILY_FORMS(name, forms, hook) ON_FAMILY_CALLS(name, forms, EVERY_CALL, hook)

/* A hook that several families share. It gets each call as a struct call. */
typedef int head_hook(struct call *call, const struct step *next);
#define ON_HEAD(family, forms, hook) {FAMILY_##family, forms, EVERY_CALL, HOOK_TYPED(head_hook, hook)}

/* A hook that acts only on calls that the filter lets through. It may get others all the same. */
#define ON_CALLS(name, forms, filter, hook) {CALL_##name, forms, filter, HOOK_TYPED(hook_##name, hook)}
#define ON_FAMILY_CALLS(name, forms, filter, hook) {FAMILY_##name, forms, filter, HOOK_TYPED(name##_hook, hook)}

/* A function with the symbol's own signature takes the place of the library's. No call is
 * described for it, so it costs no more than the jump. Of two, that of the later order is used. */
#define INSTEAD_OF(name, function) {SYMBOL_##name, STANDS_IN, EVERY_CALL, HOOK_TYPED(fn_##name, function)}
// clang-format on
