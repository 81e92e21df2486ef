#include "shim/loader/symbol.h"

#include <stdio.h>
#include <string.h>

struct symbol_name symbol_name(const struct symbol *symbol, bool profiling)
{
    struct symbol_name name;
    const char *prefix = symbol->api == API_MPI ? "P" : "p";
    snprintf(name.text, sizeof name.text, "%s%s", profiling ? prefix : "", symbol->name);
    return name;
}

uintptr_t symbol_find(search_list within, const struct symbol *symbol, bool profiling)
{
    struct symbol_name name = symbol_name(symbol, profiling);
    const uintptr_t found = search_list_find(within, name.text, symbol->version);
    if (found || symbol->form != PERSISTENT)
        return found;
    /* Open MPI 4 has its persistent collectives as an extension. */
    snprintf(name.text, sizeof name.text, "%sMPIX_%s", profiling ? "P" : "", symbol->name + 4);
    return search_list_find(within, name.text, "");
}
