// Views of the caller's arrays, and storage for the library's objects. Include <ordeval.hpp>.
#ifndef ORDEVAL_MEMORY_HPP
#define ORDEVAL_MEMORY_HPP

#include <initializer_list>
#include <iterator>
#if __STDC_HOSTED__
#include <vector>
#endif

#include "result.hpp"

namespace ordeval {

namespace detail {
template <class Range>
using Element = std::remove_pointer_t<decltype(std::data(std::declval<Range &>()))>;
}

/// An argument that takes any contiguous range of `T`, `{pointer, size}` or `{a, b, c}`.
/// It owns nothing.
template <class T> class Span {
  public:
    constexpr Span() noexcept = default;
    constexpr Span(T *data, size_t size) noexcept : data_(data), size_(size) {}
    template <class U = T, class = std::enable_if_t<std::is_const_v<U>>>
    constexpr Span(std::initializer_list<std::remove_const_t<T>> list) noexcept
        : Span(list.begin(), list.size()) {}
    template <
        class Range,
        class = std::enable_if_t<std::is_convertible_v<detail::Element<Range> (*)[], T (*)[]>>,
        class = decltype(std::size(std::declval<Range &>()))>
    constexpr Span(Range &&range) noexcept : Span(std::data(range), std::size(range)) {}

    constexpr T *data() const noexcept { return data_; }
    constexpr size_t size() const noexcept { return size_; }

  private:
    T *data_ = nullptr;
    size_t size_ = 0;
};

/// One column of a row-major tensor. `Column(output, 2, 1)` is the valence of interleaved
/// arousal and valence. It owns nothing.
class Column {
  public:
    Column(Span<const float> tensor, size_t width, size_t index) noexcept {
        if (index >= width || tensor.size() % width != 0) return;
        data_ = tensor.size() != 0 ? tensor.data() + index : nullptr;
        size_ = tensor.size() / width;
        stride_ = width;
    }

    const float *data() const noexcept { return data_; }
    // Not `size`, or a column would pass for a contiguous range.
    size_t rows() const noexcept { return size_; }
    /// 0 if the index is outside the width, or the last row is cut short.
    size_t stride() const noexcept { return stride_; }

  private:
    const float *data_ = nullptr;
    size_t size_ = 0, stride_ = 0;
};

/// Storage inside the object. It starts zeroed, so a static one costs no flash or start-up code.
template <size_t bytes> class Static {
    static_assert(bytes != 0 && bytes % 8 == 0, "ordeval's sizes are positive multiples of 8");

  public:
    void *data() noexcept { return words_; }
    const void *data() const noexcept { return words_; }
    /// Runs `setup(memory, size)`, which checks the size itself.
    template <class Needed, class Setup> Status init(Needed, Setup setup) noexcept {
        return setup(words_, bytes);
    }

  private:
    alignas(8) uint64_t words_[bytes / 8] = {};
};

#if __STDC_HOSTED__
/// Storage that is allocated by `init` and by copies, and never otherwise.
class Heap {
  public:
    void *data() noexcept { return words_.data(); }
    const void *data() const noexcept { return words_.data(); }
    /// Runs `setup(memory, size)` on `needed()` new bytes. A refusal keeps the old object.
    template <class Needed, class Setup> Status init(Needed needed, Setup setup) {
        const size_t size = needed();
        // A refused config needs 0 bytes. A real address lets `setup` say what is wrong with it.
        std::vector<uint64_t> fresh(size != 0 ? size / 8 : 1);
        const Status status = setup(fresh.data(), size);
        if (status) words_.swap(fresh);
        return status;
    }

  private:
    std::vector<uint64_t> words_;
};
#endif

/// Somebody else's storage, for reading.
class Borrowed {
  public:
    constexpr explicit Borrowed(const void *data = nullptr) noexcept : data_(data) {}
    const void *data() const noexcept { return data_; }

  private:
    const void *data_;
};

namespace detail {

/// Calls a C function that takes two arrays of one length.
template <auto function, class Receiver, class Truth, class Prediction>
Status push_pairs(Receiver *receiver, Span<Truth> truth, Span<Prediction> prediction) noexcept {
    if (truth.size() != prediction.size()) return ORDEVAL_UNEQUAL_LENGTHS;
    return function(receiver, truth.data(), prediction.data(), truth.size());
}

} // namespace detail
} // namespace ordeval

#endif
