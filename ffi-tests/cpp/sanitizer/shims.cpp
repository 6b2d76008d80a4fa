// Rust's LLVM calls these under ThreadSanitizer. Older run-times lack them, and watch the plain
// ones.
#include <cstring>

extern "C" {
[[gnu::weak]] void *__tsan_memcpy(void *to, const void *from, size_t n) {
    return memcpy(to, from, n);
}
[[gnu::weak]] void *__tsan_memmove(void *to, const void *from, size_t n) {
    return memmove(to, from, n);
}
[[gnu::weak]] void *__tsan_memset(void *to, int byte, size_t n) { return memset(to, byte, n); }
}
