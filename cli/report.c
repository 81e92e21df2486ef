/* mpimend report: merges a job's JSON logs. */
#include "cli/report.h"

#include "cli/cli.h"

#include <err.h>
#include <getopt.h>

static const char usage[] =
    "usage: mpimend report [--json] LOG...\n"
    "\n"
    "Merges the logs of a job that ran with MPIMEND_LOG_FORMAT=json: its findings by rule\n"
    "and call site, and its mended calls by fix. A LOG is a file, a directory of logs, or -\n"
    "for standard input. The job's whole output will do.\n"
    "\n"
    "  --json  print one JSON object\n"
    "\n"
    "Exit status: 0 with no finding, 1 with findings, 2 if a log could not be read.\n";

int command_report(int argc, char **argv)
{
    static const struct option options[] = {
        {"json", no_argument, NULL, 'j'}, {"help", no_argument, NULL, 'h'}, {NULL, 0, NULL, 0}};
    void (*print)(const struct report *, FILE *) = report_print_text;
    for (int option = 0; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        if (option != 'j') {
            fputs(usage, option == 'h' ? stdout : stderr);
            return option == 'h' ? REPORT_CLEAN : REPORT_TROUBLE;
        }
        print = report_print_json;
    }
    if (optind == argc)
        errx(REPORT_TROUBLE, "report needs a log: a file, a directory, or - for standard input");

    struct report report = {0};
    bool read_all = true;
    for (int i = optind; i < argc; i++)
        read_all &= report_read(&report, argv[i]);
    report_sort(&report);
    print(&report, stdout);
    const enum report_status status = report.findings ? REPORT_FINDINGS : REPORT_CLEAN;
    report_free(&report);

    if (fflush(stdout) != 0 || ferror(stdout))
        err(REPORT_TROUBLE, "cannot write the report");
    return (int)(read_all ? status : REPORT_TROUBLE);
}
