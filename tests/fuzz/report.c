/* libFuzzer target for the log reader of `mpimend report`. Whatever bytes come before it, a whole
 * record must be found, and the report must be JSON. */
#include "cli/report/report.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const char witness[] =
    "{\"mpimend\":1,\"event\":\"finding\",\"rank\":7,\"rule\":\"witness\"}";

static bool has_witness(const struct report *report)
{
    for (const struct group *group = report->findings; group; group = group->hh.next)
        if (strcmp(group->id, "witness") == 0)
            return true;
    return false;
}

static bool prints(const struct report *report)
{
    FILE *out = fopen("/dev/null", "w");
    json_t *json = report_json(report);
    const bool printed = json_dumpf(json, out, 0) == 0;
    json_decref(json);
    report_print_text(report, out);
    fclose(out);
    return printed;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    FILE *log = fmemopen(NULL, size + sizeof witness, "w+");
    (void)fwrite(data, 1, size, log);
    fputs(witness, log);
    rewind(log);

    struct report report = {0};
    (void)report_read_stream(&report, log, "input");
    report_sort(&report);
    if (!has_witness(&report) || !prints(&report))
        abort();
    report_free(&report);
    fclose(log);
    return 0;
}
