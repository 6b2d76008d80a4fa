/* Single pushes, against plain sums and a textbook Fenwick tree. The answer is CCC + MAE, and with
 * ranks also tau-a. */
#include <string.h>

#include "plain.h"

static double answer_of(const ordeval_evaluator *evaluator) {
    double ccc = NAN, mae = NAN, tau = 0;
    ordeval_ccc(evaluator, &ccc);
    ordeval_mae(evaluator, &mae);
    ordeval_kendall_tau_a(evaluator, &tau);
    return ccc + mae + tau;
}

JOB(push_c) {
    ordeval_evaluator *evaluator = job_evaluator(job);
    TIMED {
        ordeval_reset(evaluator);
        for (size_t i = 0; i < job->n; i++) ordeval_push(evaluator, job->truth[i], job->prediction[i]);
    }
    double answer = answer_of(evaluator);
    free(evaluator);
    return answer;
}

static int64_t prefix(const uint32_t *tree, size_t levels, size_t rows, size_t columns) {
    int64_t sum = 0;
    for (size_t i = rows; i > 0; i &= i - 1) {
        for (size_t j = columns; j > 0; j &= j - 1) sum += tree[(i - 1) * levels + j - 1];
    }
    return sum;
}

/* Adds a sample to a tree and its two margins, which follow it. Gives the change in the score. */
static int64_t tree_add(uint32_t *tree, size_t levels, size_t x, size_t y, int64_t count) {
    uint32_t *rows = tree + levels * levels, *columns = rows + levels;
    int64_t score = count;
    for (size_t next = 0; next < 2; next++) {
        score += prefix(tree, levels, x + next, y) + prefix(tree, levels, x + next, y + 1);
        score -= prefix(rows, levels, 1, x + next) + prefix(columns, levels, 1, y + next);
    }
    for (size_t i = x; i < levels; i |= i + 1) {
        rows[i]++;
        for (size_t j = y; j < levels; j |= j + 1) tree[i * levels + j]++;
    }
    for (size_t j = y; j < levels; j |= j + 1) columns[j]++;
    return score;
}

JOB(push_plain) {
    size_t levels = job->levels, bytes = (levels + 2) * levels * sizeof(uint32_t);
    uint32_t *tree = job->flags & ORDEVAL_NO_RANKS ? NULL : malloc(bytes);
    double answer = NAN;
    TIMED {
        plain_sums sums = {0};
        int64_t score = 0;
        if (tree) memset(tree, 0, bytes);
        for (size_t i = 0; i < job->n; i++) {
            float x = job->truth[i], y = job->prediction[i];
            plain_add(&sums, x, y, 1);
            if (tree) score += tree_add(tree, levels, plain_level(job, x), plain_level(job, y), i);
        }
        answer = kept(plain_ccc(&sums) + plain_mae(&sums) + 2.0 * score / (sums.n * (sums.n - 1)));
    }
    free(tree);
    return answer;
}
