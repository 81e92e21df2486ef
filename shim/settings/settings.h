/* The MPIMEND_ variables, from the site's file and then the environment. */
#pragma once

#include "shim/support/base.h"

#include <limits.h>

/* The build lists the id of every fix. It ends with an empty one. */
extern const char fix_ids[][32];

/* The id that a text looks most like, and the edits between them. */
const char *nearest_fix_id(const char *text, size_t *distance);

enum toggle { TOGGLE_AUTO, TOGGLE_ON, TOGGLE_OFF, TOGGLE_UNSET };
enum check_level { CHECK_OFF, CHECK_ON, CHECK_COLLECTIVE };

struct settings {
    enum toggle fix;
    bool all_ranks;
    enum check_level check;
    bool abort_on_misuse;
    const char *ignore;  /* a list of rule ids */
    const char *require; /* a list of fix ids */
    const char *log;
    int64_t hang_after; /* in milliseconds; 0 for never */
};

/* They are read at the first call, and each mistake in them is then told once. */
const struct settings *settings(void);
enum toggle settings_toggle(const char *fix_id);

/* The same without the telling, for a command that hands them to a process which will tell. */
const struct settings *settings_quietly(void);

/* Lists are separated by commas or spaces. Copies out the next word, or returns false at the end.
 */
struct setting_word {
    char text[96];
};
bool settings_list_next(const char **list, struct setting_word *word);
bool settings_list_has(const char *list, const char *id);

/* What follows is for the command, which sets and shows them. */

enum { MOST_CHOICES = 3 };

struct setting {
    char name[24];
    char choices[MOST_CHOICES][12]; /* the default comes first; none for free text */
    char shape[12];                 /* of free text, for --help */
    char help[104];
};

extern const struct setting setting_rows[]; /* ends with an empty name */
extern const struct setting toggle_row;

struct setting_value {
    int choice;
    const char *text; /* NULL while it is unset */
    unsigned line;    /* of the site's file, or 0 for the environment */
};

const struct setting_value *setting_value_of(const struct setting *setting);
const struct setting_value *toggle_value_of(const char *fix_id);
struct setting_word toggle_name(const char *fix_id);

/* The choice that a text means, or -1; and the one that it looks most like. */
int setting_choice(const struct setting *setting, const char *text);
const char *setting_nearest_choice(const struct setting *setting, const char *text);

/* For a setting of free text: NULL, or how to give a valid value in place of this one. */
const char *setting_flaw(const struct setting *setting, const char *text);

/* A time such as 90, 1.5s or "10 min". It is 0 for "off", and negative if it is no time. */
int64_t setting_milliseconds(const char *text);
