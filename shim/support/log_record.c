#include "shim/support/log_record.h"

#include "shim/support/job.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* Strings are cut this far before the end, which leaves room for the rest of a whole record. */
enum { RESERVE = 1024 };

PRINTF_LIKE(2, 3) static void put(struct log_record *record, const char *format, ...)
{
    const size_t room = sizeof record->bytes - record->length;
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(record->bytes + record->length, room, format, arguments);
    va_end(arguments);
    if (length > 0 && (size_t)length < room)
        record->length += (size_t)length;
}

/* The length of the UTF-8 character here, or 0. libc's decoders follow the host's locale. */
static int character_length(const unsigned char *text)
{
    if (text[0] < 0x80)
        return 1;
    if (text[0] < 0xc2 || text[0] > 0xf4)
        return 0;
    const int length = text[0] < 0xe0 ? 2 : text[0] < 0xf0 ? 3 : 4;
    const unsigned low = text[0] == 0xe0 ? 0xa0 : text[0] == 0xf0 ? 0x90 : 0x80;
    const unsigned high = text[0] == 0xed ? 0x9f : text[0] == 0xf4 ? 0x8f : 0xbf;
    if (text[1] < low || text[1] > high)
        return 0;
    for (int i = 2; i < length; i++)
        if ((text[i] & 0xc0) != 0x80)
            return 0;
    return length;
}

static void put_escaped(struct log_record *record, const char *text, bool json)
{
    const unsigned char *at = (const unsigned char *)text;
    while (*at && record->length < sizeof record->bytes - RESERVE) {
        const int length = character_length(at);
        if (length == 0 && json)
            put(record, "\\ufffd");
        else if (length == 0 || *at < ' ' || *at == 0x7f)
            put(record, json ? "\\u%04x" : "\\x%02x", *at);
        else if (json && (*at == '"' || *at == '\\'))
            put(record, "\\%c", *at);
        else
            put(record, "%.*s", length, (const char *)at);
        at += length ? length : 1;
    }
}

static void put_field(struct log_record *record, const struct log_field *field)
{
    put(record, ",\"%s\":", field->name);
    if (field->text) {
        put(record, "\"");
        put_escaped(record, field->text, true);
        put(record, "\"");
    } else {
        put(record, "%lld", field->number);
    }
}

void log_record_text(struct log_record *record, const char *event, const char *message)
{
    put(record, "mpimend: ");
    if (job_rank() >= 0)
        put(record, "rank %d: ", job_rank());
    if (strcmp(event, "warning") == 0 || strcmp(event, "error") == 0)
        put(record, "%s: ", event);
    put_escaped(record, message, false);
    put(record, "\n");
}

void log_record_json(struct log_record *record, const char *event, const struct log_field *fields,
                     const char *message)
{
    const struct job_text host = job_host();
    const struct log_field common[] = {
        LOG_TEXT("event", event),
        LOG_NUMBER("time", time(NULL)),
        LOG_TEXT("host", host.text),
        LOG_NUMBER("pid", getpid()),
        LOG_NUMBER("rank", job_rank() < 0 ? 0 : job_rank()),
        LOG_TEXT("job", job_id() ? job_id() : ""),
    };
    put(record, "{\"mpimend\":%d", LOG_FORMAT_VERSION);
    for (size_t i = 0; i < COUNT_OF(common); i++)
        put_field(record, &common[i]);
    for (; fields && fields->name; fields++)
        put_field(record, fields);
    put_field(record, &(struct log_field)LOG_TEXT("message", message));
    put(record, "}\n");
}
