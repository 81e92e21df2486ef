#include "cli/support.h"

#include "shim/registry.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

void *cli_allocate(size_t size)
{
    void *memory = calloc(1, size);
    if (!memory) {
        cli_error("out of memory");
        exit(EXIT_USAGE);
    }
    return memory;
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

int widest_id(void)
{
    size_t width = 0;
    for (size_t i = 0; all_fixes[i]; i++)
        if (strlen(all_fixes[i]->id) > width)
            width = strlen(all_fixes[i]->id);
    return (int)width;
}
