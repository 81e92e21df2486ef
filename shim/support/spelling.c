#include "shim/support/spelling.h"

#include <string.h>

enum { LONGEST = 96 };

/* Not tolower: the host's locale must not change what a setting means. */
static int folded(char letter)
{
    if (letter >= 'A' && letter <= 'Z')
        return letter - 'A' + 'a';
    return letter == '_' ? '-' : letter;
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

size_t spelling_distance(const char *a, const char *b)
{
    const size_t length = strnlen(b, LONGEST);
    size_t row[LONGEST + 1];
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (size_t i = 0; a[i]; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            const size_t changed = diagonal + (folded(a[i]) != folded(b[j - 1]));
            diagonal = row[j];
            row[j] = least(changed, least(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

bool nearest_offer(struct nearest *nearest, const char *candidate)
{
    const size_t distance = spelling_distance(nearest->typed, candidate);
    if (nearest->any && distance >= nearest->distance)
        return false;
    nearest->any = true;
    nearest->distance = distance;
    return true;
}
