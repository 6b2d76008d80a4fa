// Configs, whose sizes are known at compile time. Include <ordeval.hpp>, not this.
#ifndef ORDEVAL_CONFIG_HPP
#define ORDEVAL_CONFIG_HPP

#include "memory.hpp"

namespace ordeval {

using Bands = ordeval_bands;
using Counters = ordeval_counters;
using Measure = ordeval_measure;
using Report = ordeval_report;
using Screening = ordeval_screening;

/// The name of a measure's method; null for an unknown measure.
inline const char *key(Measure measure) noexcept { return ordeval_measure_key(measure); }

inline Result<ordeval_better> better(Measure measure) noexcept {
    return detail::get<ordeval_better, ordeval_measure_better>(measure);
}

/// What an evaluator keeps: an `ordeval_config`, with builders.
struct Config : ordeval_config {
    constexpr Config(const ordeval_config &config = {}) noexcept : ordeval_config(config) {}

    static constexpr Config ordinal(int32_t lowest, int32_t highest) noexcept {
        return ordeval_config ORDEVAL_CONFIG_ORDINAL(int64_t{lowest}, int64_t{highest}, 0, 0, 0);
    }
    static constexpr Config continuous(float lowest, float highest, uint32_t bins) noexcept {
        return ordeval_config ORDEVAL_CONFIG_CONTINUOUS(lowest, highest, bins, 0, 0, 0);
    }
    // The C presets are functions, which a constant cannot call. A test holds these to them.
    static constexpr Config phq8() noexcept { return totals(24, {{5, 10, 15, 20}}); }
    static constexpr Config phq9() noexcept { return totals(27, {{5, 10, 15, 20}}); }
    static constexpr Config bdi() noexcept { return totals(63, {{10, 19, 30}}); }
    static constexpr Config bdi2() noexcept { return totals(63, {{14, 20, 29}}); }
    static constexpr Config affect() noexcept { return continuous(-1, 1, 64); }

    [[nodiscard]] constexpr Config with_window(uint32_t samples) const noexcept {
        Config copy = *this;
        copy.window = samples;
        return copy;
    }
    [[nodiscard]] constexpr Config with_prediction_levels(uint32_t bins) const noexcept {
        Config copy = *this;
        copy.prediction_levels = bins;
        return copy;
    }
    /// Adds flags, such as `ORDEVAL_INTERVALS`, to those that are set.
    [[nodiscard]] constexpr Config with_flags(uint32_t more) const noexcept {
        Config copy = *this;
        copy.flags |= more;
        return copy;
    }
    [[nodiscard]] constexpr Config with_output_range(float low, float high) const noexcept {
        Config copy = *this;
        copy.output_low = low;
        copy.output_high = high;
        return copy;
    }
    [[nodiscard]] Status set_bands(Span<const float> starts) noexcept {
        return ordeval_config_set_bands(this, starts.data(), starts.size());
    }
    [[nodiscard]] Status set_cutoff(float cutoff) noexcept {
        return ordeval_config_set_cutoff(this, cutoff);
    }

    /// The bytes of a `StaticEvaluator`, if the config is valid. `init` checks that.
    constexpr size_t size() const noexcept {
        return ORDEVAL_SIZE_(kind == ORDEVAL_ORDINAL, levels, prediction_levels, window, flags);
    }
    /// The most bytes of a full snapshot, if the config is valid.
    constexpr size_t snapshot_max_size() const noexcept {
        return ORDEVAL_SAVED_(kind == ORDEVAL_ORDINAL, levels, prediction_levels, window, flags);
    }

  private:
    static constexpr Config totals(int32_t highest, const Bands &severity) noexcept {
        Config config = ordinal(0, highest);
        config.bands = severity;
        return config;
    }
};

} // namespace ordeval

#endif
