/* This rank's account of its cases. */
#pragma once

#include "deep/support/protocol.h"

#include <stdbool.h>

#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))

void journal_open(int rank, bool with_stories);
void journal_turn_to(int place);
PRINTF_LIKE(2, 3) void journal_write(enum entry entry, const char *format, ...);

/* From here on, failures belong to this call. With NULL, to the case's own again. */
void journal_blame(const char *call);

/* Ends this rank, and so the job. Safe in a signal handler. */
_Noreturn void journal_give_up(enum entry entry, const char *text);

/* A line of the description that a replay prints. */
#define tell(...) journal_write(ENTRY_STORY, __VA_ARGS__)

/* Records a wrong result unless the two are equal. */
bool expect(const char *what, long long got, long long wanted);
