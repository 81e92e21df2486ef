/* Finds the records in a log. It may be a job's whole output, in which a launcher has put a prefix
 * on each line, the program has written between the records, and a crash has cut one short. */
#include "cli/report/report.h"

#include "shim/support/log.h"

#include <err.h>
#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>

static const char version_key[] = "\"mpimend\":";
static const char text_finding[] = ": misuse [";

struct reader {
    struct report *report;
    const char *name;
    long line;
    bool saw_record, saw_text_finding, saw_text_mend, saw_text_hang, saw_binary, failed;
};

static char *find(char *from, const char *end, const char *text)
{
    return memmem(from, (size_t)(end - from), text, strlen(text));
}

static bool is_record(const json_t *value)
{
    return json_object_get(value, "mpimend") && json_object_get(value, "event");
}

static void take(struct reader *reader, json_t *record)
{
    const json_t *format = json_object_get(record, "mpimend");
    reader->saw_record = true;
    if (json_is_integer(format) && json_integer_value(format) == LOG_FORMAT_VERSION) {
        report_merge(reader->report, record);
    } else if (!reader->failed) {
        char *text = json_dumps(format, JSON_ENCODE_ANY);
        warnx("%s:%ld: the log has format %s, and this mpimend reads format %d", reader->name,
              reader->line, text, LOG_FORMAT_VERSION);
        free(text);
        reader->failed = true;
    }
}

/* The fields before the cut, by closing the record at the last comma between two of them. */
static json_t *parse_whole_fields(char *start, size_t length)
{
    char *last_comma = NULL;
    bool quoted = false;
    for (size_t i = 0; i < length; i++) {
        if (start[i] == '\\')
            i++;
        else if (start[i] == '"')
            quoted = !quoted;
        else if (start[i] == ',' && !quoted)
            last_comma = start + i;
    }
    if (!last_comma)
        return NULL;
    *last_comma = '}';
    json_t *record = json_loadb(start, (size_t)(last_comma - start) + 1, 0, NULL);
    *last_comma = ',';
    return record;
}

/* Reads the record that begins at `start`, whole or not. */
static void read_record(struct reader *reader, char *start, const char *end)
{
    json_error_t error;
    json_t *record = json_loadb(start, (size_t)(end - start), JSON_DISABLE_EOF_CHECK, &error);
    if (!record) {
        reader->report->cut_records++;
        reader->saw_record = true;
        record = parse_whole_fields(start, (size_t)error.position);
    }
    if (is_record(record))
        take(reader, record);
    json_decref(record);
}

/* The version key cannot stand inside a JSON string, where its quotes would be escaped. So each one
 * marks a record, also where two ranks' records have run together on a line. */
static void read_line(struct reader *reader, char *line, const char *end)
{
    reader->saw_binary |= memchr(line, '\0', (size_t)(end - line)) != NULL;
    char *key = find(line, end, version_key);
    if (!key && find(line, end, "mpimend: ") && find(line, end, text_finding))
        reader->saw_text_finding = true;
    if (!key && find(line, end, "mpimend: ") && find(line, end, " have gone wrong"))
        reader->saw_text_mend = true;
    if (!key && find(line, end, "mpimend: ") &&
        (find(line, end, "has waited for ") || find(line, end, "has polled for ")))
        reader->saw_text_hang = true;
    while (key) {
        char *start = memrchr(line, '{', (size_t)(key - line));
        line = key + strlen(version_key);
        key = find(line, end, version_key);
        if (start) {
            read_record(reader, start, key ? key : end);
        } else if (!reader->failed) {
            warnx("%s:%ld: a record must stand on one line (jq -c writes it so)", reader->name,
                  reader->line);
            reader->failed = true;
        }
    }
}

bool report_read_stream(struct report *report, FILE *stream, const char *name)
{
    struct reader reader = {.report = report, .name = name};
    char *line = NULL;
    size_t capacity = 0;
    for (ssize_t length = 0; (length = getline(&line, &capacity, stream)) > 0;) {
        reader.line++;
        read_line(&reader, line, line + length);
    }
    report->logs++;
    if (reader.saw_text_mend || reader.saw_text_hang)
        warnx("%s tells of %s as text, which is left out; run the job with "
              "MPIMEND_LOG_FORMAT=json",
              name, reader.saw_text_hang ? "long waits" : "mended calls");

    /* None of these may pass for the log of a clean job. */
    if (!feof(stream))
        warn("cannot read %s", name);
    else if (reader.saw_text_finding)
        warnx("%s has findings as text; run the job with MPIMEND_LOG_FORMAT=json", name);
    else if (reader.saw_binary && !reader.saw_record)
        warnx("%s is not UTF-8 text; if it is compressed or UTF-16, convert it first", name);
    else {
        free(line);
        return !reader.failed;
    }
    free(line);
    return false;
}

static bool read_file(struct report *report, const char *path)
{
    FILE *stream = fopen(path, "r");
    if (!stream) {
        warn("cannot open %s", path);
        return false;
    }
    const bool read = report_read_stream(report, stream, path);
    fclose(stream);
    return read;
}

bool report_read(struct report *report, char *log)
{
    if (strcmp(log, "-") == 0)
        return report_read_stream(report, stdin, "standard input");

    FTS *tree = fts_open((char *const[]){log, NULL}, FTS_LOGICAL, NULL);
    if (!tree) {
        warn("cannot open %s", log);
        return false;
    }
    bool read = true;
    for (const FTSENT *entry = NULL; (entry = fts_read(tree));) {
        if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR) {
            warnx("cannot read %s: %s", entry->fts_path, strerror(entry->fts_errno));
            read = false;
        } else if (entry->fts_info != FTS_D && entry->fts_info != FTS_DP) {
            read &= read_file(report, entry->fts_path);
        }
    }
    fts_close(tree);
    return read;
}
