#include "checks/findings/description.h"

#include <inttypes.h>
#include <stdio.h>

void describe_text(struct description *description, const char *name, const char *text)
{
    if (text && *text)
        description->fields[description->count++] = (struct log_field)LOG_TEXT(name, text);
}

void describe_number(struct description *description, const char *name, long long number)
{
    description->fields[description->count++] = (struct log_field)LOG_NUMBER(name, number);
}

void describe_site(struct description *description, const struct call_site *site)
{
    char function[sizeof site->function + 4] = "";
    if (!*site->module) {
        snprintf(description->place, sizeof description->place, "at another call site");
        return;
    }
    snprintf(description->offset, sizeof description->offset, "%#" PRIxPTR, site->offset);
    describe_text(description, "module", site->module);
    describe_text(description, "offset", description->offset);
    describe_text(description, "function", site->function);
    describe_text(description, "file", site->file);
    if (*site->function)
        snprintf(function, sizeof function, "in %s ", site->function);
    if (site->line > 0) {
        describe_number(description, "line", site->line);
        snprintf(description->place, sizeof description->place, "%sat %s:%d", function, site->file,
                 site->line);
    } else {
        snprintf(description->place, sizeof description->place, "%sat %s+%s", function,
                 site->module, description->offset);
    }
}
