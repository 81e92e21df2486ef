#include "shim/catalogue/row.h"

#include "shim/settings/settings.h"

bool fix_affects(const struct fix *fix, const struct library *library)
{
    if (!library_is_known(library))
        return false;
    for (const struct range *range = fix->affects; range->library; range++) {
        if (library_is(library, range->library) && library->version >= range->since &&
            (!range->fixed_in || library->version < range->fixed_in))
            return true;
    }
    return false;
}

enum api fix_api(const struct fix *fix)
{
    return library_kind_api(fix->affects[0].library);
}

bool fix_is_forced(const struct fix *fix)
{
    const enum toggle own = settings_toggle(fix->id);
    return own == TOGGLE_ON || (own == TOGGLE_UNSET && settings()->fix == TOGGLE_ON);
}
