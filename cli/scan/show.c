/* A survey, as text and as JSON. */
#include "cli/scan/survey.h"

#include "cli/scan/imports.h"
#include "shim/catalogue/registry.h"

#include <stdlib.h>
#include <string.h>

static const struct outlook {
    const char *word;
    const char *meaning; /* NULL where the word says all */
} mended = {"mended", NULL},
  job_wide = {"job-wide", "mended once every rank has the preload: put `mpimend run` before the "
                          "launcher"},
  opt_in = {"opt-in", "mended only with its own toggle on: see `mpimend list ID`"},
  turned_off = {"turned off", "by a setting: see `mpimend config`"},
  no_fix = {"no fix",
            "no preload can mend it safely; MPIMEND_CHECK=on warns a job that is affected"},
  unreachable = {"unreachable", NULL};

static const struct outlook *outlook_of(const struct fix *fix, const struct found_library *found)
{
    const enum toggle own = settings_toggle(fix->id);
    if (found->is_unreachable)
        return &unreachable;
    if (fix->scope == SCOPE_UNMENDED)
        return &no_fix;
    if (registry_plan(fix, &found->library, true) == FIX_ACTIVE)
        return &mended;
    if (fix->opt_in && own == TOGGLE_UNSET)
        return &opt_in;
    return (own == TOGGLE_UNSET ? settings()->fix : own) == TOGGLE_OFF ? &turned_off : &job_wide;
}

/* What the text of one survey has used, and must explain at its foot. */
struct legend {
    bool import, possible;
    const struct outlook *outlooks[6];
};

static void print_fault(const struct survey *survey, const struct found_library *found,
                        const struct fix *fix, struct legend *legend)
{
    const struct outlook *outlook = outlook_of(fix, found), **slot = legend->outlooks;
    const bool imported = imports_reach(survey->imports, fix);
    const bool possible = fault_presence(fix, &found->library) == FAULT_POSSIBLE;
    printf("   %c%c %-*s  %-12s  %s%-11s%s  %s\n", possible ? '?' : ' ', imported ? '*' : ' ',
           widest_id(), fix->id, harm_name(fix->harm),
           cli_colour(outlook == &mended ? COLOUR_GREEN : COLOUR_YELLOW), outlook->word,
           cli_colour(COLOUR_NONE), fix->summary);

    legend->import |= imported;
    legend->possible |= possible;
    while (*slot && *slot != outlook)
        slot++;
    *slot = outlook;
}

static void print_library(const struct survey *survey, const struct found_library *found,
                          struct legend *legend)
{
    printf("  %s: %s%s\n", found->library.title, found->path,
           found->is_optional ? " (through Open MPI's components)" : "");
    bool is_healthy = library_is_known(&found->library);
    for (size_t i = 0; all_fixes[i]; i++)
        if (fault_presence(all_fixes[i], &found->library) != FAULT_ABSENT) {
            print_fault(survey, found, all_fixes[i], legend);
            is_healthy = false;
        }
    if (is_healthy)
        puts("      no known fault");
}

static void print_legend(const struct legend *legend)
{
    if (legend->import)
        puts("  *: it imports some form of an affected call");
    if (legend->possible)
        puts("  ?: only some builds or machines have this fault: run `mpimend selftest` to find "
             "out");
    for (size_t i = 0; i < COUNT_OF(legend->outlooks) && legend->outlooks[i]; i++)
        if (legend->outlooks[i]->meaning)
            printf("  %s: %s\n", legend->outlooks[i]->word, legend->outlooks[i]->meaning);
}

void survey_print(const struct survey *survey)
{
    struct legend legend = {0};
    printf("%s%s%s\n", cli_colour(COLOUR_BOLD), survey->target, cli_colour(COLOUR_NONE));
    for (const struct found_library *found = survey->libraries; found; found = found->next)
        print_library(survey, found, &legend);
    if (!survey->libraries)
        puts("  no MPI, OpenSHMEM, libfabric or UCX found. If it opens one later, as Python does, "
             "scan that plug-in");
    print_legend(&legend);
    for (const struct note *warning = survey->warnings; warning; warning = warning->next)
        printf("  %swarning%s: %s\n", cli_colour(COLOUR_RED), cli_colour(COLOUR_NONE),
               warning->text);
}

/* A path is any bytes, and JSON is UTF-8. */
static json_t *text_json(const char *text)
{
    json_t *string = json_string(text);
    if (string)
        return string;
    char *ascii = cli_format("%s", text);
    for (char *byte = ascii; *byte; byte++)
        if (*byte & 0x80)
            *byte = '?';
    string = json_string(ascii);
    free(ascii);
    return string;
}

static json_t *library_json(const struct survey *survey, const struct found_library *found)
{
    json_t *faults = json_array();
    for (size_t i = 0; all_fixes[i]; i++) {
        const struct fix *fix = all_fixes[i];
        const enum presence presence = fault_presence(fix, &found->library);
        if (presence != FAULT_ABSENT)
            json_array_append_new(faults,
                                  json_pack("{ss ss ss ss sb sb}", "id", fix->id, "harm",
                                            harm_name(fix->harm), "summary", fix->summary,
                                            "outlook", outlook_of(fix, found)->word, "certain",
                                            presence == FAULT_PRESENT, "imported",
                                            imports_reach(survey->imports, fix)));
    }
    return json_pack("{so so sb sb so}", "title", text_json(found->library.title), "path",
                     text_json(found->path), "known", library_is_known(&found->library), "optional",
                     found->is_optional, "faults", faults);
}

json_t *survey_json(const struct survey *survey)
{
    json_t *libraries = json_array(), *warnings = json_array();
    for (const struct found_library *found = survey->libraries; found; found = found->next)
        json_array_append_new(libraries, library_json(survey, found));
    for (const struct note *warning = survey->warnings; warning; warning = warning->next)
        json_array_append_new(warnings, text_json(warning->text));
    return json_pack("{so ss? so so}", "target", text_json(survey->target), "error", survey->error,
                     "libraries", libraries, "warnings", warnings);
}
