#include <math.h>

#include "baselines.h"

static int sign(float a, float b) {
    return (a > b) - (a < b);
}

static void remove_from_sums(double_sums *sums, double t, double p) {
    sums->count--;
    sums->truth -= t;
    sums->prediction -= p;
    sums->truth_squares -= t * t;
    sums->prediction_squares -= p * p;
    sums->products -= t * p;
    sums->absolute_errors -= fabs(p - t);
}

/* Counts the pairs of the sample in the next slot with all the others, in or out. */
static void count_pairs(ring *window, int change) {
    float truth = window->truth[window->next], prediction = window->prediction[window->next];
    int score = 0, truth_differs = 0, prediction_differs = 0;
    for (uint32_t slot = 0; slot < window->sums.count; slot++) {
        int t = sign(truth, window->truth[slot]), p = sign(prediction, window->prediction[slot]);
        score += t * p;
        truth_differs += t != 0;
        prediction_differs += p != 0;
    }
    window->score += change * score;
    window->truth_differs += change * truth_differs;
    window->prediction_differs += change * prediction_differs;
}

void ring_push(ring *window, float truth, float prediction) {
    uint32_t slot = window->next;
    if (window->sums.count == window->length) {
        count_pairs(window, -1);
        remove_from_sums(&window->sums, window->truth[slot], window->prediction[slot]);
    }
    window->truth[slot] = truth, window->prediction[slot] = prediction;
    double_sums_push(&window->sums, truth, prediction);
    count_pairs(window, 1);
    window->next = slot + 1 < window->length ? slot + 1 : 0;
}

double ring_tau_b(const ring *window) {
    return window->score / sqrt((double)window->truth_differs * window->prediction_differs);
}
