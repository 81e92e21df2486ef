/* Library parameters that stand in the environment only while the library starts. */
#include "shim/parameter.h"

#include "shim/fix.h"

#include <stdlib.h>
#include <string.h>

static struct parameter {
    struct parameter *older;
    char name[];
} * newest;

bool library_parameter(const char *name, const char *value)
{
    if (getenv(name))
        return false;
    const size_t size = strlen(name) + 1;
    struct parameter *parameter = malloc(sizeof *parameter + size);
    if (!parameter)
        return false;
    memcpy(parameter->name, name, size);
    parameter->older = newest;
    newest = parameter;
    return setenv(name, value, 0) == 0;
}

void parameters_withdraw(void)
{
    while (newest) {
        struct parameter *parameter = newest;
        newest = parameter->older;
        unsetenv(parameter->name);
        free(parameter);
    }
}
