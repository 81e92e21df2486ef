/* mpimend config: each setting, and where it came from. */
#include "cli/support/cli.h"

#include "shim/catalogue/registry.h"
#include "shim/settings/site_file.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <unistd.h>

static const char usage[] =
    "usage: mpimend config [--all]\n\n"
    "Show each setting, and whether it comes from the environment, the site's file or the\n"
    "default. Mistakes in either are named on stderr.\n\n"
    "  --all   also each fix's toggle that is unset\n";

static void print_setting(const char *name, const struct setting_value *value, const char *unset)
{
    char *assignment = cli_format("%s=%s", name, value->text ? value->text : unset);
    printf("%-48s # ", assignment);
    if (value->text && value->line)
        printf("%s:%u\n", site_file_path().text, value->line);
    else
        puts(value->text ? "environment" : "default");
    free(assignment);
}

static void print_records(enum record_owner owner)
{
    struct job_text folder = stack_record_path(owner, "");
    struct dirent **entries = NULL;
    *basename(folder.text) = '\0';
    const int count = scandir(folder.text, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        char *path = cli_format("%s%s", folder.text, entries[i]->d_name);
        struct stack_record *record = fnmatch("mpimend-*.record", entries[i]->d_name, 0) == 0
                                          ? stack_record_read(path)
                                          : NULL;
        if (record)
            printf("# record: %s, for %s\n", path, record->library);
        free(record);
        free(path);
        free(entries[i]);
    }
    free(entries);
}

int command_config(int argc, char **argv)
{
    bool all = false;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0)
            return fputs(usage, stdout), EXIT_SUCCESS;
        if (strcmp(argv[i], "--all") != 0)
            return cli_usage_error("config", "there is no option %s", argv[i]);
        all = true;
    }
    const struct job_text site = site_file_path();
    printf("# site file: %s%s\n", site.text, access(site.text, F_OK) == 0 ? "" : " (not there)");
    for (enum record_owner owner = 0; owner < RECORD_OWNERS; owner++)
        print_records(owner);
    for (const struct setting *row = setting_rows; row->name[0]; row++) {
        const bool is_log = strcmp(row->name, "MPIMEND_LOG") == 0;
        print_setting(row->name, setting_value_of(row), is_log ? settings()->log : row->choices[0]);
    }
    for (size_t i = 0; all_fixes[i]; i++) {
        const struct setting_value *value = toggle_value_of(all_fixes[i]->id);
        if (value->text || (all && all_fixes[i]->scope != SCOPE_SOURCE))
            print_setting(toggle_name(all_fixes[i]->id).text, value, "");
    }
    return EXIT_SUCCESS;
}
