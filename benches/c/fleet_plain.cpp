// The baselines of f5_fleet: sums in doubles, and a table of counts that is rescanned for tau.
#include <algorithm>
#include <array>
#include <vector>

#include "fleet.h"
#include "plain.h"

namespace {

using Sample = std::pair<float, float>;

uint32_t crc32(const uint8_t *bytes, size_t length) {
    static const auto table = [] {
        std::array<uint32_t, 256> entries{};
        for (uint32_t byte = 0; byte < 256; byte++) {
            uint32_t crc = byte;
            for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320 : 0);
            entries[byte] = crc;
        }
        return entries;
    }();
    uint32_t crc = ~0u;
    for (size_t i = 0; i < length; i++) crc = table[(crc ^ bytes[i]) & 255] ^ crc >> 8;
    return ~crc;
}

// The pairs of equal neighbours and their chains, in a sorted range.
template <class Items, class Same> int64_t tied_pairs(const Items &items, Same same) {
    int64_t pairs = 0, run = 0;
    for (size_t i = 1; i < items.size(); i++) pairs += run = same(items[i - 1], items[i]) ? run + 1 : 0;
    return pairs;
}

// Knight's algorithm: a sort, and a merge sort that counts its swaps.
int64_t exact_score(std::vector<Sample> samples) {
    std::sort(samples.begin(), samples.end());
    const size_t n = samples.size();
    int64_t score = int64_t(n * (n - 1) / 2) + tied_pairs(samples, std::equal_to<>()) -
                    tied_pairs(samples, [](Sample a, Sample b) { return a.first == b.first; });
    std::vector<float> from(n), to(n);
    for (size_t i = 0; i < n; i++) from[i] = samples[i].second;
    for (size_t width = 1; width < n; width *= 2, from.swap(to)) {
        for (size_t start = 0; start < n; start += 2 * width) {
            const size_t middle = std::min(start + width, n), end = std::min(middle + width, n);
            for (size_t i = start, j = middle, k = start; k < end; k++) {
                const bool swaps = j < end && (i == middle || from[j] < from[i]);
                score -= swaps ? 2 * int64_t(middle - i) : 0;
                to[k] = from[swaps ? j++ : i++];
            }
        }
    }
    return score - tied_pairs(from, std::equal_to<>());
}

struct Plain {
    const bench_job *job;
    plain_sums sums = {};
    int64_t score = 0;
    std::vector<uint32_t> table;
    // Only a window keeps these. On an ordinal scale its table is exact, and so it uses that.
    std::vector<Sample> samples;

    Plain(const bench_job *job, size_t n, bool is_window) : job(job) {
        const bool is_exact = is_window && !job->ordinal && !(job->flags & ORDEVAL_WINDOW_TABLE);
        if (!(job->flags & ORDEVAL_NO_RANKS) && !is_exact) table.resize(job->levels * job->levels);
        for (size_t i = 0; i < n; i++) {
            add(Sample{job->truth[i], job->prediction[i]});
            if (is_window) samples.emplace_back(job->truth[i], job->prediction[i]);
        }
        rescore();
    }

    void add(Sample sample) {
        const auto [x, y] = sample;
        plain_add(&sums, x, y, 1);
        if (!table.empty()) table[plain_level(job, x) * job->levels + plain_level(job, y)]++;
    }

    void add(const plain_sums &other) {
        sums = {sums.n + other.n,   sums.x + other.x,   sums.y + other.y,
                sums.xx + other.xx, sums.yy + other.yy, sums.xy + other.xy,
                sums.absolute + other.absolute};
    }

    void clear() {
        sums = {};
        samples.clear();
        std::fill(table.begin(), table.end(), 0);
    }

    void rescore() {
        if (!table.empty()) score = plain_score(table.data(), job->levels);
        else if (!(job->flags & ORDEVAL_NO_RANKS)) score = exact_score(samples);
    }

    void merge(const Plain &other) {
        if (sums.n + other.sums.n > INT32_MAX) clear();
        if (other.samples.empty()) {
            add(other.sums);
            for (size_t i = 0; i < table.size(); i++) table[i] += other.table[i];
        }
        for (Sample sample : other.samples) add(sample);
        rescore();
    }

    // The sums; then a window's samples, or each used cell's distance from the last and its count.
    size_t save(uint8_t *start) const {
        uint8_t *at = start;
        const auto put = [&](const void *bytes, size_t n) { at = (uint8_t *)memcpy(at, bytes, n) + n; };
        const auto put_number = [&](size_t value) {
            for (; value >= 128; value >>= 7) *at++ = uint8_t(value | 128);
            *at++ = uint8_t(value);
        };
        put(&sums, sizeof sums);
        if (job->window) put(samples.data(), samples.size() * sizeof(Sample));
        const uint32_t *cells = table.data();
        for (size_t i = 0, last = 0, n = job->window ? 0 : table.size(); i < n; i++) {
            if (cells[i]) put_number(i - last), put_number(cells[i]), last = i;
        }
        const uint32_t crc = crc32(start, size_t(at - start));
        put(&crc, sizeof crc);
        return size_t(at - start);
    }

    // It checks the CRC and the bounds, but not that the counts and sums agree.
    bool read(const uint8_t *at, size_t length, bool replace) {
        uint32_t crc;
        plain_sums saved;
        if (length < sizeof saved + sizeof crc) return false;
        const uint8_t *end = at + length - sizeof crc;
        memcpy(&crc, end, sizeof crc);
        if (crc != crc32(at, length - sizeof crc)) return false;
        memcpy(&saved, at, sizeof saved);
        at += sizeof saved;
        if (replace || sums.n + saved.n > INT32_MAX) clear();
        const auto number = [&] {
            size_t value = 0;
            for (int shift = 0; at < end && shift < 35; shift += 7) {
                value |= size_t(*at & 127) << shift;
                if (*at++ < 128) break;
            }
            return value;
        };
        if (job->window) {
            samples.resize(size_t(end - at) / sizeof(Sample));
            memcpy((void *)samples.data(), at, samples.size() * sizeof(Sample));
            for (Sample sample : samples) add(sample);
        } else {
            add(saved);
            for (size_t i = 0; at < end;) {
                if ((i += number()) >= table.size()) return false;
                table[i] += uint32_t(number());
            }
        }
        rescore();
        return true;
    }

    std::vector<uint8_t> snapshot() const {
        std::vector<uint8_t> bytes(64 + 10 * table.size() + sizeof(Sample) * samples.size());
        bytes.resize(save(bytes.data()));
        return bytes;
    }

    double tau() const { return 2.0 * double(score) / (sums.n * (sums.n - 1)); }
    double answer() const { return plain_mae(&sums) + tau(); }
};

Plain device_of(const bench_job *job) { return Plain(job, job->parameter, job->window != 0); }

} // namespace

JOB(merge_plain) {
    Plain device = device_of(job), into(job, job->n, false);
    TIMED { into.merge(device), kept(double(into.score)); }
    return into.answer();
}

JOB(merge_snapshot_plain) {
    Plain into(job, job->n, false);
    const auto bytes = device_of(job).snapshot();
    TIMED { into.read(bytes.data(), bytes.size(), false), kept(double(into.score)); }
    return into.answer();
}

JOB(save_plain) {
    Plain device = device_of(job);
    std::vector<uint8_t> bytes(device.snapshot().size());
    TIMED { device.save(bytes.data()); }
    return device.read(bytes.data(), bytes.size(), true) ? device.answer() : NAN;
}

JOB(load_plain) {
    Plain device = device_of(job);
    const auto bytes = device.snapshot();
    device.clear();
    TIMED { device.read(bytes.data(), bytes.size(), true), kept(double(device.score)); }
    return device.answer();
}

// It keeps the mean of three measures over the devices, where ordeval keeps that of every one.
JOB(totals_merge_plain) {
    Plain device = device_of(job), fleet(job, 0, false);
    std::vector<uint64_t> table(device.table.size());
    double devices = 0, taus = 0, cccs = 0, maes = 0;
    TIMED {
        fleet.add(device.sums);
        for (size_t i = 0; i < table.size(); i++) table[i] += device.table[i];
        device.rescore();
        devices++, taus += device.tau();
        kept(cccs += plain_ccc(&device.sums)), kept(maes += plain_mae(&device.sums));
    }
    return plain_mae(&fleet.sums) + taus / devices;
}

// Its counts have 32 bits, where ordeval's have 64.
JOB(totals_read_plain) {
    Plain fleet = device_of(job);
    TIMED { fleet.rescore(), kept(fleet.answer()); }
    return fleet.answer();
}
