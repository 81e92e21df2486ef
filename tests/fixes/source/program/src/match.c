/* Names nothing of Portals: only the header, in another folder, gives the types. */
#include "net/link.h"

int links_match(const struct link *a, const struct link *b)
{
    return a->first == b->slots[1] && a->retries == b->retries;
}
