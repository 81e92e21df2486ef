#include "cli/support/text.h"

#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

int text_width(void)
{
    enum { USUAL = 80, LEAST = 20, MOST = 1000 };
    struct winsize size;
    const char *columns = getenv("COLUMNS");
    const long width = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col
                       : columns ? strtol(columns, NULL, 10)
                                 : 0;
    return width >= LEAST && width <= MOST ? (int)width : USUAL;
}

void text_heading(const char *text)
{
    printf("%s%s%s\n", cli_colour(COLOUR_BOLD), text, cli_colour(COLOUR_NONE));
}

void text_print(int first, int rest, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *paragraph = cli_format_list(format, arguments);
    va_end(arguments);
    int indent = first;
    for (const char *text = paragraph; *text; indent = rest) {
        const size_t room = (size_t)(text_width() - indent);
        size_t length = strlen(text);
        if (length > room) {
            const char *gap = memrchr(text, ' ', room + 1);
            length = gap ? (size_t)(gap - text) : strcspn(text, " ");
        }
        printf("%*s%.*s\n", indent, "", (int)length, text);
        text += length + strspn(text + length, " ");
    }
    free(paragraph);
}

static char *quoted(const char *word)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:@";
    if (*word && !word[strspn(word, plain)])
        return cli_format("%s", word);
    char *text = NULL;
    for (size_t length = 0; !text || word[-1]; word += length + 1) {
        length = strcspn(word, "'");
        text_append(&text, "\\'", "'%.*s'", (int)length, word);
    }
    return text;
}

void text_print_command(int indent, const char *const *words)
{
    int column = printf("%*s", indent - 1, "");
    for (; *words; words++) {
        char *word = quoted(*words);
        if (column > indent + 1 &&
            column + 1 + (int)strlen(word) + (words[1] ? 2 : 0) > text_width()) {
            puts(" \\");
            column = printf("%*s", indent + 1, "");
        }
        column += printf(" %s", word);
        free(word);
    }
    putchar('\n');
}

void text_append(char **list, const char *separator, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *item = cli_format_list(format, arguments);
    va_end(arguments);
    char *longer = cli_format("%s%s%s", *list ? *list : "", *list ? separator : "", item);
    free(item);
    free(*list);
    *list = longer;
}
