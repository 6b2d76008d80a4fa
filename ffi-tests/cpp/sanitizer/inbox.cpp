// One thread puts while another drains, with no other synchronisation.
//
// The linker sends the library's atomic accesses through the wrappers below. The arguments, such as
// `put store`, name one that they make relaxed, which ThreadSanitizer must then report.
#include <array>
#include <cstring>
#include <thread>

#include "cpp/check.hpp"

static thread_local const char *weakened = "";

static int order_of(const char *access, int order) {
    return std::strcmp(access, weakened) == 0 ? __ATOMIC_RELAXED : order;
}

extern "C" {
int __real___tsan_atomic32_load(const void *, int);
void __real___tsan_atomic32_store(void *, int, int);
int __wrap___tsan_atomic32_load(const void *word, int order) {
    return __real___tsan_atomic32_load(word, order_of("load", order));
}
void __wrap___tsan_atomic32_store(void *word, int value, int order) {
    __real___tsan_atomic32_store(word, value, order_of("store", order));
}
}

int main(int count, char **arguments) {
    constexpr uint64_t frames = 300;
    const auto become = [&](const char *side) {
        if (count == 3 && std::strcmp(arguments[1], side) == 0) weakened = arguments[2];
    };
    static ordeval::Inbox<2, 4> inbox;
    std::array<ordeval::Evaluator, 2> evaluators;
    CHECK_OK(inbox.init());
    for (auto &own : evaluators) CHECK_OK(own.init(ordeval::Config::phq8()));

    uint64_t lost = 0;
    std::thread sender([&] {
        become("put");
        for (uint64_t time = 0; time < frames; time++) {
            const float truth = float(time % 25);
            for (; !inbox.put(time, {truth, truth}, {truth + 1, truth - 2}); lost++) {
                std::this_thread::yield();
            }
        }
    });
    become("drain");
    for (uint64_t taken = 0; taken < frames; std::this_thread::yield()) {
        const auto drained = inbox.drain(evaluators, 3);
        CHECK_OK(drained);
        taken += drained->frames;
    }
    sender.join();
    CHECK(*inbox.lost() == lost && *evaluators[0].bias() == 1 && *evaluators[1].bias() == -2);
}
