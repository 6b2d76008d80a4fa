/* Every size macro equals its function, over a sweep of configs. It runs on each target too. */
#include "check.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

static void check_monitors(const ordeval_config *config, size_t evaluator_size) {
    for (uint32_t i = 0; i < 8; i++) {
        ordeval_monitor_options options = {.buckets = i & 1 && !config->window ? 2 + i : 0,
                                           .pending = i & 2 ? 1 << 3 * i : 0,
                                           .slices = i & 4 ? 11 * i : 0};
        options.bucket_ticks = options.buckets;
        options.slice_ticks = options.slices;
        CHECK(ordeval_monitor_size(config, &options) ==
              ORDEVAL_MONITOR_SIZE(evaluator_size, options.buckets, options.pending, options.slices));
    }
}

/* Whether the config is valid. */
static bool check_sizes(int32_t levels, uint32_t columns, uint32_t window, uint32_t flags) {
    ordeval_config ordinal = ORDEVAL_CONFIG_ORDINAL(-1, levels - 2, columns, window, flags);
    ordeval_config continuous = ORDEVAL_CONFIG_CONTINUOUS(-1, 1, levels, columns, window, flags);
    size_t size = ordeval_size(&ordinal);
    size_t largest = ordeval_size(&continuous);
    CHECK(size <= largest && (size == 0) == (largest == 0));
    if (size == 0) return false;
    CHECK(size % 8 == 0);
    CHECK(largest == ORDEVAL_SIZE(levels, columns, window, flags));
    CHECK(size == ORDEVAL_SIZE_ORDINAL(-1, levels - 2, columns, window, flags));
    CHECK(ordeval_snapshot_max_size(&continuous) ==
          ORDEVAL_SNAPSHOT_MAX_SIZE(levels, columns, window, flags));
    CHECK(ordeval_totals_size(&continuous) == ORDEVAL_TOTALS_SIZE(levels, columns, flags));
    /* The C++ header knows the kind of scale, and uses these. */
    CHECK(ordeval_snapshot_max_size(&ordinal) == ORDEVAL_SAVED_(1, levels, columns, window, flags));
    CHECK(ordeval_totals_size(&ordinal) == ORDEVAL_TOTALS_(1, levels, columns, flags));
    check_monitors(&continuous, largest);
    return true;
}

int main(void) {
    static const int32_t levels[] = {2, 3, 4, 7, 8, 15, 16, 17, 25, 64, 255, 1000, 4096};
    static const uint32_t windows[] = {0, 2, 15, 16, 17, 250, 4096, 65537, 1 << 24};
    for (size_t i = 0; i < COUNT(levels); i++) {
        for (uint32_t finer = 0; finer < 5 && finer * levels[i] <= 4096; finer++) {
            for (size_t j = 0; j < COUNT(windows); j++) {
                int valid = 0;
                for (uint32_t flags = 0; flags < 32; flags++) {
                    uint32_t columns = finer * levels[i] - (finer > 2);
                    valid += check_sizes(levels[i], columns, windows[j], flags);
                }
                CHECK(valid >= 2);
            }
        }
    }
    return 0;
}
