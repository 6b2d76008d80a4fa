// Statuses, and values that carry one. Include <ordeval.hpp>, not this.
#ifndef ORDEVAL_RESULT_HPP
#define ORDEVAL_RESULT_HPP

#include <limits>
#include <type_traits>
#include <utility>

#include "../ordeval.h"

namespace ordeval {

/// The outcome of a call. It compares with the `ORDEVAL_` codes.
class Status {
  public:
    constexpr Status(ordeval_status code) noexcept : code_(code) {}

    /// Whether the call took effect: `ORDEVAL_OK`, or a notice.
    constexpr explicit operator bool() const noexcept { return code_ == ORDEVAL_OK || is_notice(); }
    constexpr bool is_notice() const noexcept {
        return code_ == ORDEVAL_WILD_PREDICTION || code_ == ORDEVAL_SOME_REFUSED;
    }
    constexpr ordeval_status code() const noexcept { return code_; }
    const char *name() const noexcept { return ordeval_status_name(code_); }

    friend constexpr bool operator==(Status a, Status b) noexcept { return a.code_ == b.code_; }
    friend constexpr bool operator!=(Status a, Status b) noexcept { return a.code_ != b.code_; }

  private:
    ordeval_status code_;
};

/// Two bounds: on a binned measure's exact value, or of a confidence interval.
struct Bounds {
    double low = std::numeric_limits<double>::quiet_NaN();
    double high = std::numeric_limits<double>::quiet_NaN();
};

/// A value, or the status that says why there is none. Test it before use: without a value, `*`
/// gives NaN for a measure or bounds, and an empty `T` otherwise.
template <class T> class [[nodiscard]] Result {
  public:
    /// Calls `fill(T &)`, which returns a status. This also wraps any C function.
    template <class Fill, class = std::enable_if_t<std::is_invocable_r_v<Status, Fill, T &>>>
    explicit Result(Fill fill) : value_(blank()), status_(fill(value_)) {}

    explicit operator bool() const noexcept { return static_cast<bool>(status_); }
    Status status() const noexcept { return status_; }
    T value_or(T fallback) const { return *this ? value_ : std::move(fallback); }

    T &operator*() & noexcept { return value_; }
    const T &operator*() const & noexcept { return value_; }
    T operator*() && noexcept { return std::move(value_); }
    T *operator->() noexcept { return &value_; }
    const T *operator->() const noexcept { return &value_; }

  private:
    static T blank() noexcept {
        if constexpr (std::is_floating_point_v<T>) return std::numeric_limits<T>::quiet_NaN();
        else return T{};
    }

    T value_;
    Status status_;
};

namespace detail {

/// Calls a C function whose last argument is its output.
template <class T, auto function, class... Inputs> Result<T> get(Inputs... inputs) noexcept {
    return Result<T>([&](T &value) { return function(inputs..., &value); });
}

/// Calls a C function whose last two arguments are `low` and `high`.
template <auto function, class... Inputs> Result<Bounds> get_bounds(Inputs... inputs) noexcept {
    return Result<Bounds>([&](Bounds &b) { return function(inputs..., &b.low, &b.high); });
}

template <class T> Result<T> refuse(Status status) noexcept {
    return Result<T>([=](T &) { return status; });
}

/// A new `T`, after its `init`.
template <class T, class... Inputs> Result<T> make(const Inputs &...inputs) {
    return Result<T>([&](T &object) { return object.init(inputs...); });
}

} // namespace detail
} // namespace ordeval

#endif
