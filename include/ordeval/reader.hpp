// Everything that reads an evaluator. Include <ordeval.hpp>, not this.
#ifndef ORDEVAL_READER_HPP
#define ORDEVAL_READER_HPP

#include "config.hpp"

namespace ordeval {

using SnapshotTag = ordeval_snapshot_tag;

/// How far a save in chunks has got, and the snapshot's whole length.
struct Saver {
    ordeval_saver state;
    size_t length;
};

/// The reads that evaluators and their views share. A program links only those that it calls.
template <class Storage> class Reader {
  public:
    constexpr Reader() = default;
    constexpr explicit Reader(Storage storage) noexcept : storage_(std::move(storage)) {}
    /// Any evaluator converts to a view, which must not outlive it.
    template <class Other, class Self = Storage,
              class = std::enable_if_t<std::is_same_v<Self, Borrowed>>>
    Reader(const Reader<Other> &other) noexcept : storage_(other.native()) {}
    template <class Other, class Self = Storage,
              class = std::enable_if_t<std::is_same_v<Self, Borrowed> &&
                                       !std::is_same_v<Other, Borrowed>>>
    Reader(const Reader<Other> &&would_dangle) = delete;

    /// For the C functions.
    const ordeval_evaluator *native() const noexcept {
        return static_cast<const ordeval_evaluator *>(storage_.data());
    }

    Result<Config> config() const noexcept { return read<ordeval_get_config, Config>(); }
    Result<uint64_t> count() const noexcept { return read<ordeval_count, uint64_t>(); }
    Result<Counters> counters() const noexcept { return read<ordeval_get_counters, Counters>(); }
    Result<double> step() const noexcept { return read<ordeval_step>(); }

    // Any measure, or all of them. These link every formula.
    Result<double> measure(Measure which) const noexcept {
        return read<ordeval_get_measure>(which);
    }
    Result<ordeval_chance> chance(Measure which) const noexcept {
        return read<ordeval_get_chance, ordeval_chance>(which);
    }
    Result<Report> report() const noexcept { return read<ordeval_get_report, Report>(); }

    // Error and agreement.
    Result<double> mse() const noexcept { return read<ordeval_mse>(); }
    Result<double> rmse() const noexcept { return read<ordeval_rmse>(); }
    Result<double> mae() const noexcept { return read<ordeval_mae>(); }
    Result<double> bias() const noexcept { return read<ordeval_bias>(); }
    Result<double> nrmse() const noexcept { return read<ordeval_nrmse>(); }
    Result<double> macro_mae() const noexcept { return read<ordeval_macro_mae>(); }
    Result<double> macro_rmse() const noexcept { return read<ordeval_macro_rmse>(); }
    Result<double> pearson() const noexcept { return read<ordeval_pearson>(); }
    Result<double> ccc() const noexcept { return read<ordeval_ccc>(); }
    Result<double> ccc_as(ordeval_ccc_variant variant) const noexcept {
        return read<ordeval_ccc_as>(variant);
    }

    // Ranks.
    Result<double> kendall_tau_a() const noexcept { return read<ordeval_kendall_tau_a>(); }
    Result<double> kendall_tau_b() const noexcept { return read<ordeval_kendall_tau_b>(); }
    Result<double> kendall_tau_c() const noexcept { return read<ordeval_kendall_tau_c>(); }
    Result<double> gamma() const noexcept { return read<ordeval_gamma>(); }
    Result<double> somers_d_prediction() const noexcept {
        return read<ordeval_somers_d_prediction>();
    }
    Result<double> somers_d_truth() const noexcept { return read<ordeval_somers_d_truth>(); }
    Result<double> spearman() const noexcept { return read<ordeval_spearman>(); }
    Result<double> precision_top_tenth() const noexcept {
        return read<ordeval_precision_top_tenth>();
    }
    Result<double> precision_bottom_tenth() const noexcept {
        return read<ordeval_precision_bottom_tenth>();
    }
    Result<double> precision_at_k(const ordeval_precision_at &at) const noexcept {
        return read<ordeval_precision_at_k>(&at);
    }
    Result<Bounds> kendall_bounds() const noexcept { return bounds<ordeval_kendall_bounds>(); }
    Result<Bounds> kendall_tau_a_bounds() const noexcept {
        return bounds<ordeval_kendall_tau_a_bounds>();
    }
    Result<ordeval_binning> binning() const noexcept {
        return read<ordeval_get_binning, ordeval_binning>();
    }

    // Levels as classes.
    Result<double> accuracy() const noexcept { return read<ordeval_accuracy>(); }
    Result<double> accuracy_within_one() const noexcept {
        return read<ordeval_accuracy_within_one>();
    }
    Result<double> macro_accuracy() const noexcept { return read<ordeval_macro_accuracy>(); }
    Result<double> awa() const noexcept { return read<ordeval_awa>(); }
    Result<double> uar() const noexcept { return read<ordeval_uar>(); }
    Result<double> kappa() const noexcept { return read<ordeval_kappa>(); }
    Result<double> kappa_linear() const noexcept { return read<ordeval_kappa_linear>(); }
    Result<double> kappa_quadratic() const noexcept { return read<ordeval_kappa_quadratic>(); }
    Result<double> kappa_weighted(Span<const double> weights) const noexcept {
        return read<ordeval_kappa_weighted>(weights.data(), weights.size());
    }
    Result<double> level_recall(uint32_t level) const noexcept {
        return read<ordeval_level_recall>(level);
    }
    Result<double> level_precision(uint32_t level) const noexcept {
        return read<ordeval_level_precision>(level);
    }
    [[nodiscard]] Status confusion(Span<uint64_t> cells) const noexcept {
        return ordeval_confusion(native(), cells.data(), cells.size());
    }

    // Bands as classes: those of the config, unless others are given.
    Result<Bands> make_bands(Span<const float> starts) const noexcept {
        return read<ordeval_make_bands, Bands>(starts.data(), starts.size());
    }
    Result<uint32_t> band_count(const Bands *bands = nullptr) const noexcept {
        return read<ordeval_band_count, uint32_t>(bands);
    }
    Result<double> band_accuracy(const Bands *bands = nullptr) const noexcept {
        return read<ordeval_band_accuracy>(bands);
    }
    Result<double> band_accuracy_within_one(const Bands *bands = nullptr) const noexcept {
        return read<ordeval_band_accuracy_within_one>(bands);
    }
    Result<double> band_macro_accuracy(const Bands *bands = nullptr) const noexcept {
        return read<ordeval_band_macro_accuracy>(bands);
    }
    Result<double> band_awa(const Bands *bands = nullptr) const noexcept {
        return read<ordeval_band_awa>(bands);
    }
    Result<double> band_uar(const Bands *bands = nullptr) const noexcept {
        return read<ordeval_band_uar>(bands);
    }
    Result<double> band_kappa(const Bands *bands = nullptr) const noexcept {
        return read<ordeval_band_kappa>(bands);
    }
    Result<double> band_kappa_linear(const Bands *bands = nullptr) const noexcept {
        return read<ordeval_band_kappa_linear>(bands);
    }
    Result<double> band_kappa_quadratic(const Bands *bands = nullptr) const noexcept {
        return read<ordeval_band_kappa_quadratic>(bands);
    }
    Result<double> band_recall(uint32_t band, const Bands *bands = nullptr) const noexcept {
        return read<ordeval_band_recall>(bands, band);
    }
    Result<double> band_precision(uint32_t band, const Bands *bands = nullptr) const noexcept {
        return read<ordeval_band_precision>(bands, band);
    }
    Result<double> band_kappa_weighted(Span<const double> weights,
                                       const Bands *bands = nullptr) const noexcept {
        return read<ordeval_band_kappa_weighted>(bands, weights.data(), weights.size());
    }
    Result<ordeval_chance> band_chance(Measure which, const Bands *bands = nullptr) const noexcept {
        return read<ordeval_band_chance, ordeval_chance>(bands, which);
    }
    [[nodiscard]] Status band_confusion(Span<uint64_t> cells,
                                        const Bands *bands = nullptr) const noexcept {
        return ordeval_band_confusion(native(), bands, cells.data(), cells.size());
    }

    // Screening at the config's cut-off.
    Result<Screening> screening() const noexcept {
        return read<ordeval_get_screening, Screening>();
    }
    Result<double> sensitivity() const noexcept { return read<ordeval_sensitivity>(); }
    Result<double> specificity() const noexcept { return read<ordeval_specificity>(); }
    Result<double> ppv() const noexcept { return read<ordeval_ppv>(); }
    Result<double> npv() const noexcept { return read<ordeval_npv>(); }
    Result<double> f1() const noexcept { return read<ordeval_f1>(); }
    Result<double> auc() const noexcept { return read<ordeval_auc>(); }

    // Rounded to a float, for firmware that keeps to them.
    Result<float> rmse_f32() const noexcept { return read<ordeval_rmse_f32, float>(); }
    Result<float> mae_f32() const noexcept { return read<ordeval_mae_f32, float>(); }
    Result<float> bias_f32() const noexcept { return read<ordeval_bias_f32, float>(); }
    Result<float> pearson_f32() const noexcept { return read<ordeval_pearson_f32, float>(); }
    Result<float> ccc_f32() const noexcept { return read<ordeval_ccc_f32, float>(); }
    Result<float> kendall_tau_b_f32() const noexcept {
        return read<ordeval_kendall_tau_b_f32, float>();
    }
    Result<float> spearman_f32() const noexcept { return read<ordeval_spearman_f32, float>(); }
    Result<float> accuracy_f32() const noexcept { return read<ordeval_accuracy_f32, float>(); }
    Result<float> uar_f32() const noexcept { return read<ordeval_uar_f32, float>(); }
    Result<float> kappa_quadratic_f32() const noexcept {
        return read<ordeval_kappa_quadratic_f32, float>();
    }
    Result<float> measure_f32(Measure which) const noexcept {
        return read<ordeval_get_measure_f32, float>(which);
    }

    // Confidence intervals. `interval` serves every measure that has one, and links them all.
    Result<Bounds> interval(Measure which, double level = 0.95) const noexcept {
        return bounds<ordeval_interval>(which, level);
    }
    Result<double> standard_error(Measure which) const noexcept {
        return read<ordeval_standard_error>(which);
    }
    Result<Bounds> mse_interval(double level = 0.95) const noexcept {
        return bounds<ordeval_mse_interval>(level);
    }
    Result<Bounds> rmse_interval(double level = 0.95) const noexcept {
        return bounds<ordeval_rmse_interval>(level);
    }
    Result<Bounds> nrmse_interval(double level = 0.95) const noexcept {
        return bounds<ordeval_nrmse_interval>(level);
    }
    Result<Bounds> mae_interval(double level = 0.95) const noexcept {
        return bounds<ordeval_mae_interval>(level);
    }
    Result<Bounds> bias_interval(double level = 0.95) const noexcept {
        return bounds<ordeval_bias_interval>(level);
    }
    Result<Bounds> pearson_interval(double level = 0.95) const noexcept {
        return bounds<ordeval_pearson_interval>(level);
    }
    Result<Bounds> ccc_interval(double level = 0.95) const noexcept {
        return bounds<ordeval_ccc_interval>(level);
    }
    Result<Bounds> kendall_tau_a_interval(double level = 0.95) const noexcept {
        return bounds<ordeval_kendall_tau_a_interval>(level);
    }
    Result<Bounds> kendall_tau_b_interval(double level = 0.95) const noexcept {
        return bounds<ordeval_kendall_tau_b_interval>(level);
    }
    Result<Bounds> kendall_tau_c_interval(double level = 0.95) const noexcept {
        return bounds<ordeval_kendall_tau_c_interval>(level);
    }
    Result<Bounds> gamma_interval(double level = 0.95) const noexcept {
        return bounds<ordeval_gamma_interval>(level);
    }
    Result<Bounds> somers_d_prediction_interval(double level = 0.95) const noexcept {
        return bounds<ordeval_somers_d_prediction_interval>(level);
    }
    Result<Bounds> somers_d_truth_interval(double level = 0.95) const noexcept {
        return bounds<ordeval_somers_d_truth_interval>(level);
    }
    Result<Bounds> spearman_interval(double level = 0.95) const noexcept {
        return bounds<ordeval_spearman_interval>(level);
    }
    Result<Bounds> kappa_interval(double level = 0.95) const noexcept {
        return bounds<ordeval_kappa_interval>(level);
    }
    Result<Bounds> kappa_linear_interval(double level = 0.95) const noexcept {
        return bounds<ordeval_kappa_linear_interval>(level);
    }
    Result<Bounds> kappa_quadratic_interval(double level = 0.95) const noexcept {
        return bounds<ordeval_kappa_quadratic_interval>(level);
    }
    Result<Bounds> band_kappa_interval(double level = 0.95) const noexcept {
        return bounds<ordeval_band_kappa_interval>(level);
    }
    Result<Bounds> band_kappa_linear_interval(double level = 0.95) const noexcept {
        return bounds<ordeval_band_kappa_linear_interval>(level);
    }
    Result<Bounds> band_kappa_quadratic_interval(double level = 0.95) const noexcept {
        return bounds<ordeval_band_kappa_quadratic_interval>(level);
    }
    Result<Bounds> sensitivity_interval(double level = 0.95) const noexcept {
        return bounds<ordeval_sensitivity_interval>(level);
    }
    Result<Bounds> specificity_interval(double level = 0.95) const noexcept {
        return bounds<ordeval_specificity_interval>(level);
    }
    Result<Bounds> ppv_interval(double level = 0.95) const noexcept {
        return bounds<ordeval_ppv_interval>(level);
    }
    Result<Bounds> npv_interval(double level = 0.95) const noexcept {
        return bounds<ordeval_npv_interval>(level);
    }
    Result<Bounds> f1_interval(double level = 0.95) const noexcept {
        return bounds<ordeval_f1_interval>(level);
    }
    Result<Bounds> auc_interval(double level = 0.95) const noexcept {
        return bounds<ordeval_auc_interval>(level);
    }
    Result<Bounds> kappa_weighted_interval(Span<const double> weights,
                                           double level = 0.95) const noexcept {
        return bounds<ordeval_kappa_weighted_interval>(weights.data(), weights.size(), level);
    }
    Result<Bounds> band_interval(Measure which, const Bands *bands = nullptr,
                                 double level = 0.95) const noexcept {
        return bounds<ordeval_band_interval>(bands, which, level);
    }
    Result<Bounds> band_kappa_weighted_interval(Span<const double> weights,
                                                const Bands *bands = nullptr,
                                                double level = 0.95) const noexcept {
        return bounds<ordeval_band_kappa_weighted_interval>(bands, weights.data(), weights.size(),
                                                            level);
    }

    /// Writes a snapshot, and gives its length. `Config::snapshot_max_size` bytes always suffice.
    /// With `ORDEVAL_SHORT_BUFFER`, `*` still gives the length.
    Result<size_t> save(Span<uint8_t> buffer, ordeval_snapshot_form form = {},
                        const SnapshotTag &tag = {}) const noexcept {
        return read<ordeval_save_as, size_t>(form, &tag, buffer.data(), buffer.size());
    }
#if __STDC_HOSTED__
    /// A snapshot in a new vector.
    Result<std::vector<uint8_t>> snapshot(ordeval_snapshot_form form = {},
                                          const SnapshotTag &tag = {}) const {
        return Result<std::vector<uint8_t>>([&](std::vector<uint8_t> &bytes) {
            const auto needed = save({}, form, tag);
            if (needed.status() != ORDEVAL_SHORT_BUFFER) return needed.status();
            bytes.resize(*needed);
            return save(bytes, form, tag).status();
        });
    }
#endif
    Result<Saver> save_begin(ordeval_snapshot_form form = {},
                             const SnapshotTag &tag = {}) const noexcept {
        return Result<Saver>([&](Saver &saver) {
            return ordeval_save_begin(native(), form, &tag, &saver.state, &saver.length);
        });
    }
    /// Writes the next chunk, and gives its length: 0 after the last.
    Result<size_t> save_next(Saver &saver, Span<uint8_t> chunk) const noexcept {
        return read<ordeval_save_next, size_t>(&saver.state, chunk.data(), chunk.size());
    }

  protected:
    Storage storage_;

  private:
    template <auto function, class T = double, class... Inputs>
    Result<T> read(Inputs... inputs) const noexcept {
        return detail::get<T, function>(native(), inputs...);
    }
    template <auto function, class... Inputs>
    Result<Bounds> bounds(Inputs... inputs) const noexcept {
        return detail::get_bounds<function>(native(), inputs...);
    }
};

/// Reads an evaluator that lives elsewhere, such as inside a monitor.
using EvaluatorView = Reader<Borrowed>;

} // namespace ordeval

#endif
