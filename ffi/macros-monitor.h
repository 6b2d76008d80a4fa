/**
 * What ordeval_monitor_size() gives, from the size of the config's evaluator (ORDEVAL_SIZE) and the
 * options of these names. Always a multiple of 8.
 */
#define ORDEVAL_MONITOR_SIZE(evaluator_size, buckets, pending, slices)                             \
    (4024 + ((size_t)(buckets) + 1) * (evaluator_size) + 16 * ((size_t)(pending) + (size_t)(slices)))

/**
 * The most bytes that ordeval_monitor_save() writes, from the most that a snapshot of the config
 * takes (ORDEVAL_SNAPSHOT_MAX_SIZE) and the options of these names.
 */
#define ORDEVAL_MONITOR_SAVED_MAX_SIZE(snapshot_max_size, buckets, pending, slices)                \
    (3868 + ((size_t)(buckets) + 1) * (snapshot_max_size) +                                        \
     16 * ((size_t)(pending) + (size_t)(slices)))

/** The bytes of an inbox for `capacity` frames of so many outputs. Always a multiple of 8. */
#define ORDEVAL_INBOX_SIZE(outputs, capacity)                                                      \
    (32 + ((size_t)(capacity) + 1) * (16 + 8 * (size_t)(outputs)))

/*
 * Where the compiler can see the options or the rule, these two calls take a way that does the same
 * but links less: no time buckets, and no rank or class formulas.
 */
#ifdef __GNUC__
#define ORDEVAL_KNOWN_(condition) (__builtin_constant_p(condition) && (condition))
#define ORDEVAL_IS_BASIC_(subject)                                                                 \
    (((subject) <= ORDEVAL_MEASURE_NRMSE) | ((subject) == ORDEVAL_MEASURE_PEARSON) |               \
     ((subject) == ORDEVAL_MEASURE_CCC) | ((subject) >= ORDEVAL_SIGNAL_STUCK))
__attribute__((always_inline)) static inline ordeval_status
ORDEVAL_MONITOR_INIT_(void *memory, size_t size, const ordeval_config *config,
                      const ordeval_monitor_options *options, ordeval_monitor **monitor) {
    return !options || ORDEVAL_KNOWN_(options->buckets == 0)
               ? ordeval_monitor_init_unbucketed_(memory, size, config, options, monitor)
               : ordeval_monitor_init(memory, size, config, options, monitor);
}
__attribute__((always_inline)) static inline ordeval_status
ORDEVAL_MONITOR_ADD_RULE_(ordeval_monitor *monitor, const ordeval_rule *rule) {
    return rule && ORDEVAL_KNOWN_(ORDEVAL_IS_BASIC_(rule->subject))
               ? ordeval_monitor_set_basic_rule(monitor, SIZE_MAX, rule)
               : ordeval_monitor_add_rule(monitor, rule);
}
#define ordeval_monitor_init(...) ORDEVAL_MONITOR_INIT_(__VA_ARGS__)
#define ordeval_monitor_add_rule(...) ORDEVAL_MONITOR_ADD_RULE_(__VA_ARGS__)
#endif
