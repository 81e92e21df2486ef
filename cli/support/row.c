/* A catalogue row in words. */
#include "cli/support/cli.h"

#include "shim/catalogue/registry.h"

#include <stdlib.h>

const char *harm_name(enum harm harm)
{
    static const char *const names[] = {
        [HARM_WRONG_RESULT] = "wrong result",
        [HARM_CRASH] = "crash",
        [HARM_HANG] = "hang",
        [HARM_ERROR] = "false error",
        [HARM_BUILD_FAILURE] = "build failure",
    };
    return names[harm];
}

const char *scope_name(enum fix_scope scope)
{
    static const char *const names[] = {[SCOPE_RANK] = "rank",
                                        [SCOPE_JOB] = "job-wide",
                                        [SCOPE_UNMENDED] = "unmended",
                                        [SCOPE_SOURCE] = "source"};
    return names[scope];
}

static void put_version(FILE *text, const char *word, unsigned version)
{
    if (version)
        fprintf(text, " %s " VERSION_FORMAT, word, VERSION_PARTS(version));
}

char *affected_text(const struct fix *fix)
{
    char *bytes = NULL;
    size_t length;
    FILE *text = open_memstream(&bytes, &length);
    if (!text)
        return cli_format("(out of memory)");
    for (const struct range *range = fix->affects; range->library; range++) {
        fprintf(text, "%s%s", range > fix->affects ? "; " : "", library_kind_name(range->library));
        put_version(text, "from", range->since);
        put_version(text, "before", range->fixed_in);
        if (range->is_opt_in)
            fputs(" (opt-in)", text);
    }
    if (fix->probe)
        fputs(" (only if a test of the library shows the fault)", text);
    fclose(text);
    return bytes;
}

const struct fix *cli_find_fix(const char *id)
{
    const struct fix *fix = registry_find(id);
    size_t distance;
    if (!fix)
        cli_error("there is no fix called %s; did you mean %s?", id, nearest_fix_id(id, &distance));
    return fix;
}

size_t count_fixes(void)
{
    size_t count = 0;
    while (all_fixes[count])
        count++;
    return count;
}

int widest_id(void)
{
    size_t width = 0;
    for (size_t i = 0; all_fixes[i]; i++)
        if (strlen(all_fixes[i]->id) > width)
            width = strlen(all_fixes[i]->id);
    return (int)width;
}
