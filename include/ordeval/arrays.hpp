// Measures of values with no declared scale. Include <ordeval.hpp>, not this.
#ifndef ORDEVAL_ARRAYS_HPP
#define ORDEVAL_ARRAYS_HPP

#if __STDC_HOSTED__
#include <memory>
#endif

#include "batch.hpp"
#include "config.hpp"

namespace ordeval {

/// RMSE, MAE, CCC and Pearson's r of any finite floats or doubles. It starts empty.
class Moments {
  public:
    ordeval_moments *native() noexcept { return &state_; }
    const ordeval_moments *native() const noexcept { return &state_; }

    Status reset() noexcept { return ordeval_moments_reset(&state_); }
    Status push(double truth, double prediction) noexcept {
        return ordeval_moments_push_f64(&state_, truth, prediction);
    }
    /// For two floats alone, which the library widens more quickly than its caller can.
    template <class T, class = std::enable_if_t<std::is_same_v<T, float>>>
    Status push(T truth, T prediction) noexcept {
        return ordeval_moments_push(&state_, truth, prediction);
    }
    Status push_many(Span<const float> truth, Span<const float> prediction) noexcept {
        return detail::push_pairs<ordeval_moments_push_many>(&state_, truth, prediction);
    }
    Status push_many(Span<const double> truth, Span<const double> prediction) noexcept {
        return detail::push_pairs<ordeval_moments_push_many_f64>(&state_, truth, prediction);
    }
    /// Any two contiguous ranges of numbers, or `{a, b, c}`. Other types are converted to doubles.
    template <class X = detail::List, class Y = detail::List, class T = detail::Number<X>,
              class U = detail::Number<Y>>
    Status push_many(const X &truth, const Y &prediction) noexcept {
        if constexpr (std::is_same_v<T, U> &&
                      (std::is_same_v<T, float> || std::is_same_v<T, double>)) {
            return push_many(Span<const T>(truth), Span<const U>(prediction));
        } else {
            return push_many(detail::whole(truth), detail::whole(prediction));
        }
    }
    template <class T, class U> Status push_many(Column<T> truth, Column<U> prediction) noexcept {
        return detail::push_converted<ordeval_moments_push_many_f64, double>(&state_, truth,
                                                                             prediction);
    }
    [[nodiscard]] Status merge(const Moments &from) noexcept {
        return ordeval_moments_merge(&state_, &from.state_);
    }

    Result<uint64_t> count() const noexcept { return read<ordeval_moments_count, uint64_t>(); }
    Result<Counters> counters() const noexcept {
        return read<ordeval_moments_counters, Counters>();
    }
    Result<double> mse() const noexcept { return read<ordeval_moments_mse>(); }
    Result<double> rmse() const noexcept { return read<ordeval_moments_rmse>(); }
    Result<double> mae() const noexcept { return read<ordeval_moments_mae>(); }
    Result<double> bias() const noexcept { return read<ordeval_moments_bias>(); }
    Result<double> pearson() const noexcept { return read<ordeval_moments_pearson>(); }
    Result<double> ccc() const noexcept { return read<ordeval_moments_ccc>(); }
    Result<double> ccc_as(ordeval_ccc_variant variant) const noexcept {
        return read<ordeval_moments_ccc_as>(variant);
    }
    Result<double> truth_mean() const noexcept { return read<ordeval_moments_truth_mean>(); }
    Result<double> prediction_mean() const noexcept {
        return read<ordeval_moments_prediction_mean>();
    }
    Result<double> truth_variance() const noexcept {
        return read<ordeval_moments_truth_variance>();
    }
    Result<double> prediction_variance() const noexcept {
        return read<ordeval_moments_prediction_variance>();
    }

  private:
    template <auto function, class T = double, class... Inputs>
    Result<T> read(Inputs... inputs) const noexcept {
        return detail::get<T, function>(&state_, inputs...);
    }

    ordeval_moments state_ = {};
};

/// Exact rank measures of two whole arrays: any contiguous ranges, both of float or both of double.
namespace slice {

/// The length of the scratch array for `n` samples.
inline size_t scratch_words(size_t n) noexcept { return (ordeval_slice_scratch_size(n) + 7) / 8; }

#if __STDC_HOSTED__
/// Words on the heap that are not cleared, so the pages that no call needs cost nothing.
class Scratch {
  public:
    explicit Scratch(size_t words) : words_(new uint64_t[words]), size_(words) {}

    uint64_t *data() noexcept { return words_.get(); }
    size_t size() const noexcept { return words_ ? size_ : 0; }

  private:
    std::unique_ptr<uint64_t[]> words_;
    size_t size_;
};

/// Scratch for any number of calls on up to `n` samples.
inline Scratch make_scratch(size_t n) { return Scratch(scratch_words(n)); }
#endif

namespace detail {

template <class T, auto for_floats, auto for_doubles, class X, class Y, class... Options>
Result<T> rank(const X &truth, const Y &prediction, Span<uint64_t> scratch,
               Options... options) noexcept {
    using namespace ordeval::detail;
    const size_t n = std::size(truth), bytes = scratch.size() * sizeof(uint64_t);
    if (n != std::size(prediction)) return refuse<T>(ORDEVAL_UNEQUAL_LENGTHS);
    const auto *x = std::data(truth), *y = std::data(prediction);
    if constexpr (std::is_same_v<decltype(x), const float *>) {
        return get<T, for_floats>(x, y, n, options..., scratch.data(), bytes);
    } else {
        return get<T, for_doubles>(x, y, n, options..., scratch.data(), bytes);
    }
}

} // namespace detail

template <class X, class Y>
Result<double> kendall_tau_a(const X &truth, const Y &prediction, Span<uint64_t> scratch) noexcept {
    return detail::rank<double, ordeval_slice_kendall_tau_a, ordeval_slice_kendall_tau_a_f64>(
        truth, prediction, scratch);
}

template <class X, class Y>
Result<double> kendall_tau_b(const X &truth, const Y &prediction, Span<uint64_t> scratch) noexcept {
    return detail::rank<double, ordeval_slice_kendall_tau_b, ordeval_slice_kendall_tau_b_f64>(
        truth, prediction, scratch);
}

template <class X, class Y>
Result<double> spearman(const X &truth, const Y &prediction, Span<uint64_t> scratch) noexcept {
    return detail::rank<double, ordeval_slice_spearman, ordeval_slice_spearman_f64>(
        truth, prediction, scratch);
}

template <class X, class Y>
Result<ordeval_correlations> correlations(const X &truth, const Y &prediction,
                                          Span<uint64_t> scratch) noexcept {
    return detail::rank<ordeval_correlations, ordeval_slice_correlations,
                        ordeval_slice_correlations_f64>(truth, prediction, scratch);
}

template <class X, class Y>
Result<double> precision_at_k(const X &truth, const Y &prediction, const ordeval_precision_at &at,
                              Span<uint64_t> scratch) noexcept {
    return detail::rank<double, ordeval_slice_precision_at_k, ordeval_slice_precision_at_k_f64>(
        truth, prediction, scratch, &at);
}

/// A case is a truth at or above `cutoff`, which is first rounded to the arrays' type.
template <class X, class Y>
Result<double> auc(const X &truth, const Y &prediction, double cutoff,
                   Span<uint64_t> scratch) noexcept {
    using Value = std::decay_t<decltype(*std::data(truth))>;
    return detail::rank<double, ordeval_slice_auc, ordeval_slice_auc_f64>(
        truth, prediction, scratch, static_cast<Value>(cutoff));
}

} // namespace slice
} // namespace ordeval

#endif
