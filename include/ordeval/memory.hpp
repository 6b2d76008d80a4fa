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

/// Whether a range's elements outlast the expression: it has a name, or is a span of somebody
/// else's. `std::span` and its kin have an `element_type`, and containers have none.
template <class Range, class = void> constexpr bool lasts = std::is_lvalue_reference_v<Range>;
template <class Range>
constexpr bool lasts<Range, std::void_t<typename Range::element_type>> = true;
} // namespace detail

/// An argument that takes any contiguous range of `T`, `{pointer, size}` or `{a, b, c}`.
/// It owns nothing and accepts temporaries, so it is for parameters, not variables.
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

/// A `Span` for a view that outlives the call. It refuses a temporary, which would dangle: name
/// the array first.
template <class T> class KeptSpan : public Span<T> {
    template <class Range>
    using IfRange = std::enable_if_t<std::is_convertible_v<Range, Span<T>>, int>;

  public:
    constexpr KeptSpan() noexcept = default;
    constexpr KeptSpan(T *data, size_t size) noexcept : Span<T>(data, size) {}
    template <class Range, IfRange<Range> = 0, std::enable_if_t<detail::lasts<Range>, int> = 0>
    constexpr KeptSpan(Range &&range) noexcept : Span<T>(range) {}

    template <class Range, IfRange<Range> = 0, std::enable_if_t<!detail::lasts<Range>, int> = 0>
    KeptSpan(Range &&would_dangle) = delete;
    KeptSpan(std::initializer_list<std::remove_const_t<T>> would_dangle) = delete;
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

} // namespace ordeval

#endif
