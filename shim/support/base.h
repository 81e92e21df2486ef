/* What every file needs. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

_Static_assert(sizeof(void *) == 8 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "the ABI tables describe 64-bit little-endian machines");

#define EXPORT __attribute__((visibility("default")))
#define HIDDEN __attribute__((visibility("hidden")))
#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* A preloaded library's thread variables lie in the static block, and need no call to reach. */
#define PER_THREAD _Thread_local __attribute__((tls_model("initial-exec")))

/* A function of any type. It is cast back to its own type before a call. */
typedef void (*any_fn)(void);
