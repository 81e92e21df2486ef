#include "deep/support/forms.h"

#include <ctype.h>

_Static_assert(sizeof(MPI_Count) == sizeof(MPI_Aint), "one array serves as both");

enum form form;
bool form_is_large;

void form_reset(void)
{
    form = FORM_BLOCKING;
    form_is_large = false;
}

const char *form_draw(const char *call, enum form last)
{
    static const enum form forms[] = {FORM_BLOCKING, FORM_BLOCKING, FORM_NONBLOCKING,
                                      FORM_NONBLOCKING, FORM_PERSISTENT};
    form = PICK("form", forms);
    if (form > last)
        form = last;
    if (form == FORM_NONBLOCKING)
        return text_of("MPI_I%c%s", tolower((unsigned char)*call), call + 1);
    return text_of("MPI_%s%s", call, form == FORM_PERSISTENT ? "_init" : "");
}

void form_draw_size(void)
{
    form_is_large = draws(FEATURE_LARGE_COUNT, 8);
    if (!form_is_large)
        return;
    case_needs(HAS_LARGE_COUNTS, "large counts");
    tell("the calls, and the constructors of datatypes, are the large-count forms (_c)");
}

const void *form_array(const int *numbers, int count)
{
    if (!form_is_large)
        return numbers;
    MPI_Count *wide = NEW(MPI_Count, count);
    for (int i = 0; i < count; i++)
        wide[i] = numbers[i];
    return wide;
}

int form_is_absent(const void *first, ...)
{
    (void)first;
    journal_give_up(ENTRY_LACKS, "a call of MPI-4");
}
