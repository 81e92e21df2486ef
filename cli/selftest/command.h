/* Run a command for a limited time, and leave nothing of it behind. */
#pragma once

#include "shim/support/base.h"

/* An argument vector that owns its words, and ends with NULL. */
struct words {
    char **at;
    size_t count;
};

void words_add(struct words *words, const char *word);
void words_add_owned(struct words *words, char *word); /* and frees it */
void words_add_all(struct words *words, const struct words *more);
void words_release(struct words *words);

/* Adds the words of a text, split and unquoted as by a shell. False if no shell would take it. */
bool words_add_split(struct words *words, const char *text);

/* The words as a shell takes them, quoted where they need it. A new string. */
char *words_quoted(const struct words *words);

struct ending {
    int status; /* as a shell gives it */
    bool timed_out;
    unsigned seconds;
    char *output; /* stdout and stderr together; the caller frees it */
};

struct ending command_finish(const struct words *command, unsigned limit_seconds);

/* From here on, a signal that would end this process ends the running command instead, and waits
 * for signals_release(). */
void signals_hold(void);
bool signal_is_waiting(void);
void signals_release(void);
