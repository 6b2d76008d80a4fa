/* Each read of a filled evaluator, through its own C function. */
#include "reads.h"

#define BY_NAME(CODE, name) READ(ORDEVAL_MEASURE_##CODE, (ordeval_##name(e, &value), value))
#define BY_BAND(CODE, name)                                                                        \
    READ(ORDEVAL_MEASURE_BAND_##CODE, (ordeval_band_##name(e, NULL, &value), value))
#define UPPER_END(CODE, name)                                                                      \
    READ(INTERVAL + ORDEVAL_MEASURE_##CODE,                                                        \
         (ordeval_##name##_interval(e, 0.95, &low, &value), value))
#define SKILL(CODE)                                                                                \
    READ(CHANCE + ORDEVAL_MEASURE_##CODE,                                                          \
         (ordeval_get_chance(e, ORDEVAL_MEASURE_##CODE, &chance), chance.skill))

static double add_group(ordeval_groups *groups, const ordeval_evaluator *evaluator) {
    ordeval_group_mean mean = {0};
    double pooled = NAN;
    ordeval_groups_add(groups, evaluator);
    ordeval_groups_mean(groups, ORDEVAL_MEASURE_SPEARMAN, &mean);
    ordeval_groups_pooled(groups, ORDEVAL_MEASURE_CCC, &pooled);
    return mean.value + pooled;
}

JOB(read_c) {
    static ordeval_evaluator *filled;
    if (job_is_new(job)) {
        ordeval_config config = job_banded_config(job);
        size_t size = ordeval_size(&config);
        ordeval_init(realloc(filled, size), size, &config, &filled);
        ordeval_push_many(filled, job->truth, job->prediction, job->n);
    }
    const ordeval_evaluator *e = filled;

    double answer = NAN, value = NAN, low = NAN;
    ordeval_precision_at top = {.k = PICKED};
    ordeval_chance chance = {0};
    ordeval_report report = {0};
    ordeval_groups groups;
    ordeval_groups_init(&groups);
    switch (job->parameter) {
        MEASURES(BY_NAME)
        CLASS_MEASURES(BY_BAND)
        INTERVALS(UPPER_END)
        CHANCES(SKILL)
        READ(BOUNDS, (ordeval_kendall_bounds(e, &low, &value), low + 2 * value))
        READ(PRECISION, (ordeval_precision_at_k(e, &top, &value), value))
        READ(REPORT, (ordeval_get_report(e, &report), report_sum(&report)))
        READ(GROUPS, add_group(&groups, e))
    }
    return answer;
}

JOB(questionnaire_c) {
    uint8_t *truth = job_answers(job), *prediction = truth + job->n;
    ordeval_questionnaire phq9;
    ordeval_answer_scores scores = {0};
    ordeval_questionnaire_init(&phq9, ORDEVAL_FORM_PHQ9);
    TIMED {
        ordeval_questionnaire_reset(&phq9);
        for (size_t i = 0; i < job->n; i += PHQ9_ITEMS) {
            ordeval_questionnaire_push(&phq9, truth + i, prediction + i, PHQ9_ITEMS);
        }
        ordeval_questionnaire_scores(&phq9, &scores);
    }
    free(truth);
    return scores.ahr + scores.acr + scores.adodl + scores.dchr;
}
