// The inbox: a wait-free way in. Include <ordeval.hpp>, not this.
#ifndef ORDEVAL_INBOX_HPP
#define ORDEVAL_INBOX_HPP

#include "memory.hpp"

namespace ordeval {

using Drained = ordeval_drained;

/// Holds `capacity` frames inside itself. One interrupt or thread may `put` while one other drains.
template <size_t outputs, size_t capacity> class Inbox {
    static_assert(outputs != 0 && capacity != 0, "an inbox needs an output, and room for a frame");

  public:
    Inbox() = default;
    Inbox(const Inbox &) = delete;
    Inbox &operator=(const Inbox &) = delete;

    /// Call it before either side runs.
    [[nodiscard]] Status init() noexcept {
        ordeval_inbox *same_address;
        return ordeval_inbox_init(storage_.data(), bytes, outputs, capacity, &same_address);
    }

    ordeval_inbox *native() noexcept { return static_cast<ordeval_inbox *>(storage_.data()); }
    const ordeval_inbox *native() const noexcept {
        return static_cast<const ordeval_inbox *>(storage_.data());
    }

    Status put(uint64_t time, Span<const float> truth, Span<const float> prediction) noexcept {
        if (truth.size() != outputs || prediction.size() != outputs) return ORDEVAL_UNEQUAL_LENGTHS;
        return ordeval_inbox_put(native(), time, truth.data(), prediction.data());
    }
    /// A frame whose labels come later, or never.
    Status put(uint64_t time, Span<const float> prediction) noexcept {
        if (prediction.size() != outputs) return ORDEVAL_UNEQUAL_LENGTHS;
        return ordeval_inbox_put(native(), time, nullptr, prediction.data());
    }

    /// `sinks` is an array or a vector of evaluators or of monitors, one for each output.
    template <class Sinks> Result<Drained> drain(Sinks &sinks, size_t most = capacity) noexcept {
        if (std::size(sinks) != outputs) return detail::refuse<Drained>(ORDEVAL_UNEQUAL_LENGTHS);
        using Native = decltype(sinks[0].native());
        Native natives[outputs];
        for (size_t output = 0; output < outputs; output++) natives[output] = sinks[output].native();
        if constexpr (std::is_same_v<Native, ordeval_monitor *>) {
            return detail::get<Drained, ordeval_inbox_drain_monitors>(native(), natives, outputs, most);
        } else {
            return detail::get<Drained, ordeval_inbox_drain>(native(), natives, outputs, most);
        }
    }
    Result<uint64_t> lost() const noexcept {
        return detail::get<uint64_t, ordeval_inbox_lost>(native());
    }

  private:
    static constexpr size_t bytes = ORDEVAL_INBOX_SIZE(outputs, capacity);
    Static<bytes> storage_;
};

} // namespace ordeval

#endif
