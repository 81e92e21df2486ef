#include "shim/settings/stack_record.h"

#include "shim/settings/settings.h"
#include "shim/settings/site_file.h"
#include "shim/support/log.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct job_text stack_record_path(enum record_owner owner, const char *build)
{
    const char *config = secure_getenv("XDG_CONFIG_HOME"), *home = secure_getenv("HOME");
    struct job_text folder = {""}, path = {""};
    if (owner == OF_SITE) {
        folder = site_file_path();
        *basename(folder.text) = '\0';
    } else if (config && *config == '/') {
        snprintf(folder.text, sizeof folder.text, "%s/mpimend/", config);
    } else if (home && *home == '/') {
        snprintf(folder.text, sizeof folder.text, "%s/.config/mpimend/", home);
    }
    if (*folder.text)
        snprintf(path.text, sizeof path.text, "%.4000smpimend-%.16s.record", folder.text, build);
    return path;
}

/* The index of the empty id at the end, if there is no such fix. */
static size_t fix_index(const char *id)
{
    size_t index = 0;
    while (fix_ids[index][0] && strcmp(fix_ids[index], id) != 0)
        index++;
    return index;
}

bool stack_record_has(const struct stack_record *record, const char *fix_id)
{
    return record && record->needs[fix_index(fix_id)];
}

struct reading {
    struct stack_record *record;
    bool has_format, has_build, has_end;
    char damage[200];
};

static PER_THREAD struct reading *reading;

static void note_damage(const char *what, unsigned line)
{
    if (!*reading->damage)
        snprintf(reading->damage, sizeof reading->damage, line ? "%.170s (line %u)" : "%.170s",
                 what, line);
}

static void take_line(const char *name, const char *value, unsigned line)
{
    struct stack_record *const record = reading->record;
    char text[200];
    if (reading->has_end) {
        note_damage("it goes on after its end", line);
    } else if (strcmp(name, "format") == 0) {
        snprintf(text, sizeof text, "%d", STACK_RECORD_FORMAT);
        reading->has_format = strcmp(value, text) == 0;
        snprintf(text, sizeof text, "it has format %.20s, and this mpimend reads format %d", value,
                 STACK_RECORD_FORMAT);
        if (!reading->has_format)
            note_damage(text, line);
    } else if (strcmp(name, "build") == 0) {
        snprintf(text, sizeof text, "mpimend-%.40s.record", value);
        reading->has_build = strcmp(basename(record->path.text), text) == 0;
    } else if (strcmp(name, "library") == 0) {
        snprintf(record->library, sizeof record->library, "%s", value);
    } else if (strcmp(name, "fix") == 0 && fix_ids[fix_index(value)][0]) {
        record->needs[fix_index(value)] = true;
    } else if (strcmp(name, "end") == 0) {
        reading->has_end = true;
    } else {
        snprintf(text, sizeof text, "%.60s=%.60s means nothing to this mpimend", name, value);
        note_damage(text, line);
    }
}

static void take_mistake(const char *what, unsigned line)
{
    note_damage(line ? "it has text that is not NAME=value" : what, line);
}

struct stack_record *stack_record_read(const char *path)
{
    struct reading own = {0};
    if (access(path, F_OK) != 0 ||
        !(own.record = calloc(1, sizeof *own.record + fix_index("") + 1)))
        return NULL;
    snprintf(own.record->path.text, sizeof own.record->path.text, "%s", path);
    reading = &own;
    site_file_read(path, &(struct site_reader){take_line, take_mistake});
    if (!own.has_end)
        note_damage("it is cut off before its last line", 0);
    if (!own.has_format)
        note_damage("it names no format", 0);
    if (!own.has_build)
        note_damage("it was written for another build", 0);
    reading = NULL;
    if (!*own.damage)
        return own.record;
    if (job_rank() <= 0)
        log_warning(
            "the record %s is ignored, because %s; write it again with `mpimend selftest --write`",
            path, own.damage);
    free(own.record);
    return NULL;
}

struct stack_record *stack_record_find(const char *library_path)
{
    const struct build_name build = build_name_of(library_path);
    struct stack_record *record = NULL;
    for (enum record_owner owner = 0; owner < RECORD_OWNERS && *build.text && !record; owner++)
        record = stack_record_read(stack_record_path(owner, build.text).text);
    return record;
}
