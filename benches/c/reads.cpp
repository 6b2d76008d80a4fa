// The jobs of reads.c, through the C++ header.
#include "reads.h"
#include "ordeval.hpp"

#define BY_NAME(CODE, name) READ(ORDEVAL_MEASURE_##CODE, e.name().value_or(NAN))
#define BY_BAND(CODE, name) READ(ORDEVAL_MEASURE_BAND_##CODE, e.band_##name().value_or(NAN))
#define UPPER_END(CODE, name) READ(INTERVAL + ORDEVAL_MEASURE_##CODE, e.name##_interval()->high)
#define SKILL(CODE) READ(CHANCE + ORDEVAL_MEASURE_##CODE, e.chance(ORDEVAL_MEASURE_##CODE)->skill)

static double weigh(ordeval::Bounds bounds) { return bounds.low + 2 * bounds.high; }

static double sum_of(const ordeval::Report &report) { return report_sum(&report); }

static double add_group(ordeval::Groups &groups, const ordeval::Evaluator &evaluator) {
    if (!groups.add(evaluator)) return NAN;
    return groups.mean(ORDEVAL_MEASURE_SPEARMAN)->value + *groups.pooled(ORDEVAL_MEASURE_CCC);
}

JOB(read_cpp) {
    static ordeval::Evaluator e;
    if (job_is_new(job)) {
        if (!e.init(job_banded_config(job))) return NAN;
        e.push_many(ordeval::Span<const float>(job->truth, job->n),
                    ordeval::Span<const float>(job->prediction, job->n));
    }

    double answer = NAN;
    ordeval_precision_at top = {PICKED, 0, 0, 0};
    ordeval::Groups groups;
    switch (job->parameter) {
        MEASURES(BY_NAME)
        CLASS_MEASURES(BY_BAND)
        INTERVALS(UPPER_END)
        CHANCES(SKILL)
        READ(BOUNDS, weigh(*e.kendall_bounds()))
        READ(PRECISION, e.precision_at_k(top).value_or(NAN))
        READ(REPORT, sum_of(*e.report()))
        READ(GROUPS, add_group(groups, e))
    }
    return answer;
}

JOB(questionnaire_cpp) {
    uint8_t *truth = job_answers(job), *prediction = truth + job->n;
    auto phq9 = *ordeval::Questionnaire::make(ORDEVAL_FORM_PHQ9);
    ordeval_answer_scores scores = {};
    TIMED {
        phq9.reset();
        for (size_t i = 0; i < job->n; i += PHQ9_ITEMS) {
            phq9.push({truth + i, PHQ9_ITEMS}, {prediction + i, PHQ9_ITEMS});
        }
        scores = *phq9.scores();
    }
    free(truth);
    return scores.ahr + scores.acr + scores.adodl + scores.dchr;
}
