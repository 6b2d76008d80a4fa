// Batches that no C function takes give what one batch of floats would.
#include "check.hpp"

using namespace ordeval;

static Evaluator fresh() { return *Evaluator::make(Config::phq8()); }

/// The rows at `refused` and `wild` are spoiled, if there are that many.
static void converted_as_one_batch(size_t refused, size_t wild, ordeval_status expected) {
    std::vector<float> truth, prediction;
    std::vector<double> rows;
    for (size_t i = 0; i < 100; i++) {
        truth.push_back(i == refused ? NAN : float(i % 25));
        prediction.push_back(i == wild ? 1e9f : float(i % 23) + 0.25f);
        rows.insert(rows.end(), {truth.back(), prediction.back()});
    }
    const std::vector<double> wide(truth.begin(), truth.end());
    Evaluator floats = fresh(), mixed = fresh(), interleaved = fresh();
    CHECK_STATUS(floats.push_many(truth, prediction), expected);
    CHECK_STATUS(mixed.push_many(wide, prediction), expected);
    CHECK_STATUS(interleaved.push_many(Column(rows, 2, 0), Column(rows, 2, 1)), expected);
    CHECK(*mixed.snapshot() == *floats.snapshot() && *interleaved.snapshot() == *floats.snapshot());
}

template <class Receiver> static void takes_any_numbers(Receiver r) {
    const int32_t truth[] = {1, 2};
    const int8_t quantised[] = {2, 3};
    const double wide[] = {1, 2};
    const float narrow[] = {2, 3};
    CHECK_OK(r.push_many(truth, quantised));
    CHECK_OK(r.push_many({1.f, 2.f}, {2.f, 3.f}));
    CHECK_OK(r.push_many({1, 2}, {2, 3.0}));
    CHECK_OK(r.push_many(wide, {2.f, 3.f}));
    CHECK_OK(r.push_many(Span(wide, 2), Span(narrow, 2)));
    CHECK_OK(r.push_many(Column({wide, 2}, 1, 0), Column(quantised, 1, 0)));
    CHECK_OK(r.push_many(std::vector<double>(), std::vector<float>()));

    CHECK_STATUS(r.push_many(truth, {1}), ORDEVAL_UNEQUAL_LENGTHS);
    CHECK_STATUS(r.push_many(Column(wide, 2, 2), Column(wide, 2, 0)), ORDEVAL_INVALID_ARGUMENT);
    CHECK_STATUS(r.push_many(Span<const double>(nullptr, 2), narrow), ORDEVAL_NULL_POINTER);
    CHECK(*r.count() == 12);
    CHECK_NEAR(*r.bias(), 1, 1e-14);
}

int main() {
    converted_as_one_batch(100, 100, ORDEVAL_OK);
    converted_as_one_batch(100, 1, ORDEVAL_WILD_PREDICTION);
    converted_as_one_batch(1, 99, ORDEVAL_SOME_REFUSED);
    converted_as_one_batch(99, 1, ORDEVAL_SOME_REFUSED);
    takes_any_numbers(fresh());
    takes_any_numbers(Moments());
    CHECK_STATUS(Evaluator().push_many(std::vector<double>(), std::vector<float>()),
                 ORDEVAL_NULL_POINTER);
}
