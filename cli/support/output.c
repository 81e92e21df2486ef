/* Messages, colour and JSON. */
#include "cli/support/cli.h"

#include <getopt.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

_Noreturn static void end_for_memory(void)
{
    fputs("mpimend: out of memory\n", stderr);
    exit(EXIT_USAGE);
}

void *cli_allocate(size_t size)
{
    void *memory = calloc(1, size);
    if (!memory)
        end_for_memory();
    return memory;
}

void *cli_resize(void *memory, size_t size)
{
    memory = realloc(memory, size);
    if (!memory)
        end_for_memory();
    return memory;
}

char *cli_format_list(const char *format, va_list arguments)
{
    char *text;
    if (vasprintf(&text, format, arguments) < 0)
        end_for_memory();
    return text;
}

char *cli_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = cli_format_list(format, arguments);
    va_end(arguments);
    return text;
}

void cli_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = cli_format_list(format, arguments);
    va_end(arguments);
    fprintf(stderr, "mpimend: %s\n", text);
    free(text);
}

int cli_usage_error(const char *command, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = cli_format_list(format, arguments);
    va_end(arguments);
    cli_error("%s (see `mpimend %s --help`)", text, command);
    free(text);
    return EXIT_USAGE;
}

int cli_option_error(int refusal, char *const *argv)
{
    const char *word = argv[optind - 1];
    if (refusal == ':')
        return cli_usage_error(argv[0], "%s needs a value", word);
    if (strncmp(word, "--", 2) != 0)
        return cli_usage_error(argv[0], "there is no option -%c", optopt);
    return cli_usage_error(argv[0], "there is no option %s", word);
}

const char *cli_colour(enum colour colour)
{
    static const char *const sequences[] = {
        [COLOUR_NONE] = "\033[0m",   [COLOUR_BOLD] = "\033[1m",    [COLOUR_RED] = "\033[31m",
        [COLOUR_GREEN] = "\033[32m", [COLOUR_YELLOW] = "\033[33m",
    };
    const char *refusal = getenv("NO_COLOR");
    return isatty(STDOUT_FILENO) && !(refusal && *refusal) ? sequences[colour] : "";
}

void cli_print_json(json_t *value)
{
    json_dumpf(value, stdout, JSON_INDENT(2));
    putchar('\n');
    json_decref(value);
}
