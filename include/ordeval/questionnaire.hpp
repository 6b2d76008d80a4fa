// Questionnaires, scored item by item. Include <ordeval.hpp>, not this.
#ifndef ORDEVAL_QUESTIONNAIRE_HPP
#define ORDEVAL_QUESTIONNAIRE_HPP

#include <string_view>

#include "batch.hpp"
#include "config.hpp"

namespace ordeval {

/// Scores predicted answers against true ones, one subject a push. It never allocates.
class Questionnaire {
  public:
    using Answers = Span<const uint8_t>;
    using Scores = ordeval_answer_scores;

    /// `form` is an `ORDEVAL_FORM_` constant.
    static Result<Questionnaire> make(uint32_t form) noexcept {
        return detail::make<Questionnaire>(form);
    }
    static Result<Questionnaire> make(Span<const ordeval_item> items,
                                      Span<const float> band_starts) noexcept {
        return detail::make<Questionnaire>(items, band_starts);
    }
    [[nodiscard]] Status init(uint32_t form) noexcept {
        return ordeval_questionnaire_init(&state_, form);
    }
    [[nodiscard]] Status init(Span<const ordeval_item> items,
                              Span<const float> band_starts) noexcept {
        return ordeval_questionnaire_init_items(&state_, items.data(), items.size(),
                                                band_starts.data(), band_starts.size());
    }

    ordeval_questionnaire *native() noexcept { return &state_; }
    const ordeval_questionnaire *native() const noexcept { return &state_; }

    Status reset() noexcept { return ordeval_questionnaire_reset(&state_); }
    Status push(Answers truth, Answers prediction) noexcept {
        return detail::push_pairs<ordeval_questionnaire_push>(&state_, truth, prediction);
    }
    [[nodiscard]] Status merge(const Questionnaire &from) noexcept {
        return ordeval_questionnaire_merge(&state_, &from.state_);
    }

    Result<uint8_t> parse_answer(size_t item, std::string_view token) const noexcept {
        return read<ordeval_questionnaire_parse_answer, uint8_t>(item, token.data(), token.size());
    }
    Result<uint64_t> count() const noexcept {
        return read<ordeval_questionnaire_count, uint64_t>();
    }
    Result<Counters> counters() const noexcept {
        return read<ordeval_questionnaire_counters, Counters>();
    }
    Result<Scores> scores() const noexcept { return read<ordeval_questionnaire_scores>(); }
    Result<ordeval_item_scores> item_scores(size_t item) const noexcept {
        return read<ordeval_questionnaire_item_scores, ordeval_item_scores>(item);
    }

    // Baselines.
    Result<Scores> random_scores() const noexcept {
        return read<ordeval_questionnaire_random_scores>();
    }
    Result<Scores> constant_scores(uint8_t answer) const noexcept {
        return read<ordeval_questionnaire_constant_scores>(answer);
    }
    Result<Scores> fixed_scores(Answers answers) const noexcept {
        return read<ordeval_questionnaire_fixed_scores>(answers.data(), answers.size());
    }
    Result<Scores> best_constant_scores() const noexcept {
        return read<ordeval_questionnaire_best_constant_scores>();
    }

  private:
    template <auto function, class T = Scores, class... Inputs>
    Result<T> read(Inputs... inputs) const noexcept {
        return detail::get<T, function>(&state_, inputs...);
    }

    ordeval_questionnaire state_ = {};
};

} // namespace ordeval

#endif
