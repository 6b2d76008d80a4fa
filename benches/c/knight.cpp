// Knight's method for Kendall's score, with the standard library's sort.
#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace {

template <class T, class Same> int64_t tied_pairs(const std::vector<T> &sorted, Same same) {
    int64_t pairs = 0, run = 0;
    for (size_t i = 1; i < sorted.size(); i++) {
        run = same(sorted[i - 1], sorted[i]) ? run + 1 : 0;
        pairs += run;
    }
    return pairs;
}

int64_t sort_counting_swaps(std::vector<float> &values) {
    const size_t n = values.size();
    std::vector<float> merged(n);
    int64_t swaps = 0;
    for (size_t width = 1; width < n; width *= 2, values.swap(merged)) {
        for (size_t start = 0; start < n; start += 2 * width) {
            const size_t middle = std::min(start + width, n), end = std::min(middle + width, n);
            for (size_t i = start, j = middle, out = start; out < end; out++) {
                const bool right = i == middle || (j < end && values[j] < values[i]);
                swaps += right ? middle - i : 0;
                merged[out] = values[right ? j++ : i++];
            }
        }
    }
    return swaps;
}

} // namespace

extern "C" int64_t knight_score(const float *x, const float *y, size_t n) {
    std::vector<std::pair<float, float>> samples(n);
    std::vector<float> ys(n);
    for (size_t i = 0; i < n; i++) samples[i] = {x[i], y[i]};
    std::sort(samples.begin(), samples.end());
    for (size_t i = 0; i < n; i++) ys[i] = samples[i].second;
    const int64_t swaps = sort_counting_swaps(ys);
    const auto equal = [](auto a, auto b) { return a == b; };
    const int64_t ties = tied_pairs(samples, [](auto a, auto b) { return a.first == b.first; }) +
                         tied_pairs(ys, equal) - tied_pairs(samples, equal);
    return int64_t(n * (n - 1) / 2) - ties - 2 * swaps;
}
