#include "deep/support/journal.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_LINE = 2000 };

static int file = STDERR_FILENO;
static bool wants_stories;
static char place_text[16] = "0";

void journal_open(int rank, bool with_stories)
{
    char name[32];
    snprintf(name, sizeof name, "journal.%d", rank);
    file = open(name, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND, 0600);
    if (file < 0) {
        perror(name);
        exit(EXIT_FAILURE);
    }
    wants_stories = with_stories;
}

void journal_turn_to(int place)
{
    snprintf(place_text, sizeof place_text, "%d", place);
}

/* One write, so that the lines of two threads do not mix. */
static void write_line(enum entry entry, const char *text)
{
    char line[LONGEST_LINE];
    size_t length = strlen(place_text);
    memcpy(line, place_text, length + 1);
    line[length++] = ' ';
    line[length++] = (char)entry;
    line[length++] = ' ';
    for (; *text && length < sizeof line - 1; text++)
        line[length++] = (char)(*text >= ' ' && *text <= '~' ? *text : ' ');
    line[length++] = '\n';
    if (write(file, line, length) < 0)
        _exit(EXIT_FAILURE);
}

void journal_write(enum entry entry, const char *format, ...)
{
    if (entry == ENTRY_STORY && !wants_stories)
        return;
    char text[LONGEST_LINE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    write_line(entry, text);
}

void journal_blame(const char *call)
{
    write_line(ENTRY_BLAME, call ? call : "");
}

void journal_give_up(enum entry entry, const char *text)
{
    write_line(entry, text);
    _exit(EXIT_FAILURE);
}

bool expect(const char *what, long long got, long long wanted)
{
    if (got != wanted)
        journal_write(ENTRY_WRONG, "%s is %lld, and should be %lld", what, got, wanted);
    return got == wanted;
}
