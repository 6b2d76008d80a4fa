// Two threads push to one evaluator with no lock. Only the library touches the shared memory, so
// ThreadSanitizer reports this only if it can see inside the library.
#include <atomic>
#include <thread>

#include <ordeval.hpp>

int main() {
    auto evaluator = *ordeval::Evaluator::make(ordeval::Config::phq8());
    // Relaxed, so it fixes the order of the pushes without synchronising them.
    std::atomic<bool> pushed = false;
    std::thread other([&] {
        evaluator.push(1, 2);
        pushed.store(true, std::memory_order_relaxed);
    });
    while (!pushed.load(std::memory_order_relaxed)) std::this_thread::yield();
    evaluator.push(1, 2);
    other.join();
}
