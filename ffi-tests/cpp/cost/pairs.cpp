// The same calls in C and through the wrapper, for a test that compares their code.
#include <math.h>

#include "ordeval.hpp"

using Fixed = ordeval::StaticEvaluator<ordeval::Config::ordinal(0, 24).size()>;

extern "C" {

ordeval_status c_push(ordeval_evaluator *e, float x, float y) { return ordeval_push(e, x, y); }
ordeval_status cpp_push(Fixed &e, float x, float y) { return e.push(x, y).code(); }

ordeval_status c_push_many(ordeval_evaluator *e, const float *x, const float *y, size_t n) {
    return ordeval_push_many(e, x, y, n);
}
ordeval_status cpp_push_many(Fixed &e, const float *x, const float *y, size_t n) {
    return e.push_many({x, n}, {y, n}).code();
}

double c_rmse(const ordeval_evaluator *e) {
    double value = NAN;
    ordeval_rmse(e, &value);
    return value;
}
double cpp_rmse(const Fixed &e) { return *e.rmse(); }
}
