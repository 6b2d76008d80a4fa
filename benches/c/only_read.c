/* A pass that reads both arrays, on the widest vectors, and does next to nothing with them. */
#include "contestant.h"

typedef uint32_t __attribute__((may_alias)) word;

#ifdef __x86_64__
__attribute__((target_clones("avx512f", "avx2", "default")))
#endif
static uint32_t checksum(const word *a, const word *b, size_t words) {
    uint32_t sum = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < words; i++) sum ^= a[i] ^ b[i];
    return sum;
}

CONTESTANT(only_read, float32) {
    return checksum((const word *)truth, (const word *)prediction, n);
}

CONTESTANT(only_read, float64) {
    return checksum((const word *)truth, (const word *)prediction, 2 * n);
}
