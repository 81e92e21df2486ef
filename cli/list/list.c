/* mpimend list: the catalogue. */
#include "cli/support/cli.h"

#include "shim/catalogue/registry.h"

#include <stdlib.h>

static const char usage[] = "usage: mpimend list [ID] [--json]\n\n"
                            "Show the catalogue of faults, or one fault in full.\n\n"
                            "  --json   an array of rows or, with ID, that row\n";

static json_t *version_json(unsigned version)
{
    if (!version)
        return json_null();
    return json_sprintf(VERSION_FORMAT, VERSION_PARTS(version));
}

static const char *group_of(const struct fix *fix)
{
    return fix_groups[registry_record(fix) - fix_records];
}

static json_t *row_json(const struct fix *fix)
{
    json_t *ranges = json_array(), *calls = json_array();
    for (const struct range *range = fix->affects; range->library; range++) {
        json_array_append_new(ranges,
                              json_pack("{ss so so}", "library", library_kind_name(range->library),
                                        "since", version_json(range->since), "fixed_in",
                                        version_json(range->fixed_in)));
    }
    struct setting_word call;
    for (const char *list = fix->calls ? fix->calls : ""; settings_list_next(&list, &call);)
        json_array_append_new(calls, json_string(call.text));
    json_t *details =
        json_sprintf("%s%s%s", fix->repair, fix->limits ? " " : "", fix->limits ? fix->limits : "");
    return json_pack("{ss ss ss so ss ss ss? ss ss sb sb sb ss so so ss?}", "id", fix->id, "group",
                     group_of(fix), "summary", fix->summary, "details", details, "cause",
                     fix->cause, "repair", fix->repair, "limits", fix->limits, "harm",
                     harm_name(fix->harm), "scope", scope_name(fix->scope), "opt_in", fix->opt_in,
                     "partial", fix->is_partial, "probed", fix->probe != NULL, "toggle",
                     toggle_name(fix->id).text, "affects", ranges, "calls", calls, "upstream",
                     fix->upstream);
}

static void print_item(const char *label, const char *text)
{
    enum { LABEL = 10, WIDTH = 78 };
    for (; text && *text; label = "") {
        size_t length = strlen(text);
        if (length > WIDTH) {
            const char *gap = memrchr(text, ' ', WIDTH + 1);
            length = gap ? (size_t)(gap - text) : strcspn(text, " ");
        }
        printf("  %-*s%.*s\n", LABEL, label, (int)length, text);
        text += length + strspn(text + length, " ");
    }
}

static const char *when_it_acts(const struct fix *fix)
{
    if (fix->scope == SCOPE_SOURCE)
        return "on a source tree, by `mpimend patch-source`";
    if (fix->scope == SCOPE_UNMENDED)
        return "never: no preload can mend it safely. The diagnostic mode warns of it";
    if (fix->opt_in)
        return "only with its own toggle on (opt-in)";
    if (fix->scope == SCOPE_JOB)
        return "job-wide: with MPIMEND_ALL_RANKS=on, or with its own toggle on";
    if (fix->is_job_wide_on_vendors)
        return "on each affected rank, even if other ranks are bare. Job-wide on a vendor's MPI";
    return "on each affected rank, even if other ranks are bare";
}

static void print_row(const struct fix *fix)
{
    char *affected = affected_text(fix);
    printf("%s%s%s\n", cli_colour(COLOUR_BOLD), fix->id, cli_colour(COLOUR_NONE));
    print_item("Symptom", fix->summary);
    print_item("Harm", harm_name(fix->harm));
    print_item("Affects", affected);
    print_item("Calls", fix->calls);
    print_item("Cause", fix->cause);
    print_item("Repair", fix->repair);
    print_item("Limits", fix->limits);
    print_item("Acts", when_it_acts(fix));
    print_item("Toggle", fix->scope == SCOPE_SOURCE ? NULL : toggle_name(fix->id).text);
    print_item("Upstream", fix->upstream);
    free(affected);
}

static void print_catalogue(void)
{
    const int width = widest_id();
    printf("%s%-*s  %-13s  %-8s  %s%s\n", cli_colour(COLOUR_BOLD), width, "ID", "HARM", "SCOPE",
           "SYMPTOM", cli_colour(COLOUR_NONE));
    for (size_t i = 0; all_fixes[i]; i++) {
        const struct fix *fix = all_fixes[i];
        printf("%-*s  %-13s  %-8s  %s\n", width, fix->id, harm_name(fix->harm),
               fix->opt_in ? "opt-in" : scope_name(fix->scope), fix->summary);
    }
}

int command_list(int argc, char **argv)
{
    const struct fix *fix = NULL;
    bool json = false;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0)
            return fputs(usage, stdout), EXIT_SUCCESS;
        if (strcmp(argv[i], "--json") == 0)
            json = true;
        else if (argv[i][0] == '-')
            return cli_usage_error("list", "there is no option %s", argv[i]);
        else if (fix)
            return cli_usage_error("list", "give one id, or none");
        else if (!(fix = cli_find_fix(argv[i])))
            return EXIT_USAGE;
    }
    if (fix && json) {
        cli_print_json(row_json(fix));
    } else if (json) {
        json_t *rows = json_array();
        for (size_t i = 0; all_fixes[i]; i++)
            json_array_append_new(rows, row_json(all_fixes[i]));
        cli_print_json(rows);
    } else if (fix) {
        print_row(fix);
    } else {
        print_catalogue();
    }
    return EXIT_SUCCESS;
}
