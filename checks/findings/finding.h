/* The diagnostic mode's findings. A rule is a row, and a hook that sees it broken says so:
 *
 *     const struct rule pe_out_of_range = {"pe-out-of-range", "an atomic names no PE of the job"};
 *
 *     FINDING(&pe_out_of_range, .call = call->symbol->name, .argument = "pe",
 *             .value = PHRASE("%d", call->pe), .expected = PHRASE("0 to %d", pes - 1));
 *
 * The call site, silencing, repeat counts and MPIMEND_ON_MISUSE are all seen to here. */
#pragma once

#include "shim/support/base.h"

/* The build lists every `const struct rule NAME = ` in checks/. */
struct rule {
    const char *id; /* stable: MPIMEND_IGNORE and people's scripts hold it */
    const char *summary;
};

/* It reads "CALL: ARGUMENT is VALUE; expected EXPECTED". */
struct finding {
    const struct rule *rule;
    const char *call;
    const char *argument;
    const char *value;
    const char *expected;
    const char *comm; /* NULL in a call that has no communicator */
    int comm_rank;    /* negative if the process has none in it */
    const char *site; /* of an earlier call that is at fault; NULL for the running one */
};

/* The call sites that a process tells apart. Beyond them, each rule has one more finding, which
 * stands for all further sites. */
enum { MOST_SITES = 1024 };

/* Logs the first finding of a rule at a call site at once, and counts the others. It is for any
 * thread, keeps errno, and does not return if the user asked for an abort. */
void finding_report(const struct finding *finding);
#define FINDING(...) finding_report(&(const struct finding){.rule = __VA_ARGS__})

/* Formatted text that lasts to the end of the statement. */
struct phrase {
    char text[200];
};
PRINTF_LIKE(1, 2) struct phrase phrase(const char *format, ...);
#define PHRASE(...) (phrase(__VA_ARGS__).text)
