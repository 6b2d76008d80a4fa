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
    ORDEVAL_SIZE_(1, (max) - (min) + 1, prediction_levels, window, flags)

/*
 * The next three are exact for a continuous scale, and enough for an ordinal one, whose truth needs
 * no bins that move.
 */

/** What ordeval_size() needs for any valid config with these fields. Always a multiple of 8. */
#define ORDEVAL_SIZE(levels, prediction_levels, window, flags)                                     \
    ORDEVAL_SIZE_(0, levels, prediction_levels, window, flags)

/** What ordeval_snapshot_max_size() needs for any valid config with these fields. */
#define ORDEVAL_SNAPSHOT_MAX_SIZE(levels, prediction_levels, window, flags)                        \
    ORDEVAL_SAVED_(0, levels, prediction_levels, window, flags)

/** What ordeval_totals_size() needs for any valid config with these fields. A multiple of 8. */
#define ORDEVAL_TOTALS_SIZE(levels, prediction_levels, flags)                                      \
    ORDEVAL_TOTALS_(0, levels, prediction_levels, flags)

/* Names that end in an underscore are not for use. */
#define ORDEVAL_CONFIG_(kind, min, max, levels, prediction_levels, window, flags)                  \
    {                                                                                              \
        (kind), (float)(min), (float)(max), (uint32_t)(levels), (uint32_t)(prediction_levels),     \
            (uint32_t)(window), (uint32_t)(flags), 0.0f, 0.0f, {{0, 0, 0, 0, 0, 0, 0, 0}},         \
            0, {0, 0}                                                                              \
    }
#define ORDEVAL_SIZE_(ordinal, levels, asked, window, flags)                                       \
    (240 +                                                                                         \
     (ORDEVAL_HAS_TABLE_(window, flags)                                                            \
          ? 48 + 24 * (size_t)(levels) + ORDEVAL_GRID_(4, ordinal, levels, asked, flags)           \
      : ((flags) & ORDEVAL_NO_RANKS) ? 0                                                           \
                                     : 72 + 32 * (size_t)(levels) + 13 * ORDEVAL_SLOTS_(window)) + \
     ((window) != 0 ? 8 + 8 * ORDEVAL_SLOTS_(window) : ORDEVAL_HAS_BLOCKS_(flags) ? 1160 : 0))
#define ORDEVAL_SAVED_(ordinal, levels, asked, window, flags)                                      \
    (ORDEVAL_SNAPSHOT_SUMS_SIZE + 8 * (size_t)(window) +                                           \
     ((window) == 0 && ORDEVAL_HAS_BLOCKS_(flags) ? 1089 : 0) +                                    \
     (ORDEVAL_HAS_TABLE_(window, flags) && !((flags) & ORDEVAL_FIXED_BINS)                         \
          ? 9 + 16 * ORDEVAL_SPANS_(ordinal, levels, asked, flags)                                 \
          : 0) +                                                                                   \
     ((window) != 0 || ((flags) & ORDEVAL_NO_RANKS)                                                \
          ? 0                                                                                      \
          : 14 + 6 * ORDEVAL_COLUMNS_(levels, asked, flags) +                                      \
                ORDEVAL_ROWS_(ordinal, levels, flags) *                                            \
                    (29 + 5 * ORDEVAL_COLUMNS_(levels, asked, flags))))
#define ORDEVAL_TOTALS_(ordinal, levels, asked, flags)                                             \
    (1232 +                                                                                        \
     ORDEVAL_SIZE_(ordinal, levels, asked, 0, (flags) & (ORDEVAL_NO_RANKS | ORDEVAL_FIXED_BINS)) + \
     (((flags) & ORDEVAL_NO_RANKS)                                                                 \
          ? 0                                                                                      \
          : 16 + 32 * (size_t)(levels) + ORDEVAL_GRID_(8, ordinal, levels, asked, flags)))
#define ORDEVAL_GRID_(bytes, ordinal, levels, asked, flags)                                        \
    (32 + (7 + (bytes) * (2 * ORDEVAL_ROWS_(ordinal, levels, flags) +                              \
                          4 * ORDEVAL_SPANS_(ordinal, levels, asked, flags) +                      \
                          ORDEVAL_COLUMNS_(levels, asked, flags) *                                 \
                              (2 + ORDEVAL_STRIDE_(ORDEVAL_ROWS_(ordinal, levels, flags))))) /     \
              8 * 8)
#define ORDEVAL_HAS_TABLE_(window, flags)                                                          \
    (!((flags) & ORDEVAL_NO_RANKS) && ((window) == 0 || ((flags) & ORDEVAL_WINDOW_TABLE)))
#define ORDEVAL_HAS_BLOCKS_(flags) ((flags) & (ORDEVAL_INTERVALS | ORDEVAL_INDEPENDENT))
#define ORDEVAL_ROWS_(ordinal, levels, flags)                                                      \
    ((ordinal) || ((flags) & ORDEVAL_FIXED_BINS) ? (size_t)(levels) : ORDEVAL_MOVING_(levels))
#define ORDEVAL_COLUMNS_(levels, asked, flags)                                                     \
    (((flags) & ORDEVAL_FIXED_BINS)                                                                \
         ? ORDEVAL_LARGER_((asked) - (asked) % ORDEVAL_LARGER_(levels, 1), levels)                 \
         : ORDEVAL_LARGER_(asked, ORDEVAL_MOVING_(levels)))
#define ORDEVAL_SPANS_(ordinal, levels, asked, flags)                                              \
    (((flags) & ORDEVAL_FIXED_BINS)                                                                \
         ? 0                                                                                       \
         : ((ordinal) ? 0 : ORDEVAL_MOVING_(levels)) + ORDEVAL_COLUMNS_(levels, asked, flags))
#define ORDEVAL_MOVING_(levels) ORDEVAL_LARGER_((levels) + 16, 41)
#define ORDEVAL_LARGER_(a, b) ((size_t)(a) + 1 > (size_t)(b) + 1 ? (size_t)(a) : (size_t)(b))
#define ORDEVAL_STRIDE_(rows) ((rows) % 8 == 1 ? (rows) : ((rows) + 7) / 8 * 8)
#define ORDEVAL_SLOTS_(window) (((size_t)(window) + 15) / 16 * 16)
