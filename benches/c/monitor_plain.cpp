// The baselines of f6_monitor: a ring, running sums in doubles, a table of counts that is rescanned
// when tau is due, and the same rules.
#include <algorithm>
#include <unordered_map>
#include <vector>

#include "monitor.h"
#include "plain.h"

namespace {

// Raised once readings have been over the limit for `hold` samples.
struct Alarm {
    double limit, hysteresis = 0;
    uint64_t hold = 0, bad_since = 0;
    bool raised = false, bad = false;

    bool changes(bool can_judge, double value, uint64_t samples) {
        const bool was_raised = raised, was_bad = bad;
        bad = can_judge && value > limit - (raised ? hysteresis : 0);
        if (bad && !was_bad) bad_since = samples;
        if (can_judge) raised = bad && (raised || samples - bad_since >= hold);
        return raised != was_raised;
    }
};

struct Monitor {
    const bench_job *job;
    const size_t window, buckets, cells;
    const bool ranks, exact;
    const double span;
    const uint32_t usual, horizon, check_every;
    Alarm stuck, rmse, ccc, skill, refused, tau;
    plain_sums sums = {};
    std::vector<plain_sums> bucket_sums;
    std::vector<uint32_t> table, bucket_tables;
    std::vector<float> xs, ys;
    size_t slot = 0;
    int64_t score = 0;
    uint64_t now = 0, bucket_end = 0, predictions = 0, scored = 0, events = 0;
    uint32_t until_check, run = 0, block = 0, counts[4] = {}, refusals[4] = {};
    float anchor = 0;

    Monitor(const bench_job *job, size_t buckets)
        : job(job), window(job->window), buckets(buckets), cells(job->levels * job->levels),
          ranks(!(job->flags & ORDEVAL_NO_RANKS)),
          exact(ranks && window && !job->ordinal && !(job->flags & ORDEVAL_WINDOW_TABLE)),
          span(job->ordinal ? job->levels - 1 : 2), usual(window ? job->window : 250),
          horizon(window ? std::max(job->window, 250u) : 1000),
          check_every(std::clamp((window ? job->window : horizon) / 16, 1u, 32u)),
          bucket_sums(buckets), table(ranks && !exact ? cells : 0),
          bucket_tables(buckets * table.size()), xs(window), ys(window) {}

    void reset() {
        const double width = job->ordinal && span < 5 ? span + 1 : span;
        stuck = {double(horizon)}, rmse = {width / 4, width / 40}, ccc = {-0.1, 0.1};
        skill = {0, 0.05, 2 * usual}, refused = {0.05, 0.025}, tau = {-TAU_THRESHOLD};
        sums = {}, slot = score = now = predictions = scored = events = run = 0;
        bucket_end = job->length, until_check = check_every;
        std::fill(bucket_sums.begin(), bucket_sums.end(), sums);
        for (auto *counted : {&table, &bucket_tables}) std::fill(counted->begin(), counted->end(), 0);
        for (int i = 0; i < 4; i++) counts[i] = refusals[i] = 0;
    }

    void expire_bucket() {
        bucket_end += job->length;
        slot = slot + 1 < buckets ? slot + 1 : 0;
        const plain_sums old = bucket_sums[slot];
        if (old.n == 0) return;
        sums = {sums.n - old.n,   sums.x - old.x,   sums.y - old.y,
                sums.xx - old.xx, sums.yy - old.yy, sums.xy - old.xy,
                sums.absolute - old.absolute};
        uint32_t *theirs = bucket_tables.data() + slot * table.size();
        for (size_t i = 0; i < table.size(); i++) table[i] -= theirs[i], theirs[i] = 0;
        bucket_sums[slot] = {}, until_check = 1;
    }

    void observe(uint64_t time, float y) {
        now = time, predictions++;
        while (buckets && now >= bucket_end) expire_bucket();
        if (counts[block] >= horizon / 4) block = (block + 1) % 4, counts[block] = refusals[block] = 0;
        counts[block]++;
        if (!isfinite(y)) refusals[block]++;
        else if (run && y == anchor) run++;
        else anchor = y, run = 1;
    }

    size_t cell(float x, float y) const { return plain_level(job, x) * job->levels + plain_level(job, y); }

    int64_t balance(float x, float y) const {
        int32_t sum = 0;
        for (size_t i = 0, n = std::min<size_t>(scored, window); i < n; i++) {
            sum += ((x > xs[i]) - (x < xs[i])) * ((y > ys[i]) - (y < ys[i]));
        }
        return sum;
    }

    void add(float x, float y) {
        if (!isfinite(x) || !isfinite(y)) return;
        if (window) {
            if (scored >= window) {
                plain_add(&sums, xs[slot], ys[slot], -1);
                if (exact) score -= balance(xs[slot], ys[slot]);
                else if (ranks) table[cell(xs[slot], ys[slot])]--;
            }
            xs[slot] = x, ys[slot] = y;
            if (exact) score += balance(x, y);
            slot = slot + 1 < window ? slot + 1 : 0;
        }
        plain_add(&sums, x, y, 1), scored++;
        if (buckets) plain_add(&bucket_sums[slot], x, y, 1);
        if (!table.empty()) table[cell(x, y)]++;
        if (buckets && ranks) bucket_tables[slot * cells + cell(x, y)]++;
    }

    double tau_a() {
        if (!table.empty()) score = plain_score(table.data(), job->levels);
        return 2.0 * double(score) / (sums.n * (sums.n - 1));
    }

    void count_down() {
        if (--until_check) return;
        until_check = check_every;
        const double n = sums.n, variance = (sums.xx - sums.x * sums.x / n) / n;
        const double error = sqrt(std::max(0.0, sums.xx + sums.yy - 2 * sums.xy) / n);
        const bool enough = n >= (buckets && now >= (buckets - 1) * job->length ? 25 : usual);
        const bool varies = enough && variance >= span * span / 256;
        // On an ordinal scale the best constant is a level.
        const double gap = job->ordinal ? floor(sums.x / n + 0.5) - sums.x / n : 0;
        const double share = double(refusals[0] + refusals[1] + refusals[2] + refusals[3]) /
                             (counts[0] + counts[1] + counts[2] + counts[3]);
        events += stuck.changes(true, run, predictions) + rmse.changes(enough, error, scored) +
                  ccc.changes(varies, -plain_ccc(&sums), scored) +
                  skill.changes(varies, error / sqrt(variance + gap * gap) - 1, scored) +
                  refused.changes(predictions >= std::min(horizon / 4, 250u), share, predictions);
        if (ranks) events += tau.changes(n >= 2, -tau_a(), scored);
    }

    double answer() { return plain_ccc(&sums) + plain_mae(&sums) + tau_a() + double(events); }
};

} // namespace

JOB(monitor_plain) {
    Monitor monitor(job, job->parameter);
    TIMED {
        monitor.reset();
        for (size_t i = 0; i < job->n; i++) {
            monitor.observe(i, job->prediction[i]);
            monitor.add(job->truth[i], job->prediction[i]);
            monitor.count_down();
        }
        kept(double(monitor.events));
    }
    return monitor.answer();
}

// It matches only exact stamps, cannot tell a duplicate label, and never expires a prediction.
JOB(late_plain) {
    Monitor monitor(job, 0);
    std::unordered_map<uint64_t, float> pending(job->parameter);
    const size_t delay = job->parameter / 2;
    TIMED {
        monitor.reset(), pending.clear();
        for (size_t i = 0; i < job->n; i++) {
            monitor.observe(time_of(i), job->prediction[i]);
            pending.emplace(time_of(i), job->prediction[i]);
            monitor.count_down();
            if (i < delay) continue;
            const size_t sample = labelled(job, i - delay);
            if (const auto found = pending.find(time_of(sample)); found != pending.end()) {
                monitor.add(job->truth[sample], found->second);
                pending.erase(found);
                monitor.count_down();
            }
        }
        kept(double(monitor.events));
    }
    return monitor.answer();
}
