#include "shim/settings/settings.h"

#include "shim/settings/site_file.h"
#include "shim/support/log.h"
#include "shim/support/spelling.h"

#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

enum row {
    FIX,
    ALL_RANKS,
    CHECK,
    ON_MISUSE,
    IGNORE,
    HANG_AFTER,
    REQUIRE,
    VERBOSE,
    LOG,
    LOG_FORMAT,
    ROWS
};

static const char *site_path; /* while it is read */
static struct settings current;
static struct setting_value values[ROWS];

/* Only the toggles that are set. */
static struct toggle_value {
    struct toggle_value *older;
    const char *fix_id;
    struct setting_value value;
} * toggles;

/* Mistakes wait until the log's own settings are known. */
static struct mistake {
    struct mistake *later;
    char text[1024];
} * mistakes;

PRINTF_LIKE(2, 3) static void note_mistake(unsigned line, const char *format, ...)
{
    struct mistake **last = &mistakes;
    while (*last)
        last = &(*last)->later;
    *last = calloc(1, sizeof **last);
    if (!*last)
        return;
    char *text = (*last)->text;
    if (line)
        snprintf(text, sizeof(*last)->text, "%.700s:%u: ", site_path, line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + strlen(text), sizeof(*last)->text - strlen(text), format, arguments);
    va_end(arguments);
}

static void note_file_mistake(const char *what, unsigned line)
{
    if (line)
        note_mistake(line, "%s", what);
    else
        note_mistake(0, "cannot read %s: %s", site_path, what);
}

static void store(const struct setting *setting, struct setting_value *value, const char *name,
                  const char *text, unsigned line)
{
    const bool free_text = !setting->choices[0][0];
    const int choice = free_text ? 0 : setting_choice(setting, text);
    if (choice < 0) {
        note_mistake(line, "%s=%s is not a valid value, and is ignored; did you mean %s?", name,
                     text, setting_nearest_choice(setting, text));
        return;
    }
    if (setting_flaw(setting, text)) {
        note_mistake(line, "%s=%s is not a valid value, and is ignored; %s", name, text,
                     setting_flaw(setting, text));
        return;
    }
    if (free_text)
        free((char *)value->text);
    *value =
        (struct setting_value){choice, free_text ? strdup(text) : setting->choices[choice], line};
}

static struct toggle_value *find_toggle(const char *fix_id)
{
    struct toggle_value *toggle = toggles;
    while (toggle && strcmp(toggle->fix_id, fix_id) != 0)
        toggle = toggle->older;
    return toggle;
}

static void store_toggle(const char *fix_id, const char *name, const char *text, unsigned line)
{
    struct toggle_value *toggle = find_toggle(fix_id);
    if (!toggle && (toggle = calloc(1, sizeof *toggle))) {
        *toggle = (struct toggle_value){.older = toggles, .fix_id = fix_id};
        toggles = toggle;
    }
    if (toggle)
        store(&toggle_row, &toggle->value, name, text, line);
}

static void assign(const char *name, const char *text, unsigned line)
{
    struct nearest nearest = {.typed = name};
    struct setting_word best = {""};
    const char *fix_id = NULL;
    enum row row = FIX;
    for (enum row i = 0; i < ROWS; i++)
        if (nearest_offer(&nearest, setting_rows[i].name)) {
            row = i;
            strcpy(best.text, setting_rows[i].name);
        }
    for (size_t i = 0; fix_ids[i][0] && nearest.distance > 0; i++)
        if (nearest_offer(&nearest, toggle_name(fix_ids[i]).text)) {
            fix_id = fix_ids[i];
            best = toggle_name(fix_id);
        }

    if (nearest.distance > 0)
        note_mistake(line, "%s is not a setting, and is ignored; did you mean %s?", name,
                     best.text);
    else if (*text && fix_id)
        store_toggle(fix_id, name, text, line);
    else if (*text)
        store(&setting_rows[row], &values[row], name, text, line);
}

static void assign_trimmed(const char *name, const char *text, unsigned line)
{
    char *copy = strdup(text);
    if (copy)
        assign(name, text_trim(copy), line);
    free(copy);
}

static void read_environment(void)
{
    static const char prefix[] = "MPIMEND_";
    /* Under /etc/ld.so.preload, a set-id program must not write where its caller says. */
    if (getauxval(AT_SECURE))
        return;
    for (char **item = environ; item && *item; item++) {
        const char *equals = strchr(*item, '=');
        if (!equals || strncmp(*item, prefix, strlen(prefix)) != 0)
            continue;
        struct setting_word name;
        snprintf(name.text, sizeof name.text, "%.*s", (int)(equals - *item), *item);
        assign_trimmed(name.text, equals + 1, 0);
    }
}

static const char *text_or(enum row row, const char *unset)
{
    return values[row].text ? values[row].text : unset;
}

static void load(const char *path)
{
    site_path = path;
    site_file_read(site_path, &(struct site_reader){assign_trimmed, note_file_mistake});
    read_environment();
    current = (struct settings){
        .fix = (enum toggle)values[FIX].choice,
        .all_ranks = values[ALL_RANKS].choice,
        .check = (enum check_level)values[CHECK].choice,
        .abort_on_misuse = values[ON_MISUSE].choice,
        .ignore = text_or(IGNORE, ""),
        .require = text_or(REQUIRE, ""),
        .log = text_or(LOG, "stderr"),
        .hang_after = setting_milliseconds(text_or(HANG_AFTER, "off")),
    };
    log_configure(values[LOG].text, values[LOG_FORMAT].choice, values[VERBOSE].choice);
    struct setting_word id;
    for (const char *list = current.require; settings_list_next(&list, &id);) {
        size_t distance;
        const char *nearest = nearest_fix_id(id.text, &distance);
        if (distance > 0)
            note_mistake(values[REQUIRE].line,
                         "MPIMEND_REQUIRE names %s, which is not a fix; did you mean %s?", id.text,
                         nearest);
    }
    site_path = NULL;
}

const struct settings *settings_quietly(void)
{
    static atomic_bool loaded;
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (UNLIKELY(!loaded)) {
        const int host_errno = errno;
        const struct job_text path = site_file_path(); /* this asks the loader */
        pthread_mutex_lock(&lock);
        if (!loaded)
            load(path.text);
        loaded = true;
        pthread_mutex_unlock(&lock);
        errno = host_errno;
    }
    return &current;
}

const struct settings *settings(void)
{
    static atomic_bool told;
    const struct settings *given = settings_quietly();
    if (LIKELY(told) || atomic_exchange(&told, true))
        return given;
    while (mistakes) {
        struct mistake *mistake = mistakes;
        mistakes = mistake->later;
        if (job_rank() <= 0) /* every rank has the same mistake */
            log_warning("%s", mistake->text);
        free(mistake);
    }
    return given;
}

const struct setting_value *setting_value_of(const struct setting *setting)
{
    settings();
    return &values[setting - setting_rows];
}

const struct setting_value *toggle_value_of(const char *fix_id)
{
    static const struct setting_value unset;
    settings();
    const struct toggle_value *toggle = find_toggle(fix_id);
    return toggle ? &toggle->value : &unset;
}

enum toggle settings_toggle(const char *fix_id)
{
    const struct setting_value *value = toggle_value_of(fix_id);
    return value->text ? (enum toggle)value->choice : TOGGLE_UNSET;
}
