// Every method of the static types, as firmware would use them: no heap and no C++ run-time.
#include <ordeval.hpp>

constexpr auto config = ordeval::Config::phq8().with_window(16);
using Room = ordeval::Static<ordeval::monitor_size(config)>;

template class ordeval::Reader<Room>;
template class ordeval::BasicEvaluator<Room>;
template class ordeval::BasicMonitor<Room>;
template class ordeval::BasicTotals<Room>;
template class ordeval::Inbox<2, 4>;

static ordeval::StaticEvaluator<config.size()> evaluator;

#if !__STDC_HOSTED__
extern "C" int main();
#endif

int main() {
    const float truth[] = {0, 1, 2, 3}, prediction[] = {0, 1, 2, 4};
    if (!evaluator.init(config) || !evaluator.push_many(truth, prediction)) return 1;
    if (!evaluator.push_many({0, 1, 2, 3}, prediction)) return 1;
    return evaluator.rmse().value_or(0) == 0.5 ? 0 : 1;
}
