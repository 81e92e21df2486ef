#include "deep/support/external32.h"

#include <string.h>

/* A pair's integers take 4 bytes at most, and its real numbers their own size. */
static int size_of(const struct element *element, const struct part *part)
{
    if (element->sort != SORT_PAIR)
        return part->size ? element->external_size : 0;
    return part->is_real || part->size < 4 ? part->size : 4;
}

long external32_size(const struct motif *motif, int amount)
{
    long size = 0;
    for (int i = 0; i < motif->length; i++) {
        const struct element *element = motif->elements[i];
        size += size_of(element, &element->parts[0]) + size_of(element, &element->parts[1]);
    }
    return size * amount;
}

static unsigned char *put_big_endian(unsigned char *to, int size, uint64_t bits)
{
    while (size--)
        *to++ = (unsigned char)(bits >> 8 * size);
    return to;
}

/* The number is not zero, so binary128 is the double with a wider exponent and a longer fraction.
 */
static unsigned char *put_real(unsigned char *to, int size, double number)
{
    enum { FRACTION_BITS = 52, BIAS = 1023, WIDE_BIAS = 16383 };
    uint32_t single;
    uint64_t bits;
    memcpy(&single, &(float){(float)number}, sizeof single);
    memcpy(&bits, &number, sizeof bits);
    if (size <= 8)
        return put_big_endian(to, size, size == 4 ? single : bits);
    const uint64_t exponent = (bits >> FRACTION_BITS & 0x7ff) - BIAS + WIDE_BIAS;
    to = put_big_endian(to, 2, bits >> 63 << 15 | exponent);
    to = put_big_endian(to, 8, bits << (64 - FRACTION_BITS));
    return put_big_endian(to, 6, 0);
}

unsigned char *external32_of(const struct motif *motif, int amount, struct data data)
{
    unsigned char *bytes = allocate((size_t)external32_size(motif, amount)), *to = bytes;
    for (long index = 0; index < (long)amount * motif->length; index++) {
        const struct element *element = motif->elements[index % motif->length];
        const struct value value = data_at(&data, element, index);
        for (int i = 0; i < 2; i++) {
            const int size = size_of(element, &element->parts[i]);
            if (element->parts[i].is_real && size)
                to = put_real(to, size, value.numbers[i]);
            else
                to = put_big_endian(to, size,
                                    element->sort == SORT_PAIR ? (uint64_t)(int64_t)value.numbers[i]
                                                               : value.bits);
        }
    }
    return bytes;
}
