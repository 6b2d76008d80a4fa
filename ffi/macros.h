/*
 * Configs and sizes at compile time, for static storage:
 *
 *     static const ordeval_config config = ORDEVAL_CONFIG_ORDINAL(0, 24, 0, 0, 0);
 *     static uint64_t memory[ORDEVAL_SIZE_ORDINAL(0, 24, 0, 0, 0) / 8];
 *
 * The last three arguments are the config's prediction_levels, window and flags.
 */

/** An initialiser for the config of an ordinal scale. */
#define ORDEVAL_CONFIG_ORDINAL(min, max, prediction_levels, window, flags)                         \
    ORDEVAL_CONFIG_(ORDEVAL_ORDINAL, min, max, (max) - (min) + 1, prediction_levels, window, flags)

/** An initialiser for the config of a continuous scale. */
#define ORDEVAL_CONFIG_CONTINUOUS(min, max, levels, prediction_levels, window, flags)              \
    ORDEVAL_CONFIG_(ORDEVAL_CONTINUOUS, min, max, levels, prediction_levels, window, flags)

/** What ordeval_size() gives for a valid ordinal config. Always a multiple of 8. */
#define ORDEVAL_SIZE_ORDINAL(min, max, prediction_levels, window, flags)                           \
    ORDEVAL_SIZE((max) - (min) + 1, prediction_levels, window, flags)

/** What ordeval_size() gives for any valid config with these fields. Always a multiple of 8. */
#define ORDEVAL_SIZE(levels, prediction_levels, window, flags)                                     \
    (8 * ORDEVAL_WORDS_((size_t)(levels), ORDEVAL_COLUMNS_(levels, prediction_levels),             \
                        (size_t)(window), (flags)))

/** What ordeval_snapshot_max_size() gives for any valid config with these fields. */
#define ORDEVAL_SNAPSHOT_MAX_SIZE(levels, prediction_levels, window, flags)                        \
    ORDEVAL_SAVED_((size_t)(levels), ORDEVAL_COLUMNS_(levels, prediction_levels),                  \
                   (size_t)(window), (flags))

/** What ordeval_totals_size() gives for any valid config with these fields. A multiple of 8. */
#define ORDEVAL_TOTALS_SIZE(levels, prediction_levels, flags)                                      \
    (8 * 146 + ORDEVAL_SIZE(levels, prediction_levels, 0, ORDEVAL_NO_RANKS & (flags)) +            \
     (((flags) & ORDEVAL_NO_RANKS)                                                                 \
          ? 0                                                                                      \
          : 40 * (size_t)(levels) +                                                                \
                8 * ((size_t)(levels) + 1) * ORDEVAL_COLUMNS_(levels, prediction_levels)))

/* Names that end in an underscore are not for use. */
#define ORDEVAL_CONFIG_(kind, min, max, levels, prediction_levels, window, flags)                  \
    {                                                                                              \
        (kind), (float)(min), (float)(max), (uint32_t)(levels), (uint32_t)(prediction_levels),     \
            (uint32_t)(window), (uint32_t)(flags), 0.0f, 0.0f, {{0, 0, 0, 0, 0, 0, 0, 0}},         \
            {0, 0, 0}                                                                              \
    }
#define ORDEVAL_WORDS_(rows, columns, window, flags)                                               \
    (30 + ORDEVAL_RANK_WORDS_(rows, columns, window, flags) +                                      \
     ((window) != 0 ? 1 + ORDEVAL_SLOTS_(window)                                                   \
                    : ((flags) & (ORDEVAL_INTERVALS | ORDEVAL_INDEPENDENT)) ? 145 : 0))
#define ORDEVAL_RANK_WORDS_(rows, columns, window, flags)                                          \
    (((flags) & ORDEVAL_NO_RANKS) ? 0                                                              \
     : (window) != 0 && !((flags) & ORDEVAL_WINDOW_TABLE)                                          \
         ? 4 + 4 * (rows) + ORDEVAL_SLOTS_(window)                                                 \
         : 5 + 3 * (rows) + ((columns) + (rows) * ORDEVAL_STRIDE_(columns) + 1) / 2)
#define ORDEVAL_STRIDE_(columns) ((columns) % 8 == 1 ? (columns) : ((columns) + 7) / 8 * 8)
#define ORDEVAL_SAVED_(rows, columns, window, flags)                                               \
    (ORDEVAL_SNAPSHOT_SUMS_SIZE +                                                                  \
     ((window) != 0                                                                                \
          ? 8 * (window)                                                                           \
          : (((flags) & (ORDEVAL_INTERVALS | ORDEVAL_INDEPENDENT)) ? 1089 : 0) +                   \
                (((flags) & ORDEVAL_NO_RANKS)                                                      \
                     ? 0                                                                           \
                     : 14 + 6 * (columns) + 29 * (rows) + 5 * (rows) * (columns))))
#define ORDEVAL_COLUMNS_(levels, prediction_levels)                                                \
    ((prediction_levels) != 0 ? (size_t)(prediction_levels) : (size_t)(levels))
#define ORDEVAL_SLOTS_(window) (((window) + 15) / 16 * 16)
