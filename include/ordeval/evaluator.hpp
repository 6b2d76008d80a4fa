// The evaluator, with static or heap storage. Include <ordeval.hpp>, not this.
#ifndef ORDEVAL_EVALUATOR_HPP
#define ORDEVAL_EVALUATOR_HPP

#include "batch.hpp"
#include "reader.hpp"

namespace ordeval {

/// Scores predictions against truth. A copy is deep, and carries on as the original would have.
/// Until `init` succeeds, and once heap storage has been moved away, every call is refused.
template <class Storage> class BasicEvaluator : public Reader<Storage> {
  public:
    static Result<BasicEvaluator> make(const Config &config) {
        return detail::make<BasicEvaluator>(config);
    }
    [[nodiscard]] Status init(const Config &config) {
        const auto needed = [&] { return ordeval_size(&config); };
        return this->storage_.init(needed, [&](void *memory, size_t size) {
            ordeval_evaluator *same_address;
            return ordeval_init(memory, size, &config, &same_address);
        });
    }

    using Reader<Storage>::native;
    ordeval_evaluator *native() noexcept {
        return static_cast<ordeval_evaluator *>(this->storage_.data());
    }

    Status reset() noexcept { return ordeval_reset(native()); }
    Status push(float truth, float prediction) noexcept {
        return ordeval_push(native(), truth, prediction);
    }
    Status push_i32(int32_t truth, int32_t prediction) noexcept {
        return ordeval_push_i32(native(), truth, prediction);
    }
    Status push_quantised(float truth, int32_t prediction) noexcept {
        return ordeval_push_quantised(native(), truth, prediction);
    }
    Status push_many(Span<const float> truth, Span<const float> prediction) noexcept {
        return detail::push_pairs<ordeval_push_many>(native(), truth, prediction);
    }
    Status push_many(Span<const double> truth, Span<const double> prediction) noexcept {
        return detail::push_pairs<ordeval_push_many_f64>(native(), truth, prediction);
    }
    Status push_many(Span<const int32_t> truth, Span<const int32_t> prediction) noexcept {
        return detail::push_pairs<ordeval_push_many_i32>(native(), truth, prediction);
    }
    Status push_many(Span<const float> truth, Span<const int8_t> prediction) noexcept {
        return detail::push_pairs<ordeval_push_many_i8>(native(), truth, prediction);
    }
    /// Any two contiguous ranges of numbers, or `{a, b, c}`. Other pairs of types than the four
    /// above are converted to floats on the way, so `ORDEVAL_FULL` can leave some of them pushed.
    template <class X = detail::List, class Y = detail::List, class T = detail::Number<X>,
              class U = detail::Number<Y>>
    Status push_many(const X &truth, const Y &prediction) noexcept {
        if constexpr (has_c_function<T, U>) {
            return push_many(Span<const T>(truth), Span<const U>(prediction));
        } else {
            return push_many(detail::whole(truth), detail::whole(prediction));
        }
    }
    /// Columns of anything but floats are converted likewise.
    template <class T, class U> Status push_many(Column<T> truth, Column<U> prediction) noexcept {
        if constexpr (std::is_same_v<T, float> && std::is_same_v<U, float>) {
            if (const Status shape = detail::check_columns(truth, prediction); !shape) return shape;
            return ordeval_push_many_strided(native(), truth.data(), truth.stride(),
                                             prediction.data(), prediction.stride(), truth.rows());
        } else {
            return detail::push_converted<ordeval_push_many, float>(native(), truth, prediction);
        }
    }

    template <class Other> [[nodiscard]] Status merge(const Reader<Other> &from) noexcept {
        return ordeval_merge(native(), from.native());
    }
    [[nodiscard]] Status merge_snapshot(Span<const uint8_t> snapshot) noexcept {
        return ordeval_merge_snapshot(native(), snapshot.data(), snapshot.size());
    }
    [[nodiscard]] Status load(Span<const uint8_t> snapshot) noexcept {
        return ordeval_load(native(), snapshot.data(), snapshot.size());
    }

  private:
    template <class T, class U>
    static constexpr bool has_c_function =
        std::is_same_v<T, U>
            ? std::is_same_v<T, float> || std::is_same_v<T, double> || std::is_same_v<T, int32_t>
            : std::is_same_v<T, float> && std::is_same_v<U, int8_t>;
};

/// Holds its memory inside itself: `StaticEvaluator<config.size()>`.
template <size_t bytes> using StaticEvaluator = BasicEvaluator<Static<bytes>>;
#if __STDC_HOSTED__
using Evaluator = BasicEvaluator<Heap>;
#endif

/// The config that can load a snapshot, and the snapshot's tag.
struct SnapshotInfo {
    Config config;
    SnapshotTag tag;
};

inline Result<SnapshotInfo> snapshot_info(Span<const uint8_t> snapshot) noexcept {
    return Result<SnapshotInfo>([&](SnapshotInfo &info) {
        return ordeval_snapshot_info(snapshot.data(), snapshot.size(), &info.config, &info.tag);
    });
}

/// The length that the snapshot at the start of `bytes` claims to have.
inline Result<size_t> snapshot_length(Span<const uint8_t> bytes) noexcept {
    return detail::get<size_t, ordeval_snapshot_length>(bytes.data(), bytes.size());
}

} // namespace ordeval

#endif
