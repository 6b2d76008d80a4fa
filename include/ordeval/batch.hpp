// Batches of pairs, whatever their types and layout. Include <ordeval.hpp>, not this.
#ifndef ORDEVAL_BATCH_HPP
#define ORDEVAL_BATCH_HPP

#include "memory.hpp"

namespace ordeval {

/// One column of a row-major tensor. `Column(output, 2, 1)` is the valence of interleaved
/// arousal and valence. It owns nothing.
template <class T> class Column {
  public:
    Column(KeptSpan<const T> tensor, size_t width, size_t index) noexcept {
        if (index >= width || tensor.size() % width != 0) return;
        data_ = tensor.size() != 0 ? tensor.data() + index : nullptr;
        size_ = tensor.size() / width;
        stride_ = width;
    }

    const T *data() const noexcept { return data_; }
    // Not `size`, or a column would pass for a contiguous range.
    size_t rows() const noexcept { return size_; }
    /// 0 if the index is outside the width, or the last row is cut short.
    size_t stride() const noexcept { return stride_; }

  private:
    const T *data_ = nullptr;
    size_t size_ = 0, stride_ = 0;
};

namespace detail {
template <class Range>
using Number = std::enable_if_t<std::is_arithmetic_v<Element<const Range>>,
                                std::remove_const_t<Element<const Range>>>;
}

template <class Range> Column(const Range &, size_t, size_t) -> Column<detail::Number<Range>>;
// For `{pointer, size}`.
Column(Span<const float>, size_t, size_t) -> Column<float>;
Column(Span<const double>, size_t, size_t) -> Column<double>;

namespace detail {

/// What `{a, b, c}` is taken for. A double holds any float or `int32_t` exactly.
using List = std::initializer_list<double>;

/// Calls a C function that takes two arrays of one length.
template <auto function, class Receiver, class Truth, class Prediction>
Status push_pairs(Receiver *receiver, Span<Truth> truth, Span<Prediction> prediction) noexcept {
    if (truth.size() != prediction.size()) return ORDEVAL_UNEQUAL_LENGTHS;
    return function(receiver, truth.data(), prediction.data(), truth.size());
}

template <class T, class U> Status check_columns(Column<T> truth, Column<U> prediction) noexcept {
    if (truth.stride() == 0 || prediction.stride() == 0) return ORDEVAL_INVALID_ARGUMENT;
    return truth.rows() == prediction.rows() ? ORDEVAL_OK : ORDEVAL_UNEQUAL_LENGTHS;
}

template <class Range> Column<Number<Range>> whole(const Range &range) noexcept {
    return {{std::data(range), std::size(range)}, 1, 0};
}

/// Pushes columns that no C function takes, a few rows at a time, through one that takes `As`.
/// The notice is that of one batch, but a refusal keeps the rows that went before it.
template <auto function, class As, class Receiver, class T, class U>
Status push_converted(Receiver *receiver, Column<T> truth, Column<U> prediction) noexcept {
    Status outcome = check_columns(truth, prediction);
    if (!outcome) return outcome;
    if (truth.rows() != 0 && !(truth.data() && prediction.data())) return ORDEVAL_NULL_POINTER;

    constexpr size_t chunk = 128 / sizeof(As);
    As x[chunk] = {}, y[chunk] = {};
    size_t row = 0;
    do { // Even an empty batch reports a receiver that is not set up.
        size_t n = 0;
        for (; n < chunk && row < truth.rows(); n++, row++) {
            x[n] = static_cast<As>(truth.data()[row * truth.stride()]);
            y[n] = static_cast<As>(prediction.data()[row * prediction.stride()]);
        }
        const Status status = function(receiver, x, y, n);
        if (!status) return status;
        if (outcome == ORDEVAL_OK || status == ORDEVAL_SOME_REFUSED) outcome = status;
    } while (row < truth.rows());
    return outcome;
}

} // namespace detail
} // namespace ordeval

#endif
