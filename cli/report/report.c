/* mpimend report: merges a job's JSON logs. */
#include "cli/report/report.h"

#include "cli/support/cli.h"

static const char usage[] =
    "usage: mpimend report [--json] LOG...\n"
    "\n"
    "Merge the logs of a job that ran with MPIMEND_LOG_FORMAT=json: its findings by rule\n"
    "and call site, who waits for whom in a hang, and the fixes that mended its calls.\n"
    "A LOG is a file, a directory of logs, or - for standard input.\n"
    "The job's whole output will do.\n"
    "\n"
    "  --json  print one JSON object\n"
    "\n"
    "Exit status: 0 with no finding, 1 with findings, 2 if a log could not be read.\n";

static bool is_option(const char *word)
{
    return word[0] == '-' && word[1] != '\0';
}

int command_report(int argc, char **argv)
{
    bool json = false, has_log = false;
    for (int i = 1; i < argc; i++) {
        if (!is_option(argv[i]))
            has_log = true;
        else if (strcmp(argv[i], "--json") == 0)
            json = true;
        else if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0)
            return fputs(usage, stdout), REPORT_CLEAN;
        else
            return cli_usage_error("report", "there is no option %s", argv[i]);
    }
    if (!has_log)
        return cli_usage_error("report",
                               "give a log: a file, a directory, or - for standard input");

    struct report report = {0};
    bool read_all = true;
    for (int i = 1; i < argc; i++)
        if (!is_option(argv[i]))
            read_all &= report_read(&report, argv[i]);
    report_sort(&report);
    if (json)
        cli_print_json(report_json(&report));
    else
        report_print_text(&report, stdout);
    const int status = report.findings ? REPORT_FINDINGS : REPORT_CLEAN;
    report_free(&report);
    return read_all ? status : REPORT_TROUBLE;
}
