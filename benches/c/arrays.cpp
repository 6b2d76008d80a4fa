// The contestants of moments.c and slices.c, through the C++ header.
#include <ordeval.hpp>

#include "contestant.h"

namespace {

template <class T> double push_each(const T *truth, const T *prediction, size_t n) {
    ordeval::Moments moments;
    for (size_t i = 0; i < n; i++) {
        if (!moments.push(truth[i], prediction[i])) return NAN;
    }
    return *moments.pearson();
}

template <class T> double push_all(const T *truth, const T *prediction, size_t n) {
    ordeval::Moments moments;
    const ordeval::Span<const T> x(truth, n), y(prediction, n);
    return moments.push_many(x, y) ? *moments.ccc() : NAN;
}

template <bool kendall, class T> double rank(const T *truth, const T *prediction, size_t n) {
    const ordeval::Span<const T> x(truth, n), y(prediction, n);
    auto scratch = ordeval::slice::make_scratch(n);
    return kendall ? *ordeval::slice::kendall_tau_b(x, y, scratch)
                   : *ordeval::slice::spearman(x, y, scratch);
}

} // namespace

#define BOTH_TYPES(name, function)                                       \
    CONTESTANT(name, float32) { return function(truth, prediction, n); } \
    CONTESTANT(name, float64) { return function(truth, prediction, n); }
BOTH_TYPES(moments_push_cpp, push_each)
BOTH_TYPES(moments_batch_cpp, push_all)
BOTH_TYPES(slice_kendall_cpp, rank<true>)
BOTH_TYPES(slice_spearman_cpp, rank<false>)
