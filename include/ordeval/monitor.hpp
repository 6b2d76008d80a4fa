// The monitor: recent scores, late labels and alarms. Include <ordeval.hpp>, not this.
#ifndef ORDEVAL_MONITOR_HPP
#define ORDEVAL_MONITOR_HPP

#include "fleet.hpp"

namespace ordeval {

using Event = ordeval_event;
using MonitorOptions = ordeval_monitor_options;
using Rule = ordeval_rule;

/// The bytes of a `StaticMonitor`, if the config and options are valid. `init` checks that.
constexpr size_t monitor_size(const Config &config, const MonitorOptions &options = {}) noexcept {
    return ORDEVAL_MONITOR_SIZE(config.size(), options.buckets, options.pending, options.slices);
}

/// The most bytes that `save` writes.
constexpr size_t monitor_saved_max_size(const Config &config,
                                        const MonitorOptions &options = {}) noexcept {
    return ORDEVAL_MONITOR_SAVED_MAX_SIZE(config.snapshot_max_size(), options.buckets,
                                          options.pending, options.slices);
}

/// The name of a measure or a signal, such as an event's `subject`.
inline const char *subject_name(uint32_t subject) noexcept { return ordeval_subject_name(subject); }

/// A rule's name for logs, such as `ccc<0.1`.
struct RuleName {
    char text[ORDEVAL_RULE_NAME_SIZE];
};

/// How far a monitor's save in chunks has got, and its whole length.
struct MonitorSaver {
    ordeval_monitor_saver state;
    size_t length;
};

/// Scores a model's recent predictions and raises alarms. It copies and moves as an evaluator does.
template <class Storage> class BasicMonitor {
  public:
    static Result<BasicMonitor> make(const Config &config, const MonitorOptions &options = {}) {
        return detail::make<BasicMonitor>(config, options);
    }
    [[nodiscard]] Status init(const Config &config, const MonitorOptions &options = {}) {
        const auto needed = [&] { return ordeval_monitor_size(&config, &options); };
        return storage_.init(needed, [&](void *memory, size_t size) {
            ordeval_monitor *same_address;
            return ordeval_monitor_init(memory, size, &config, &options, &same_address);
        });
    }

    ordeval_monitor *native() noexcept { return static_cast<ordeval_monitor *>(storage_.data()); }
    const ordeval_monitor *native() const noexcept {
        return static_cast<const ordeval_monitor *>(storage_.data());
    }

    // Samples and time.
    Status reset() noexcept { return ordeval_monitor_reset(native()); }
    Status push(uint64_t time, float truth, float prediction) noexcept {
        return ordeval_monitor_push(native(), time, truth, prediction);
    }
    Status predict(uint64_t time, float prediction) noexcept {
        return ordeval_monitor_predict(native(), time, prediction);
    }
    /// Gives the prediction that the label joined.
    Result<float> label(uint64_t stamp, float truth) noexcept {
        return detail::get<float, ordeval_monitor_label>(native(), stamp, truth);
    }
    /// Gives the mean prediction that the label joined.
    Result<float> label_interval(uint64_t start, uint64_t end, float truth) noexcept {
        return detail::get<float, ordeval_monitor_label_interval>(native(), start, end, truth);
    }
    Status tick(uint64_t time) noexcept { return ordeval_monitor_tick(native(), time); }
    /// Counts an input that could not be read.
    Status skip(uint64_t time) noexcept { return ordeval_monitor_skip(native(), time); }
    /// Counts inputs that never arrived.
    Status lose(uint32_t count) noexcept { return ordeval_monitor_lose(native(), count); }

    /// Writes all that the monitor holds, and gives its length.
    Result<size_t> save(Span<uint8_t> buffer) const noexcept {
        return ask<ordeval_monitor_save, size_t>(buffer.data(), buffer.size());
    }
#if __STDC_HOSTED__
    /// The same in a new vector.
    Result<std::vector<uint8_t>> save() const {
        return Result<std::vector<uint8_t>>([&](std::vector<uint8_t> &bytes) {
            bytes.resize(*save({}));
            return save(bytes).status();
        });
    }
#endif
    Result<MonitorSaver> save_begin(const SnapshotTag &tag = {}) const noexcept {
        return Result<MonitorSaver>([&](MonitorSaver &saver) {
            return ordeval_monitor_save_begin(native(), &tag, &saver.state, &saver.length);
        });
    }
    /// Writes the next chunk, and gives its length: 0 after the last.
    Result<size_t> save_next(MonitorSaver &saver, Span<uint8_t> chunk) const noexcept {
        return ask<ordeval_monitor_save_next, size_t>(&saver.state, chunk.data(), chunk.size());
    }
    /// Carries on from the bytes of `save`, or from a snapshot of `evaluator()`.
    [[nodiscard]] Status load(uint64_t time, Span<const uint8_t> saved) noexcept {
        return ordeval_monitor_load(native(), time, saved.data(), saved.size());
    }

    /// The samples being scored. The view follows the monitor, and must not outlive it.
    EvaluatorView evaluator() const & noexcept {
        return EvaluatorView(
            Borrowed(*ask<ordeval_monitor_evaluator, const ordeval_evaluator *>()));
    }
    EvaluatorView evaluator() const && = delete;
    /// A `Measure`, an `ordeval_signal`, or the `subject` of an event or a rule.
    Result<double> read(uint32_t subject) const noexcept {
        return ask<ordeval_monitor_read, double>(subject);
    }
    Result<MonitorOptions> options() const noexcept {
        return ask<ordeval_monitor_get_options, MonitorOptions>();
    }
    Result<ordeval_monitor_counters> counters() const noexcept {
        return ask<ordeval_monitor_get_counters, ordeval_monitor_counters>();
    }

    /// The oldest event: `while (auto event = monitor.poll())`.
    Result<Event> poll() noexcept { return detail::get<Event, ordeval_monitor_poll>(native()); }
    /// A bit for each rule whose alarm is raised.
    Result<uint32_t> raised() const noexcept { return ask<ordeval_monitor_raised, uint32_t>(); }
    Result<ordeval_verdict> verdict(size_t index) const noexcept {
        return ask<ordeval_monitor_verdict, ordeval_verdict>(index);
    }

    // Rules.
    Result<size_t> rule_count() const noexcept { return ask<ordeval_monitor_rule_count, size_t>(); }
    Result<Rule> rule(size_t index) const noexcept {
        return ask<ordeval_monitor_get_rule, Rule>(index);
    }
    Result<RuleName> rule_name(size_t index) const noexcept {
        return Result<RuleName>([&](RuleName &name) {
            return ordeval_monitor_rule_name(native(), index, name.text, sizeof name.text);
        });
    }
    /// `set_rule`, without linking the rank and class formulas.
    [[nodiscard]] Status set_basic_rule(size_t index, const Rule &basic) noexcept {
        return ordeval_monitor_set_basic_rule(native(), index, &basic);
    }
    [[nodiscard]] Status add_rule(const Rule &added) noexcept {
        return ordeval_monitor_add_rule(native(), &added);
    }
    [[nodiscard]] Status set_rule(size_t index, const Rule &replacement) noexcept {
        return ordeval_monitor_set_rule(native(), index, &replacement);
    }
    [[nodiscard]] Status set_rules(Span<const Rule> rules) noexcept {
        return ordeval_monitor_set_rules(native(), rules.data(), rules.size());
    }

    // Learning, and fitting the rules to a healthy reference.
    Status relearn() noexcept { return ordeval_monitor_relearn(native()); }
    Status start_fit() noexcept { return ordeval_monitor_start_fit(native()); }
    /// Gives a bit for each rule that was fitted.
    Result<uint32_t> finish_fit(double margin = ORDEVAL_FIT_MARGIN) noexcept {
        return detail::get<uint32_t, ordeval_monitor_finish_fit>(native(), margin);
    }
    Result<ordeval_prediction_histogram> reference() const noexcept {
        return ask<ordeval_monitor_get_reference, ordeval_prediction_histogram>();
    }
    [[nodiscard]] Status set_reference(const ordeval_prediction_histogram &histogram) noexcept {
        return ordeval_monitor_set_reference(native(), &histogram);
    }

  private:
    template <auto function, class T, class... Inputs>
    Result<T> ask(Inputs... inputs) const noexcept {
        return detail::get<T, function>(native(), inputs...);
    }

    Storage storage_;
};

/// Holds its memory inside itself: `StaticMonitor<monitor_size(config, options)>`.
template <size_t bytes> using StaticMonitor = BasicMonitor<Static<bytes>>;
#if __STDC_HOSTED__
using Monitor = BasicMonitor<Heap>;
#endif

using MonitorInstance = ordeval_monitor_instance;

/// A monitor with its labels, for `monitor_prometheus`. Both must outlive the instance.
template <class Storage>
MonitorInstance instance(const BasicMonitor<Storage> &monitor,
                         KeptSpan<const Label> labels = {}) noexcept {
    return {monitor.native(), labels.data(), labels.size()};
}
template <class Storage>
MonitorInstance instance(const BasicMonitor<Storage> &&, KeptSpan<const Label> = {}) = delete;

/// `prometheus` for monitors, with their counters, rules and alarms.
inline Result<size_t> monitor_prometheus(Span<const MonitorInstance> instances,
                                         Span<char> buffer) noexcept {
    return detail::get<size_t, ordeval_monitor_prometheus>(instances.data(), instances.size(),
                                                           buffer.data(), buffer.size());
}

#if __STDC_HOSTED__
inline Result<std::string> monitor_prometheus(Span<const MonitorInstance> instances) {
    return detail::text([&](Span<char> buffer) { return monitor_prometheus(instances, buffer); });
}
#endif

} // namespace ordeval

#endif
