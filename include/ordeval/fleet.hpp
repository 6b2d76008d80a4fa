// Many recordings or devices: groups, totals and Prometheus text. Include <ordeval.hpp>, not this.
#ifndef ORDEVAL_FLEET_HPP
#define ORDEVAL_FLEET_HPP

#if __STDC_HOSTED__
#include <string>
#endif

#include "arrays.hpp"
#include "reader.hpp"

namespace ordeval {

using GroupMean = ordeval_group_mean;

/// Pooled, mean-of-groups and within-group values. It starts empty, and never allocates.
class Groups {
  public:
    ordeval_groups *native() noexcept { return &state_; }
    const ordeval_groups *native() const noexcept { return &state_; }

    template <class Storage> [[nodiscard]] Status add(const Reader<Storage> &group) noexcept {
        return ordeval_groups_add(&state_, group.native());
    }
    [[nodiscard]] Status add(const Moments &group) noexcept {
        return ordeval_groups_add_moments(&state_, group.native());
    }

    Result<uint64_t> count() const noexcept {
        return detail::get<uint64_t, ordeval_groups_count>(&state_);
    }
    Result<Counters> counters() const noexcept {
        return detail::get<Counters, ordeval_groups_counters>(&state_);
    }
    Result<double> pooled(Measure measure) const noexcept {
        return detail::get<double, ordeval_groups_pooled>(&state_, measure);
    }
    Result<GroupMean> mean(Measure measure) const noexcept {
        return detail::get<GroupMean, ordeval_groups_mean>(&state_, measure);
    }
    Result<double> within(Measure measure) const noexcept {
        return detail::get<double, ordeval_groups_within>(&state_, measure);
    }

  private:
    ordeval_groups state_ = {};
};

/// Merges evaluators and snapshots, each as one device. It copies and moves as an evaluator does.
template <class Storage> class BasicTotals {
  public:
    static Result<BasicTotals> make(const Config &config) {
        return detail::make<BasicTotals>(config);
    }
    [[nodiscard]] Status init(const Config &config) {
        const auto needed = [&] { return ordeval_totals_size(&config); };
        return storage_.init(needed, [&](void *memory, size_t size) {
            ordeval_totals *same_address;
            return ordeval_totals_init(memory, size, &config, &same_address);
        });
    }

    ordeval_totals *native() noexcept { return static_cast<ordeval_totals *>(storage_.data()); }
    const ordeval_totals *native() const noexcept {
        return static_cast<const ordeval_totals *>(storage_.data());
    }

    template <class Other> [[nodiscard]] Status merge(const Reader<Other> &device) noexcept {
        return ordeval_totals_merge(native(), device.native());
    }
    [[nodiscard]] Status merge_snapshot(Span<const uint8_t> snapshot) noexcept {
        return ordeval_totals_merge_snapshot(native(), snapshot.data(), snapshot.size());
    }

    Result<uint64_t> count() const noexcept {
        return detail::get<uint64_t, ordeval_totals_count>(native());
    }
    Result<uint64_t> devices() const noexcept {
        return detail::get<uint64_t, ordeval_totals_devices>(native());
    }
    Result<Counters> counters() const noexcept {
        return detail::get<Counters, ordeval_totals_counters>(native());
    }
    Result<Report> report() const noexcept {
        return detail::get<Report, ordeval_totals_report>(native());
    }
    Result<double> pooled(Measure measure) const noexcept {
        return detail::get<double, ordeval_totals_pooled>(native(), measure);
    }
    Result<Bounds> kendall_bounds() const noexcept {
        return detail::get_bounds<ordeval_totals_kendall_bounds>(native());
    }
    Result<GroupMean> mean(Measure measure) const noexcept {
        return detail::get<GroupMean, ordeval_totals_mean>(native(), measure);
    }
    Result<double> within(Measure measure) const noexcept {
        return detail::get<double, ordeval_totals_within>(native(), measure);
    }

  private:
    Storage storage_;
};

/// The bytes of `StaticTotals`, if the config is valid. `init` checks that.
constexpr size_t totals_size(const Config &config) noexcept {
    return ORDEVAL_TOTALS_(config.kind == ORDEVAL_ORDINAL, config.levels, config.prediction_levels, config.flags);
}

template <size_t bytes> using StaticTotals = BasicTotals<Static<bytes>>;
#if __STDC_HOSTED__
using Totals = BasicTotals<Heap>;
#endif

using Instance = ordeval_instance;
using Label = ordeval_label;

/// An evaluator with its labels. The instance points to both, so they must outlive it,
/// and a temporary does not compile.
inline Instance instance(EvaluatorView evaluator, KeptSpan<const Label> labels = {}) noexcept {
    Instance made = {};
    made.evaluator = evaluator.native();
    made.labels = labels.data();
    made.label_count = labels.size();
    return made;
}

/// Totals with their labels, likewise.
template <class Storage>
Instance instance(const BasicTotals<Storage> &totals, KeptSpan<const Label> labels = {}) noexcept {
    Instance made = instance(EvaluatorView(), labels);
    made.totals = totals.native();
    return made;
}
template <class Storage>
Instance instance(const BasicTotals<Storage> &&would_dangle, KeptSpan<const Label> = {}) = delete;

/// Writes Prometheus text and a NUL, and gives the text's length.
inline Result<size_t> prometheus(Span<const Instance> instances, Span<char> buffer) noexcept {
    return detail::get<size_t, ordeval_prometheus>(instances.data(), instances.size(),
                                                   buffer.data(), buffer.size());
}

#if __STDC_HOSTED__
namespace detail {
/// Asks `write` for the capacity that it needs, and then for its text.
template <class Write> Result<std::string> text(Write write) {
    return Result<std::string>([&](std::string &whole) {
        const auto needed = write({});
        if (needed.status() != ORDEVAL_SHORT_BUFFER) return needed.status();
        whole.resize(*needed);
        const auto length = write(whole);
        whole.resize(length.value_or(0));
        return length.status();
    });
}
} // namespace detail

/// Prometheus text in a new string.
inline Result<std::string> prometheus(Span<const Instance> instances) {
    return detail::text([&](Span<char> buffer) { return prometheus(instances, buffer); });
}
#endif

} // namespace ordeval

#endif
