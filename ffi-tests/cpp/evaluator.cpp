// Storage, results, batches and snapshots of the C++ evaluator.
#include <array>
#include <cstring>
#include <new>

#include "check.hpp"

using namespace ordeval;

static size_t allocations = 0;

// Out of line, or GCC takes `free` for a mismatch with `new`.
[[gnu::noinline]] void *operator new(size_t size) { return ++allocations, malloc(size); }
[[gnu::noinline]] void operator delete(void *memory) noexcept { free(memory); }
[[gnu::noinline]] void operator delete(void *memory, size_t) noexcept { free(memory); }

constexpr Config phq8 = Config::phq8();
using Fixed = StaticEvaluator<phq8.size()>;

static_assert(sizeof(Fixed) == phq8.size() && alignof(Fixed) == 8);
static_assert(std::is_trivially_copyable_v<Fixed>);
static_assert(std::is_nothrow_move_constructible_v<Evaluator>);
static_assert(!std::is_convertible_v<Result<double>, double>);
static_assert(!std::is_convertible_v<std::vector<double> &, Span<const float>>);
static_assert(!std::is_convertible_v<const std::vector<uint8_t> &, Span<uint8_t>>);

template <class E> static void copies_are_deep() {
    E first = *E::make(phq8);
    CHECK_OK(first.push(1, 2));
    E second = first;
    CHECK_OK(second.push(3, 6));
    CHECK(*first.count() == 1 && *second.mae() == 2);
    first = second;
    const E third = std::move(second);
    CHECK_OK(first.merge(third));
    CHECK(*first.count() == 4 && *third.count() == 2);
    CHECK_STATUS(first.merge(first), ORDEVAL_OVERLAP);

    CHECK_STATUS(first.init(Config::ordinal(3, 3)), ORDEVAL_INVALID_CONFIG);
    CHECK_STATUS(E::make(Config::ordinal(INT32_MIN, INT32_MAX)), ORDEVAL_INVALID_CONFIG);
    CHECK(*first.count() == 4);
    CHECK_OK(first.reset());
    CHECK(*first.count() == 0);
}

static void empty_objects_refuse() {
    static Fixed fixed;
    CHECK_STATUS(fixed.push(1, 1), ORDEVAL_NOT_INITIALISED);
    CHECK_STATUS(fixed.init(Config::bdi()), ORDEVAL_SHORT_BUFFER);
    Evaluator source = *Evaluator::make(phq8);
    const size_t before = allocations;
    Evaluator target = std::move(source);
    CHECK_OK(target.push(1, 1));
    CHECK(allocations == before);
    CHECK_STATUS(source.rmse(), ORDEVAL_NULL_POINTER);
    CHECK_STATUS(source.snapshot(), ORDEVAL_NULL_POINTER);
}

static void results_carry_their_status() {
    Fixed e = *Fixed::make(phq8);
    CHECK(!e.rmse() && e.rmse().status() == ORDEVAL_NO_SAMPLES);
    CHECK(isnan(*e.rmse()) && e.rmse().value_or(-1) == -1);
    CHECK(std::string_view(e.rmse().status().name()) == "no samples");
    const Status wild = e.push(1, 1e9f), refused = e.push(NAN, 1);
    CHECK(wild && wild.is_notice() && wild != ORDEVAL_OK);
    CHECK(!refused && !refused.is_notice() && refused == ORDEVAL_TRUTH_NAN);
    CHECK(e.counters()->wild_predictions == 1 && e.counters()->bad_truth == 1);
}

static void builders_match_c() {
    constexpr Config built = Config::continuous(-1, 1, 16)
                                 .with_prediction_levels(32)
                                 .with_window(9)
                                 .with_flags(ORDEVAL_WINDOW_TABLE)
                                 .with_output_range(-128, 127);
    CHECK(built.size() == ordeval_size(&built));
    CHECK(built.snapshot_max_size() == ordeval_snapshot_max_size(&built));
    const Config kept = *Evaluator::make(built)->config();
    CHECK(kept.window == 9 && kept.prediction_levels == 32 && kept.flags == ORDEVAL_WINDOW_TABLE);
    CHECK(kept.output_low == -128 && kept.output_high == 127);
    Config banded = phq8;
    CHECK_OK(banded.set_bands({0, 10}));
    CHECK(*Evaluator::make(banded)->band_count() == 2);
}

static void presets_match_c() {
    constexpr Config ours[] = {Config::phq8(), Config::phq9(), Config::bdi(), Config::bdi2(),
                               Config::affect()};
    const Config theirs[] = {ordeval_config_phq8(), ordeval_config_phq9(), ordeval_config_bdi(),
                             ordeval_config_bdi2(), ordeval_config_affect()};
    CHECK(memcmp(ours, theirs, sizeof ours) == 0);
}

static void batches_take_any_contiguous_range() {
    const float truth[] = {1, 2, 3};
    const std::array<float, 3> prediction = {2, 3, 4};
    const std::vector<double> wide_truth = {1, 2, 3}, wide_prediction = {2, 3, 4};
    const int8_t quantised[] = {2, 3, 4};
    const float rows[] = {9, 1, 2, 9, 2, 3, 9, 3, 4};

    Fixed e = *Fixed::make(phq8);
    CHECK_OK(e.push_many(truth, prediction));
    CHECK_OK(e.push_many(wide_truth, wide_prediction));
    CHECK_OK(e.push_many({truth, 3}, {prediction.data(), 3}));
    CHECK_OK(e.push_many(truth, quantised));
    CHECK_OK(e.push_many(Column(rows, 3, 1), Column(rows, 3, 2)));
    CHECK_OK(e.push_i32(1, 2));
    CHECK_OK(e.push_i32(2, 3));
    CHECK_OK(e.push_quantised(3, 4));
    CHECK_OK(e.push_many(std::vector<float>(), std::vector<float>()));

    CHECK_STATUS(e.push_many(truth, rows), ORDEVAL_UNEQUAL_LENGTHS);
    CHECK_STATUS(e.push_many(Column(rows, 1, 0), Column(rows, 3, 0)), ORDEVAL_UNEQUAL_LENGTHS);
    for (const Column bad : {Column(rows, 3, 3), Column(rows, 2, 0), Column(rows, 0, 0)}) {
        CHECK_STATUS(e.push_many(bad, bad), ORDEVAL_INVALID_ARGUMENT);
    }
    CHECK(*e.count() == 18 && *e.bias() == 1);
    CHECK_NEAR(*e.ccc(), 4.0 / 7, 1e-15);
}

static void snapshots_round_trip() {
    const size_t before = allocations;
    Fixed e = *Fixed::make(phq8);
    CHECK_OK(e.push(3, 5));
    uint8_t buffer[phq8.snapshot_max_size()];
    const size_t length = *e.save(buffer, ORDEVAL_SNAPSHOT_FORM_FULL, {7, 0, 0});
    CHECK(*snapshot_length(buffer) == length && allocations == before);

    const auto info = snapshot_info({buffer, length});
    CHECK(info && info->tag.device == 7);
    Evaluator loaded = *Evaluator::make(info->config);
    CHECK_STATUS(loaded.load(buffer), ORDEVAL_SNAPSHOT_DAMAGED);
    CHECK_OK(loaded.load({buffer, length}));
    const std::vector<uint8_t> bytes = *e.snapshot();
    CHECK(*loaded.snapshot() == bytes && bytes.size() == length);
    CHECK(e.snapshot(ORDEVAL_SNAPSHOT_FORM_SUMS_ONLY)->size() == ORDEVAL_SNAPSHOT_SUMS_SIZE);
    CHECK_OK(loaded.merge_snapshot(bytes));
    CHECK(*loaded.count() == 2 && *loaded.rmse() == 2);

    Saver saver = *e.save_begin();
    std::vector<uint8_t> joined;
    uint8_t chunk[20];
    while (const size_t n = *e.save_next(saver, chunk))
        joined.insert(joined.end(), chunk, chunk + n);
    CHECK(joined == bytes && saver.length == length);
}

int main() {
    copies_are_deep<Fixed>();
    copies_are_deep<Evaluator>();
    empty_objects_refuse();
    results_carry_their_status();
    builders_match_c();
    presets_match_c();
    batches_take_any_contiguous_range();
    snapshots_round_trip();
}
