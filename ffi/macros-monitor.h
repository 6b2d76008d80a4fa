/**
 * What ordeval_monitor_size() gives, from the size of the config's evaluator (ORDEVAL_SIZE) and the
 * options of these names. Always a multiple of 8.
 */
#define ORDEVAL_MONITOR_SIZE(evaluator_size, buckets, pending, slices)                             \
    (2368 + ((size_t)(buckets) + 1) * (evaluator_size) + 16 * ((size_t)(pending) + (size_t)(slices)))
