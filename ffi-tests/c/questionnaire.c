/* Questionnaire scores, from C. */
#include <string.h>

#include "check.h"

#define CHECK_SCORES(scores, hits, closeness, level, band) \
    do {                                                   \
        CHECK_NEAR((scores).ahr, hits, 1e-14);             \
        CHECK_NEAR((scores).acr, closeness, 1e-14);        \
        CHECK_NEAR((scores).adodl, level, 1e-14);          \
        CHECK_NEAR((scores).dchr, band, 1e-14);            \
    } while (0)

static ordeval_questionnaire q, other;

static void bdi(void) {
    uint8_t truth[21], prediction[21];
    ordeval_answer_scores scores;
    ordeval_item_scores item;
    ordeval_counters counters;
    uint64_t count;
    CHECK_STATUS(ordeval_questionnaire_count(&q, &count), ORDEVAL_NOT_INITIALISED);
    CHECK_OK(ordeval_questionnaire_init(&q, ORDEVAL_FORM_BDI));
    CHECK_STATUS(ordeval_questionnaire_scores(&q, &scores), ORDEVAL_NO_SAMPLES);

    memset(truth, 1, sizeof truth);
    memset(prediction, 1, sizeof prediction);
    truth[15] = truth[17] = prediction[17] = 1 | ORDEVAL_ANSWER_A;
    CHECK_STATUS(ordeval_questionnaire_push(&q, truth, prediction, 21), ORDEVAL_UNKNOWN_ANSWER);
    CHECK_STATUS(ordeval_questionnaire_parse_answer(&q, 14, "1b", 2, &prediction[14]),
                 ORDEVAL_UNKNOWN_ANSWER);
    CHECK_OK(ordeval_questionnaire_parse_answer(&q, 15, "1b 2", 2, &prediction[15]));
    CHECK(prediction[15] == (1 | ORDEVAL_ANSWER_B));
    prediction[0] = 3;
    CHECK_STATUS(ordeval_questionnaire_push(&q, truth, prediction, 20), ORDEVAL_WRONG_ANSWER_COUNT);
    CHECK_OK(ordeval_questionnaire_push(&q, truth, prediction, 21));

    CHECK_OK(ordeval_questionnaire_scores(&q, &scores));
    CHECK_SCORES(scores, 19.0 / 21, 61.0 / 63, 61.0 / 63, 1);
    CHECK_OK(ordeval_questionnaire_constant_scores(&q, 0, &scores));
    CHECK_SCORES(scores, 0, 2.0 / 3, 2.0 / 3, 0);
    CHECK_OK(ordeval_questionnaire_item_scores(&q, 15, &item));
    CHECK(item.hit_rate == 0 && item.closeness == 1);
    CHECK(item.commonest == truth[15] && item.commonest_hit_rate == 1);
    CHECK_STATUS(ordeval_questionnaire_item_scores(&q, 21, &item), ORDEVAL_INVALID_ARGUMENT);
    CHECK_OK(ordeval_questionnaire_counters(&q, &counters));
    CHECK(counters.bad_truth == 1 && counters.bad_predictions == 1);

    other = q;
    CHECK_OK(ordeval_questionnaire_merge(&q, &other));
    CHECK_STATUS(ordeval_questionnaire_merge(&q, &q), ORDEVAL_OVERLAP);
    CHECK_OK(ordeval_questionnaire_init(&other, ORDEVAL_FORM_BDI2));
    CHECK_STATUS(ordeval_questionnaire_merge(&q, &other), ORDEVAL_UNLIKE_SCALES);
    CHECK_OK(ordeval_questionnaire_count(&q, &count));
    CHECK(count == 2);
    CHECK_OK(ordeval_questionnaire_reset(&q));
    CHECK_STATUS(ordeval_questionnaire_scores(&q, &scores), ORDEVAL_NO_SAMPLES);
}

static void own_items(void) {
    const ordeval_item items[] = {{1, 2, 0}, {0, 1, 1}};
    const float starts[] = {1, 3}, short_starts[] = {2, 3};
    const uint8_t low[] = {1, 0}, high[] = {2, 1 | ORDEVAL_ANSWER_B};
    ordeval_answer_scores scores;
    CHECK_OK(ordeval_questionnaire_init_items(&q, items, 2, starts, 2));
    CHECK_OK(ordeval_questionnaire_push(&q, low, high, 2));
    CHECK_STATUS(ordeval_questionnaire_init_items(&q, items, 2, short_starts, 2),
                 ORDEVAL_INVALID_BANDS);
    CHECK_STATUS(ordeval_questionnaire_init_items(&q, NULL, 0, starts, 2), ORDEVAL_INVALID_CONFIG);

    CHECK_OK(ordeval_questionnaire_random_scores(&q, &scores));
    CHECK_SCORES(scores, 5.0 / 12, 5.0 / 12, 5.0 / 12, 2.0 / 3);
    CHECK_OK(ordeval_questionnaire_fixed_scores(&q, high, 2, &scores));
    CHECK_SCORES(scores, 0, 0, 0, 0);
    CHECK_OK(ordeval_questionnaire_best_constant_scores(&q, &scores));
    CHECK_SCORES(scores, 1, 1, 1, 1);
}

static void presets_and_pointers(void) {
    const uint8_t zeros[9] = {0};
    CHECK_OK(ordeval_questionnaire_init(&q, ORDEVAL_FORM_PHQ8));
    CHECK_OK(ordeval_questionnaire_push(&q, zeros, zeros, 8));
    CHECK_OK(ordeval_questionnaire_init(&q, ORDEVAL_FORM_PHQ9));
    CHECK_OK(ordeval_questionnaire_push(&q, zeros, zeros, 9));
    CHECK_STATUS(ordeval_questionnaire_init(&q, 0), ORDEVAL_INVALID_ARGUMENT);
    CHECK_STATUS(ordeval_questionnaire_init(NULL, ORDEVAL_FORM_PHQ9), ORDEVAL_NULL_POINTER);
    CHECK_STATUS(ordeval_questionnaire_push(&q, zeros, NULL, 9), ORDEVAL_NULL_POINTER);
    CHECK_STATUS(ordeval_questionnaire_push(&q, zeros, (const uint8_t *)&q, 9), ORDEVAL_OVERLAP);
    CHECK_STATUS(ordeval_questionnaire_scores(&q, NULL), ORDEVAL_NULL_POINTER);
}

int main(void) {
    bdi();
    own_items();
    presets_and_pointers();
    return 0;
}
