// Pearson's r from Boost.Accumulators, with the lazy variance, which is its faster one.
#include <boost/accumulators/accumulators.hpp>
#include <boost/accumulators/statistics/covariance.hpp>
#include <boost/accumulators/statistics/stats.hpp>
#include <boost/accumulators/statistics/variance.hpp>
#include <boost/accumulators/statistics/variates/covariate.hpp>

#include "contestant.h"

using namespace boost::accumulators;

template <typename T>
static double pearson(const T *truth, const T *prediction, size_t n) {
    accumulator_set<double, stats<tag::lazy_variance, tag::covariance<double, tag::covariate1>>> x;
    accumulator_set<double, stats<tag::lazy_variance>> y;
    for (size_t i = 0; i < n; i++) {
        x(double{truth[i]}, covariate1 = double{prediction[i]});
        y(double{prediction[i]});
    }
    return covariance(x) / sqrt(variance(x) * variance(y));
}

CONTESTANT(boost_pearson, float32) { return pearson(truth, prediction, n); }
CONTESTANT(boost_pearson, float64) { return pearson(truth, prediction, n); }
