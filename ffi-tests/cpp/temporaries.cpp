// No view can be made of a temporary. Each refusal stands beside the form that compiles.
#include "check.hpp"

using namespace ordeval;

// In the expression, `x` is an lvalue if `Type` is a reference, and a temporary otherwise.
#define COMPILES(Type, ...) compiles<Type>([](auto &&given) -> decltype(void(__VA_ARGS__)) {})
#define x std::forward<decltype(given)>(given)

template <class T, class Call> constexpr bool compiles(Call) {
    return std::is_invocable_v<Call, T>;
}

using Labels = std::vector<Label>;
using Floats = std::vector<float>;

/// Shaped like C++20's `std::span`.
struct Borrowing {
    using element_type = const float;
    const float *data() const;
    size_t size() const;
};

int main() {
    static Evaluator e;
    static Totals totals;
    static Groups groups;
    static const Label labels[] = {{"stream", "7"}};

    CHECK(COMPILES(Evaluator &, instance(x, labels)));
    CHECK(COMPILES(Evaluator &, instance(x, {labels, 1})));
    CHECK(!COMPILES(Evaluator &, instance(x, {{"stream", "7"}})));
    CHECK(!COMPILES(Evaluator &, instance(x, {labels[0]})));
    CHECK(!COMPILES(Totals &, instance(x, {{"stream", "7"}, {"site", "a"}})));
    CHECK(COMPILES(Labels &, instance(e, x)) && !COMPILES(Labels, instance(e, x)));
    CHECK(!COMPILES(const Labels, instance(totals, x)));
    CHECK(COMPILES(EvaluatorView, instance(x)) && !COMPILES(Evaluator, instance(x)));
    CHECK(COMPILES(Totals &, instance(x)) && !COMPILES(Totals, instance(x)));

    CHECK(COMPILES(Evaluator &, EvaluatorView(x)) && !COMPILES(Evaluator, EvaluatorView(x)));
    CHECK(COMPILES(Monitor &, x.evaluator()) && !COMPILES(Monitor, x.evaluator()));
    CHECK(COMPILES(Floats &, Column<float>(x, 2, 0)) && !COMPILES(Floats, Column<float>(x, 2, 0)));
    CHECK(COMPILES(Borrowing, Column<float>(x, 2, 0)));

    // These keep nothing.
    CHECK(COMPILES(Evaluator, e.merge(x)) && COMPILES(Evaluator, totals.merge(x)));
    CHECK(COMPILES(Evaluator, groups.add(x)) && COMPILES(Floats, e.push_many(x, x)));
}
