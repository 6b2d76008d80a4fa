/*
 * ordeval: streaming evaluation of ordinal predictions, in fixed memory.
 * SPDX-License-Identifier: MIT OR Apache-2.0
 *
 * Written by scripts/generate-header. To change it, edit the Rust sources or ffi/macros.h.
 *
 * These conventions hold for every function:
 *
 * - Arguments run receiver, inputs, outputs. Outputs are written only on success, unless the
 *   function says otherwise.
 * - A call that can fail returns an ordeval_status, and ordeval_status_name() puts it in words.
 *   ORDEVAL_OK is 0. ORDEVAL_WILD_PREDICTION and ORDEVAL_SOME_REFUSED are notices: the call took
 *   effect. After any other status, no measure has changed.
 * - A measure that is undefined, such as the correlation of a constant, is a status too. It is
 *   never passed off as 0 or NaN.
 * - You own all memory. The library never allocates or aborts, and keeps none of your pointers,
 *   so there is nothing to free.
 * - Null and misaligned pointers are refused. An array of length 0 may be null. Any other
 *   pointer must be valid for the length that goes with it.
 * - Objects share no state. One thread may write an object, or many may read it. Only an
 *   ordeval_inbox takes two at once: one that puts, and one that drains.
 * - Enumerations are fixed-width integers, whatever the compiler's size for an enum, and values
 *   outside their range are refused.
 * - A read is named for what it gives. It has get_ only where that is also a type's name, or
 *   where there is a set_.
 */

#ifndef ORDEVAL_H
#define ORDEVAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** The version of this header. ordeval_version() gives the library's. */
#define ORDEVAL_VERSION "0.1.0"
#define ORDEVAL_VERSION_MAJOR 0
#define ORDEVAL_VERSION_MINOR 1
#define ORDEVAL_VERSION_PATCH 0

/** `kind`: the truth is one of the integers from `min` to `max`. */
#define ORDEVAL_ORDINAL 1

/** `kind`: the truth is any value from `min` to `max`. */
#define ORDEVAL_CONTINUOUS 2

/** `flags`: keep only what the error and agreement measures need. */
#define ORDEVAL_NO_RANKS 1

/** `flags`: keep what confidence intervals need. */
#define ORDEVAL_INTERVALS 2

/** `flags`: rank a window in the binned table, whose cost does not grow with the window's length. */
#define ORDEVAL_WINDOW_TABLE 4

/** `flags`: give intervals for independent samples, such as one score for each subject. */
#define ORDEVAL_INDEPENDENT 8

/**
 * `flags`: rank in equal bins that never move. A push's worst case then stays short, and order and
 * merging change no rank measure; but a model whose output crowds into a few bins gets
 * `ORDEVAL_BINS_TOO_COARSE`.
 */
#define ORDEVAL_FIXED_BINS 16

/** The most rules that a monitor holds. */
#define ORDEVAL_MAX_RULES 22

/** Room for any rule's name, with its NUL. */
#define ORDEVAL_RULE_NAME_SIZE 48

/** The most events that wait to be polled. */
#define ORDEVAL_MAX_EVENTS 16

/** The margin for `ordeval_monitor_finish_fit` that the published false-alarm rates were taken at. */
#define ORDEVAL_FIT_MARGIN 0.15

/** As a rule's `min_samples`: 250 samples, or 25 once they have filled the ring of time buckets. */
#define ORDEVAL_FULL_RING 4294967295

/** For `ordeval_precision_at.flags`: judge the lowest predictions, not the highest. */
#define ORDEVAL_PRECISION_LOWEST 1

/** For `ordeval_precision_at.flags`: use `threshold`, not the truth's median. */
#define ORDEVAL_PRECISION_THRESHOLD 2

/** The BDI as in eRisk: 21 items, the 16th and 18th lettered; bands start at 0, 10, 19 and 30. */
#define ORDEVAL_FORM_BDI 1

/** The same items in the BDI-II manual's bands, which start at 0, 14, 20 and 29. */
#define ORDEVAL_FORM_BDI2 2

/** The PHQ-8; bands start at 0, 5, 10, 15 and 20. */
#define ORDEVAL_FORM_PHQ8 3

/** The PHQ-9, in the same bands. */
#define ORDEVAL_FORM_PHQ9 4

/** An answer is a byte that holds its score. `1 | ORDEVAL_ANSWER_A` is 1a. */
#define ORDEVAL_ANSWER_A 64

/** `1 | ORDEVAL_ANSWER_B` is 1b. */
#define ORDEVAL_ANSWER_B 128

/** The number of `ORDEVAL_MEASURE_` values, which count from 0. */
#define ORDEVAL_MEASURES 40

/** The length of every sums-only snapshot. It fits one Bluetooth LE packet of 244 bytes. */
#define ORDEVAL_SNAPSHOT_SUMS_SIZE 180

/**
 * The outcome of a call. The numbers never change.
 *
 * 1 and 2 are notices: the call took effect. From 10 up, the call changed no measure.
 */
enum ordeval_status
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /** Success. */
    ORDEVAL_OK = 0,
    /** Notice: a prediction lay too far off the scale, and counts as lying at the limit. */
    ORDEVAL_WILD_PREDICTION = 1,
    /** Notice: a batch held bad samples, which were counted. The good ones were taken. */
    ORDEVAL_SOME_REFUSED = 2,
    /** The truth is NaN. */
    ORDEVAL_TRUTH_NAN = 10,
    /** The truth is infinite. */
    ORDEVAL_TRUTH_INFINITE = 11,
    /** The truth is outside the scale, or between two levels of an ordinal one. */
    ORDEVAL_TRUTH_OFF_SCALE = 12,
    /** The prediction is NaN. */
    ORDEVAL_PREDICTION_NAN = 13,
    /** The prediction is infinite. */
    ORDEVAL_PREDICTION_INFINITE = 14,
    /** There is no room for more samples. */
    ORDEVAL_FULL = 15,
    /** A pointer is null. */
    ORDEVAL_NULL_POINTER = 20,
    /** A pointer is not aligned for its type. An evaluator's memory needs 8 bytes. */
    ORDEVAL_MISALIGNED = 21,
    /** A buffer is too short. */
    ORDEVAL_SHORT_BUFFER = 22,
    /** The config breaks a limit, or sets an unknown flag or a reserved field. */
    ORDEVAL_INVALID_CONFIG = 23,
    /** The memory has not been initialised. */
    ORDEVAL_NOT_INITIALISED = 24,
    /** The two sides of a merge have different scales. */
    ORDEVAL_UNLIKE_SCALES = 25,
    /** Two arguments share memory, as in a merge of an evaluator with itself. */
    ORDEVAL_OVERLAP = 26,
    /** Nothing merges into a window. */
    ORDEVAL_MERGE_INTO_WINDOW = 27,
    /** Truth and predictions differ in length. */
    ORDEVAL_UNEQUAL_LENGTHS = 28,
    /** A length, stride, option or confidence level is outside its range. */
    ORDEVAL_INVALID_ARGUMENT = 29,
    /** The config leaves out the state that the call needs. */
    ORDEVAL_NOT_KEPT = 30,
    /** This build of the library leaves out the feature that the config asks for. */
    ORDEVAL_NOT_BUILT = 31,
    /** A level lies outside the scale. */
    ORDEVAL_LEVEL_OFF_SCALE = 32,
    /** The bands do not cover the scale, in rising order, each starting on a level. */
    ORDEVAL_INVALID_BANDS = 33,
    /** k is zero, or larger than the number of samples. */
    ORDEVAL_INVALID_K = 34,
    /** The weights are not one finite, non-negative number for each pair of classes. */
    ORDEVAL_INVALID_WEIGHTS = 35,
    /** An answer is not one that its question takes. */
    ORDEVAL_UNKNOWN_ANSWER = 36,
    /** The number of answers is not the number of questions. */
    ORDEVAL_WRONG_ANSWER_COUNT = 37,
    /** Undefined: there are no samples. */
    ORDEVAL_NO_SAMPLES = 50,
    /** Undefined: the measure needs more samples. */
    ORDEVAL_TOO_FEW_SAMPLES = 51,
    /** Undefined: the truth does not vary. */
    ORDEVAL_CONSTANT_TRUTH = 52,
    /** Undefined: the prediction does not vary. */
    ORDEVAL_CONSTANT_PREDICTION = 53,
    /** Undefined: no sample falls in the class. */
    ORDEVAL_EMPTY_CLASS = 54,
    /** Undefined: a constant already scores perfectly, so nothing can beat chance. */
    ORDEVAL_CHANCE_IS_PERFECT = 55,
    /** Undefined: the samples depend on each other too much for an honest interval. */
    ORDEVAL_TOO_FEW_EFFECTIVE_SAMPLES = 56,
    /** Undefined: no pair of samples differs in both truth and prediction level. */
    ORDEVAL_NO_ORDERED_PAIRS = 57,
    /** Undefined: the bins hide too much of the order for an estimate within about 0.05. */
    ORDEVAL_BINS_TOO_COARSE = 60,
    /** The result is too large for a double, or too small to tell from zero. */
    ORDEVAL_UNREPRESENTABLE = 58,
    /** The bytes are not one whole snapshot: they are cut short, too long, or fail their CRC. */
    ORDEVAL_SNAPSHOT_DAMAGED = 70,
    /** The snapshot is intact, but in a newer format than this release reads. */
    ORDEVAL_SNAPSHOT_TOO_NEW = 71,
    /** The snapshot's scale, window or flags are not the evaluator's. */
    ORDEVAL_SNAPSHOT_UNLIKE_CONFIG = 72,
    /** The snapshot passes its CRC, but no samples could have given its content. */
    ORDEVAL_SNAPSHOT_INCONSISTENT = 73,
    /** The evaluator changed between two chunks of a snapshot. */
    ORDEVAL_CHANGED_WHILE_SAVING = 74,
    /** A label's name is malformed, reserved or repeated, or two instances have the same labels. */
    ORDEVAL_INVALID_LABEL = 75,
    /** No call gives this: a monitor counts a step back of its clock, and carries on. */
    ORDEVAL_CLOCK_STEPPED_BACK = 80,
    /** No prediction lies near enough to the label. */
    ORDEVAL_UNMATCHED_LABEL = 81,
    /** The prediction or the interval has a label already. */
    ORDEVAL_DUPLICATE_LABEL = 82,
    /** The label is for a time that the monitor no longer holds. */
    ORDEVAL_EXPIRED_LABEL = 83,
    /** Too little of the label's interval holds predictions. */
    ORDEVAL_LOW_COVERAGE = 84,
    /** The queue of events is empty. */
    ORDEVAL_NO_EVENT = 85,
    /** The rule cannot judge: the truth varies less than it asks for. */
    ORDEVAL_FLAT_TRUTH = 86,
    /** A field of the rule is out of range, or it asks for more samples than the window holds. */
    ORDEVAL_INVALID_RULE = 87,
    /** The monitor has no room for more rules. */
    ORDEVAL_TOO_MANY_RULES = 88,
    /** No healthy reference has been given. */
    ORDEVAL_NO_REFERENCE = 89,
    /** The rule cannot judge yet: it is still learning what is normal. */
    ORDEVAL_STILL_LEARNING = 90,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ordeval_status ordeval_status;
#else
typedef int32_t ordeval_status;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/** Which values may have lost their order when they were put into a table. */
enum ordeval_binning
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /** None: rank measures are exact. */
    ORDEVAL_BINNING_EXACT = 0,
    /** Some predictions are not levels, and are ranked by their bin. */
    ORDEVAL_BINNING_PREDICTIONS = 1,
    /** Truth and predictions were both cut into bins. */
    ORDEVAL_BINNING_BOTH = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ordeval_binning ordeval_binning;
#else
typedef uint32_t ordeval_binning;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/** Which values of a measure are the good ones. */
enum ordeval_better
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /** Higher, up to a perfect 1. */
    ORDEVAL_BETTER_HIGHER = 0,
    /** Lower, down to a perfect 0. */
    ORDEVAL_BETTER_LOWER = 1,
    /** Nearer to zero, on either side. */
    ORDEVAL_BETTER_NEARER_ZERO = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ordeval_better ordeval_better;
#else
typedef uint32_t ordeval_better;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/** Which moments of the concordance correlation coefficient divide by n - 1. */
enum ordeval_ccc_variant
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /**
     * None: Lin's definition, as in AVEC 2018's gold-standard task, AVEC 2019's depression task
     * and MuSe 2023.
     */
    ORDEVAL_CCC_VARIANT_LIN = 0,
    /** The two variances, as in the cross-cultural tasks of AVEC 2018 and 2019, and in MuSe 2020. */
    ORDEVAL_CCC_VARIANT_AVEC = 1,
    /** The variances and the covariance, as in MuSe 2021 and 2022. */
    ORDEVAL_CCC_VARIANT_MUSE = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ordeval_ccc_variant ordeval_ccc_variant;
#else
typedef uint32_t ordeval_ccc_variant;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/**
 * A measure that needs no argument. The numbers never change.
 *
 * The band measures use the scale's own bands. The last six screen at its cut-off, where a case is
 * a sample whose level is at or above that.
 */
enum ordeval_measure
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /** Mean squared error. */
    ORDEVAL_MEASURE_MSE = 0,
    /** Root mean squared error. */
    ORDEVAL_MEASURE_RMSE = 1,
    /** Mean absolute error. */
    ORDEVAL_MEASURE_MAE = 2,
    /** The mean of `prediction - truth`. */
    ORDEVAL_MEASURE_BIAS = 3,
    /** RMSE as a share of the scale's span. */
    ORDEVAL_MEASURE_NRMSE = 4,
    /** The mean of each true level's MAE. */
    ORDEVAL_MEASURE_MACRO_MAE = 5,
    /** The root of the mean of each true level's MSE. */
    ORDEVAL_MEASURE_MACRO_RMSE = 6,
    /** Pearson's correlation coefficient. */
    ORDEVAL_MEASURE_PEARSON = 7,
    /** Lin's concordance correlation coefficient. */
    ORDEVAL_MEASURE_CCC = 8,
    /** Kendall's tau-a. */
    ORDEVAL_MEASURE_KENDALL_TAU_A = 9,
    /** Kendall's tau-b. */
    ORDEVAL_MEASURE_KENDALL_TAU_B = 10,
    /** Stuart's tau-c. */
    ORDEVAL_MEASURE_KENDALL_TAU_C = 11,
    /** Goodman and Kruskal's gamma. */
    ORDEVAL_MEASURE_GAMMA = 12,
    /** Somers' D of the prediction given the truth. */
    ORDEVAL_MEASURE_SOMERS_D_PREDICTION = 13,
    /** Somers' D of the truth given the prediction. */
    ORDEVAL_MEASURE_SOMERS_D_TRUTH = 14,
    /** Spearman's rho, with mid-ranks for ties. */
    ORDEVAL_MEASURE_SPEARMAN = 15,
    /** Of the highest tenth of the predictions, the share whose truth is above its median. */
    ORDEVAL_MEASURE_PRECISION_TOP_TENTH = 16,
    /** Of the lowest tenth of the predictions, the share whose truth is below its median. */
    ORDEVAL_MEASURE_PRECISION_BOTTOM_TENTH = 17,
    /** The share of predictions in the right level. */
    ORDEVAL_MEASURE_ACCURACY = 18,
    /** The share of predictions at most one level out. */
    ORDEVAL_MEASURE_ACCURACY_WITHIN_ONE = 19,
    /** The mean of each level's accuracy against the rest. */
    ORDEVAL_MEASURE_MACRO_ACCURACY = 20,
    /** The mean of each level's accuracy against the rest, weighted by its size. */
    ORDEVAL_MEASURE_AWA = 21,
    /** The mean recall of the levels that occur in the truth. */
    ORDEVAL_MEASURE_UAR = 22,
    /** Cohen's kappa over levels. */
    ORDEVAL_MEASURE_KAPPA = 23,
    /** Cohen's kappa over levels, with linear weights. */
    ORDEVAL_MEASURE_KAPPA_LINEAR = 24,
    /** Cohen's kappa over levels, with quadratic weights. */
    ORDEVAL_MEASURE_KAPPA_QUADRATIC = 25,
    /** The share of predictions in the right band. */
    ORDEVAL_MEASURE_BAND_ACCURACY = 26,
    /** The share of predictions at most one band out. */
    ORDEVAL_MEASURE_BAND_ACCURACY_WITHIN_ONE = 27,
    /** The mean of each band's accuracy against the rest. */
    ORDEVAL_MEASURE_BAND_MACRO_ACCURACY = 28,
    /** The mean of each band's accuracy against the rest, weighted by its size. */
    ORDEVAL_MEASURE_BAND_AWA = 29,
    /** The mean recall of the bands that occur in the truth. */
    ORDEVAL_MEASURE_BAND_UAR = 30,
    /** Cohen's kappa over bands. */
    ORDEVAL_MEASURE_BAND_KAPPA = 31,
    /** Cohen's kappa over bands, with linear weights. */
    ORDEVAL_MEASURE_BAND_KAPPA_LINEAR = 32,
    /** Cohen's kappa over bands, with quadratic weights. */
    ORDEVAL_MEASURE_BAND_KAPPA_QUADRATIC = 33,
    /** The share of cases that were predicted to be cases. */
    ORDEVAL_MEASURE_SENSITIVITY = 34,
    /** The share of the other samples that were predicted not to be cases. */
    ORDEVAL_MEASURE_SPECIFICITY = 35,
    /** Positive predictive value: the share of predicted cases that are cases. */
    ORDEVAL_MEASURE_PPV = 36,
    /** Negative predictive value: the share of the other predictions that are not cases. */
    ORDEVAL_MEASURE_NPV = 37,
    /** The harmonic mean of sensitivity and PPV. */
    ORDEVAL_MEASURE_F1 = 38,
    /** The chance that a case has a higher raw prediction than another sample. Ties count half. */
    ORDEVAL_MEASURE_AUC = 39,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ordeval_measure ordeval_measure;
#else
typedef uint32_t ordeval_measure;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/** The side of its threshold on which a reading is bad. */
enum ordeval_trigger
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /** Above the threshold. */
    ORDEVAL_TRIGGER_ABOVE = 0,
    /** Below the threshold. */
    ORDEVAL_TRIGGER_BELOW = 1,
    /** Further from zero than the threshold, either way. */
    ORDEVAL_TRIGGER_BEYOND = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ordeval_trigger ordeval_trigger;
#else
typedef uint32_t ordeval_trigger;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/**
 * What a rule can watch besides a `ordeval_measure`. The two share one range of numbers.
 *
 * The five unusual ones are learned. Each reads how many standard deviations the last horizon
 * lies above what is normal for this model; below it, the reading is negative.
 */
enum ordeval_signal
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /** How many finite predictions in a row have been the same. */
    ORDEVAL_SIGNAL_STUCK = 1000,
    /** The share of recent predictions that were NaN or infinite. */
    ORDEVAL_SIGNAL_REFUSED = 1001,
    /** The share of recent predictions within 1/128 of the span of an end of the scale, or past it. */
    ORDEVAL_SIGNAL_SATURATED = 1002,
    /**
     * The Kolmogorov-Smirnov distance, 0 to 1, of recent predictions from the reference histogram.
     * A rule on it cannot judge while its threshold is 0.
     */
    ORDEVAL_SIGNAL_DRIFT = 1003,
    /** The ticks since the last prediction, or since the monitor first saw the clock. */
    ORDEVAL_SIGNAL_SILENCE = 1004,
    /** The ticks since a sample was last scored, or since the monitor first saw the clock. */
    ORDEVAL_SIGNAL_UNLABELLED = 1005,
    /** RMSE's skill: 1 if perfect, and 0 if no better than the best constant prediction. */
    ORDEVAL_SIGNAL_SKILL = 1006,
    /** RMSE, weighted exponentially over about as many samples as the option `recent` says. */
    ORDEVAL_SIGNAL_RECENT_RMSE = 1007,
    /** The mean of `prediction - truth`, weighted likewise. */
    ORDEVAL_SIGNAL_RECENT_BIAS = 1008,
    /** How unusual the RMSE is. */
    ORDEVAL_SIGNAL_UNUSUAL_RMSE = 1009,
    /** How unusual the bias is. */
    ORDEVAL_SIGNAL_UNUSUAL_BIAS = 1010,
    /** How unusual Pearson's correlation is. */
    ORDEVAL_SIGNAL_UNUSUAL_PEARSON = 1011,
    /** How unusual the predictions' standard deviation is. It needs no labels. */
    ORDEVAL_SIGNAL_UNUSUAL_SPREAD = 1012,
    /** How unusual the mean step from one prediction to the next is. It needs no labels. */
    ORDEVAL_SIGNAL_UNUSUAL_STEP = 1013,
    /** The share of recent labels that were refused, or joined no prediction. */
    ORDEVAL_SIGNAL_UNSCORED = 1014,
    /** The share of recent inputs that were skipped as unreadable. */
    ORDEVAL_SIGNAL_UNREADABLE = 1015,
    /**
     * A count of the predictions within 1/16 of the span of an end of the scale, or past it. Each
     * other one takes back 8 and 1/32 of it, and a label that agrees takes back all.
     */
    ORDEVAL_SIGNAL_PINNED = 1016,
    /** The share of recent predictions more than half a span off the scale. */
    ORDEVAL_SIGNAL_OFF_SCALE = 1017,
    /**
     * The time since the last prediction, as a multiple of the longest recent gap between two.
     * Until there have been four, it is the ticking calls since the last, in hundreds.
     */
    ORDEVAL_SIGNAL_PREDICTIONS_OVERDUE = 1018,
    /** The predictions since the last scored sample, as a multiple of the recent most between two. */
    ORDEVAL_SIGNAL_LABELS_OVERDUE = 1019,
    /** The inputs that were lost, as in a full inbox, since a horizon last passed with no loss. */
    ORDEVAL_SIGNAL_LOST = 1020,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ordeval_signal ordeval_signal;
#else
typedef uint32_t ordeval_signal;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/** How much of an evaluator a snapshot holds. */
enum ordeval_snapshot_form
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /** Everything: an evaluator that loads it carries on as the saved one would have. */
    ORDEVAL_SNAPSHOT_FORM_FULL = 0,
    /**
     * The counters and the sums behind the error and agreement measures, in 180 bytes. Its config
     * is the scale alone, with no ranks, window or intervals.
     */
    ORDEVAL_SNAPSHOT_FORM_SUMS_ONLY = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ordeval_snapshot_form ordeval_snapshot_form;
#else
typedef uint32_t ordeval_snapshot_form;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/**
 * Scores predictions against truth, in memory that the caller owns. It holds no pointers, so its
 * bytes can be copied or moved, and it needs no clean-up.
 */
typedef struct ordeval_evaluator ordeval_evaluator;

/**
 * A wait-free queue of frames, in memory that the caller owns. A frame is a time, and for each
 * output a prediction and perhaps its truth.
 *
 * One interrupt or thread may put while one other drains, with no lock and no masking. Give each
 * further source an inbox of its own.
 */
typedef struct ordeval_inbox ordeval_inbox;

/**
 * Scores a model's recent predictions and raises alarms, in memory that the caller owns. Its bytes
 * can be copied or moved within a program, and it needs no clean-up.
 */
typedef struct ordeval_monitor ordeval_monitor;

/**
 * Merges evaluators and snapshots, each as one device, up to 2^40 samples. Like an evaluator, it
 * lives in the caller's memory, can be copied or moved, and needs no clean-up.
 */
typedef struct ordeval_totals ordeval_totals;

/** Up to nine severity bands that cover a scale. All zeros means no bands. */
typedef struct ordeval_bands {
    /**
     * The level, counted from the scale's lowest, at which each band after the first starts.
     * Unused entries are zero.
     */
    uint16_t cuts[8];
} ordeval_bands;

/** The chance level of a measure. */
typedef struct ordeval_chance {
    /** A best constant prediction, in the scale's units. For an error it may lie between levels. */
    double constant;
    /** What that constant scores. */
    double score;
    /**
     * The model's (score - chance) / (perfect - chance), or NaN unless `skill_status` is
     * `ORDEVAL_OK`. It is 1 for a perfect model and below 0 for one that a constant beats.
     */
    double skill;
    /** Why there is no skill, such as `ORDEVAL_CHANCE_IS_PERFECT`. */
    ordeval_status skill_status;
    /** Whether these are estimates that take each truth to lie at the middle of its bin. */
    bool binned;
} ordeval_chance;

/**
 * What an evaluator keeps. Make one with an `ordeval_config_` function or an `ORDEVAL_CONFIG_`
 * macro, then set any further fields. It is 64 bytes for good, and zero is each option's default.
 */
typedef struct ordeval_config {
    /** `ORDEVAL_ORDINAL` or `ORDEVAL_CONTINUOUS`. */
    uint32_t kind;
    /** The lowest truth. */
    float min;
    /** The highest truth. */
    float max;
    /**
     * The truth's levels, 2 to 4,096: `max - min + 1`, or the equal parts of a continuous scale.
     * The rank table grows with their square.
     */
    uint32_t levels;
    /**
     * The fewest bins to rank predictions in: from `levels` to 4,096, or 0 for the default. More
     * give tighter bounds on tau for a model with real-valued output.
     */
    uint32_t prediction_levels;
    /** Score only this many of the latest samples, up to 2^24, or 0 for the whole stream. */
    uint32_t window;
    /**
     * Any of `ORDEVAL_NO_RANKS`, `ORDEVAL_INTERVALS`, `ORDEVAL_WINDOW_TABLE`,
     * `ORDEVAL_INDEPENDENT` and `ORDEVAL_FIXED_BINS`.
     */
    uint32_t flags;
    /**
     * The model output that stands for `min`, such as -128 for int8. With both this and
     * `output_high` zero, predictions are in the scale's own units.
     */
    float output_low;
    /** The model output that stands for `max`. */
    float output_high;
    /** Severity bands. Set them with `ordeval_config_set_bands`. */
    ordeval_bands bands;
    /**
     * The lowest level of a case, counted from the scale's lowest, or 0 for the default. Set it
     * with `ordeval_config_set_cutoff`.
     */
    uint32_t cutoff_level;
    /** Must be zero. */
    uint32_t reserved[2];
} ordeval_config;

/**
 * Pooled, mean-of-groups and within-group values over any number of recordings or devices.
 * Zeroed memory holds no groups, so `ordeval_groups groups = {0};` is ready for use.
 */
typedef struct ordeval_groups {
    /** Private. */
    uint64_t opaque[128];
} ordeval_groups;

/**
 * RMSE, MAE, CCC and Pearson's r of any finite floats or doubles, with no scale to declare.
 *
 * The caller owns it, and may copy or move it as bytes. All-zero bytes are the empty state, so
 * static storage needs no `ordeval_moments_init`. The sums are floating point: order, batching,
 * merging and the CPU can change the last digits of a result. A result that no double can hold,
 * such as the MSE of errors of 1e200, gives `ORDEVAL_UNREPRESENTABLE`.
 */
typedef struct ordeval_moments {
    /** Private. */
    uint64_t opaque[100];
} ordeval_moments;

/** Counts of the samples that were not taken as they came. */
typedef struct ordeval_counters {
    /** Refused for a truth that was NaN, infinite or off its scale, whatever the prediction. */
    uint64_t bad_truth;
    /** Refused for a prediction that was NaN or infinite. */
    uint64_t bad_predictions;
    /** Taken, with the prediction counted as lying at the limit. */
    uint64_t wild_predictions;
} ordeval_counters;

/** The mean of a measure over the groups in which it is defined. */
typedef struct ordeval_group_mean {
    /** The mean. Every group weighs the same, whatever its length. */
    double value;
    /** How many groups it is the mean of. */
    uint64_t groups;
    /** Whether it is a rank measure, and some group's ranks were binned. */
    bool binned;
} ordeval_group_mean;

/** What one drain of an inbox did. */
typedef struct ordeval_drained {
    /** The frames that it took out. */
    size_t frames;
    /**
     * Their samples that were refused: bad ones, and those that reached an evaluator with no label
     * or no room.
     */
    size_t refused;
} ordeval_drained;

/**
 * Which precision@k to compute. Zero is each field's default, so `{.k = 10}` asks for the ten
 * highest predictions against the truth's median. A hit is a truth strictly beyond the threshold.
 */
typedef struct ordeval_precision_at {
    /** How many predictions to judge. Set this or `share`, not both. */
    uint64_t k;
    /** k as a share of the samples, up to 1: the nearest count, and at least one. */
    double share;
    /** In the truth's units. Must be 0 without `ORDEVAL_PRECISION_THRESHOLD`. */
    double threshold;
    /** Any of the `ORDEVAL_PRECISION_` flags. */
    uint32_t flags;
} ordeval_precision_at;

/**
 * A monitor's options. Zero is each one's default.
 *
 * Times are ticks of the caller's clock, in any unit: milliseconds, say, or sequence numbers.
 */
typedef struct ordeval_monitor_options {
    /** The ticks in a time bucket. Buckets start at multiples of it. */
    uint64_t bucket_ticks;
    /** The ticks in a slice. A label's interval is rounded to whole slices. */
    uint64_t slice_ticks;
    /** The annotation lag: a label stamped `t` describes the time `t - lag`. */
    uint64_t lag;
    /** How many ticks a late label may lie from the prediction that it joins. */
    uint64_t tolerance;
    /**
     * Score only the latest this many time buckets, 2 to 4,096, in place of a sample window. Each
     * takes as much memory as the evaluator.
     */
    uint32_t buckets;
    /** How many predictions can wait for late labels, up to 2^24. Each takes 16 bytes. */
    uint32_t pending;
    /**
     * How many slices of time to keep for labels that cover an interval, up to 2^24. Each takes
     * 16 bytes.
     */
    uint32_t slices;
    /** The share of an interval's slices that must hold a prediction. The default is 0.8. */
    float min_coverage;
    /**
     * How many predictions or labels the signals look back over, 16 to 2^24. The default is the
     * window but at least 250, or 1,000 without a window.
     */
    uint32_t horizon;
    /**
     * The rules are checked after this many predictions or labels. The default is a sixteenth of
     * the window (or else of the horizon), from 1 to 64.
     */
    uint32_t check_every;
    /** Predictions within this much of the first in a run count as stuck, in the model's units. */
    float stuck_tolerance;
    /**
     * How many samples the two recent-error signals remember, up to 2^16, rounded up to a power of
     * two. The default is a sixteenth of the horizon.
     */
    uint32_t recent;
    /** Must be zero. */
    uint32_t reserved[4];
} ordeval_monitor_options;

/** What a monitor has been given since its last reset. */
typedef struct ordeval_monitor_counters {
    /** Predictions, good and bad. */
    uint64_t predictions;
    /** Samples that were scored. */
    uint64_t scored;
    /** Predictions that left the buffer without a label. */
    uint64_t expired_predictions;
    /** Labels for a time that the buffer no longer holds. */
    uint64_t expired_labels;
    /** Labels for a prediction or an interval that already had one. */
    uint64_t duplicate_labels;
    /** Labels with no prediction near enough, or for an interval that holds no whole slice yet. */
    uint64_t unmatched_labels;
    /** Labels for an interval with too few predictions. */
    uint64_t uncovered_labels;
    /** Events that a full queue dropped, oldest first. */
    uint64_t dropped_events;
    /** Times that were earlier than the one before. */
    uint64_t clock_steps_back;
    /** Inputs that were skipped as unreadable. */
    uint64_t unreadable;
    /** Inputs that were lost on their way, as in a full inbox. */
    uint64_t lost;
} ordeval_monitor_counters;

/** An alarm was raised or cleared. */
typedef struct ordeval_event {
    /** The last time that the monitor had been given when it happened. */
    uint64_t time;
    /** The reading that decided it. */
    double value;
    /** The number of the rule's `ordeval_measure` or `ordeval_signal`. */
    uint32_t subject;
    /** The rule's index. */
    uint16_t rule;
    /** Whether the alarm was raised, and not cleared. */
    bool raised;
} ordeval_event;

/** Where a rule stands. */
typedef struct ordeval_verdict {
    /** The reading now, if `reason` is `ORDEVAL_OK`. Otherwise NaN. */
    double value;
    /** `ORDEVAL_OK`, or why the rule cannot judge now. */
    ordeval_status reason;
    /** Whether the alarm is raised. It stays as it is while the rule cannot judge. */
    bool raised;
} ordeval_verdict;

/** When to raise an alarm, and when to clear it. Zero turns each of the later fields off. */
typedef struct ordeval_rule {
    /** The number of a `ordeval_measure` or a `ordeval_signal`. */
    uint32_t subject;
    /** The number of a `ordeval_trigger`. */
    uint32_t trigger;
    /** A reading past this is bad. */
    double threshold;
    /** A raised alarm clears once the reading is back from the threshold by this much. */
    double hysteresis;
    /** Readings must stay bad for this many ticks before the alarm is raised. */
    uint64_t hold_ticks;
    /** They must also stay bad for this many samples (predictions, for most signals). */
    uint32_t hold_samples;
    /**
     * The rule cannot judge fewer samples than this (predictions, for most signals).
     * `ORDEVAL_FULL_RING` is a special value for time buckets.
     */
    uint32_t min_samples;
    /** The rule cannot judge while the truth's standard deviation is below this. */
    float min_truth_sd;
    /** If nonzero, fitting may loosen the threshold but never tightens it. */
    uint32_t loosen_only;
} ordeval_rule;

/** Counts of predictions in 16 equal parts of the scale. Those past an end count in its part. */
typedef struct ordeval_prediction_histogram {
    /** The counts, from the low end up. */
    uint32_t counts[16];
} ordeval_prediction_histogram;

/** Says whose snapshot this is. The library stores the three numbers and never interprets them. */
typedef struct ordeval_snapshot_tag {
    /** The device that saved it. */
    uint64_t device;
    /** The version of the model being scored. */
    uint64_t model_version;
    /** A number that rises with each save, to tell the latest. */
    uint64_t sequence;
} ordeval_snapshot_tag;

/**
 * How far a monitor's save in chunks has got. `ordeval_monitor_save_begin` sets it up, and it
 * needs no clean-up.
 */
typedef struct ordeval_monitor_saver {
    /** Not for use. */
    uint64_t opaque[48];
} ordeval_monitor_saver;

/** A Prometheus label. Both strings end in a NUL, after at most 1,024 bytes. */
typedef struct ordeval_label {
    /**
     * Letters, digits and underscores. It may not start with a digit or two underscores, nor be
     * `le` or `quantile`.
     */
    const char *name;
    /** Any UTF-8. It is escaped as it is written. */
    const char *value;
} ordeval_label;

/** An evaluator or totals, and the labels that tell it from the others. */
typedef struct ordeval_instance {
    /** Set either this or `totals`, and leave the other null. */
    const ordeval_evaluator *evaluator;
    /** A fleet, which has mean-of-device and within-device values too. */
    const ordeval_totals *totals;
    /** May be null if there are none. */
    const ordeval_label *labels;
    /** At most 16. */
    size_t label_count;
} ordeval_instance;

/** A monitor, and the labels that tell it from the others. */
typedef struct ordeval_monitor_instance {
    /** Its scores, counters, rules and alarms are exported. */
    const ordeval_monitor *monitor;
    /** May be null if there are none. None may be `rule` or `rule_index`. */
    const ordeval_label *labels;
    /** At most 16. */
    size_t label_count;
} ordeval_monitor_instance;

/**
 * Scores predicted answers against true ones, one subject a call.
 *
 * The caller owns it, and may copy or move it as bytes. It needs `ordeval_questionnaire_init` or
 * `ordeval_questionnaire_init_items` first, and holds up to 2^32 - 1 subjects.
 */
typedef struct ordeval_questionnaire {
    /** Private. */
    uint64_t opaque[648];
} ordeval_questionnaire;

/** A question, scored in whole numbers. */
typedef struct ordeval_item {
    /** The lowest score. */
    uint8_t lowest;
    /** The highest score, at most 63. */
    uint8_t highest;
    /** Nonzero if each score above the lowest has an a and a b answer, as in 0 1a 1b 2a 2b. */
    uint8_t lettered;
} ordeval_item;

/** How well one item was predicted. */
typedef struct ordeval_item_scores {
    /** The item's own AHR. */
    double hit_rate;
    /** The item's own ACR. */
    double closeness;
    /** The hit rate of always giving the commonest true answer. */
    double commonest_hit_rate;
    /** That answer; the lowest, if several are as common. */
    uint8_t commonest;
} ordeval_item_scores;

/** Means over the subjects, each from 0 to 1. Higher is better. */
typedef struct ordeval_answer_scores {
    /** The share of answers that match, letter included. */
    double ahr;
    /** 1 less an answer's distance from the truth over its item's span. */
    double acr;
    /** The same, for the total. */
    double adodl;
    /** The share of totals in the right severity band. */
    double dchr;
} ordeval_answer_scores;

/** Every measure with its status. Both arrays are indexed by `ordeval_measure`, and have room to spare. */
typedef struct ordeval_report {
    /** The number of samples. */
    uint64_t count;
    /** The refused samples and wild predictions. */
    ordeval_counters counters;
    /** Each measure's value, or NaN where its status is not `ORDEVAL_OK`. */
    double values[48];
    /** Each measure's status. */
    ordeval_status statuses[48];
    /** Which values the rank measures saw only by their bin. */
    ordeval_binning binning;
} ordeval_report;

/**
 * The confusion matrix at the scale's cut-off. A prediction is positive if its nearest level is at
 * or above the cut-off, so the counts are exact however ranks are binned.
 */
typedef struct ordeval_screening {
    /** The cases that were predicted to be cases. */
    uint64_t true_positives;
    /** The cases that were missed. */
    uint64_t false_negatives;
    /** The other samples that were predicted to be cases. */
    uint64_t false_positives;
    /** The other samples that were not. */
    uint64_t true_negatives;
} ordeval_screening;

/** Kendall's tau and Spearman's rho of the same two arrays. */
typedef struct ordeval_correlations {
    /** Kendall's tau-a. */
    double kendall_tau_a;
    /** Kendall's tau-b. */
    double kendall_tau_b;
    /** Spearman's rho. */
    double spearman;
} ordeval_correlations;

/** How far a save in chunks has got. `ordeval_save_begin` sets it up, and it needs no clean-up. */
typedef struct ordeval_saver {
    /** Not for use. */
    uint64_t opaque[27];
} ordeval_saver;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Makes 2 to 9 bands on the evaluator's scale from the rising values at which they start, the
 * first being its minimum. Every `ordeval_band_` function takes such bands, or null for those in
 * the evaluator's config.
 */
ordeval_status ordeval_make_bands(const ordeval_evaluator *evaluator,
                                  const float *starts,
                                  size_t count,
                                  ordeval_bands *bands);

/** The number of bands. */
ordeval_status ordeval_band_count(const ordeval_evaluator *evaluator,
                                  const ordeval_bands *bands,
                                  uint32_t *count);

/** The share of predictions in the right band. */
ordeval_status ordeval_band_accuracy(const ordeval_evaluator *evaluator,
                                     const ordeval_bands *bands,
                                     double *value);

/** The share of predictions at most one band out. */
ordeval_status ordeval_band_accuracy_within_one(const ordeval_evaluator *evaluator,
                                                const ordeval_bands *bands,
                                                double *value);

/** The mean of each band's accuracy against the rest. */
ordeval_status ordeval_band_macro_accuracy(const ordeval_evaluator *evaluator,
                                           const ordeval_bands *bands,
                                           double *value);

/** The mean of each band's accuracy against the rest, weighted by its size. */
ordeval_status ordeval_band_awa(const ordeval_evaluator *evaluator,
                                const ordeval_bands *bands,
                                double *value);

/** The mean recall of the bands that occur in the truth. */
ordeval_status ordeval_band_uar(const ordeval_evaluator *evaluator,
                                const ordeval_bands *bands,
                                double *value);

/** Cohen's kappa over bands. */
ordeval_status ordeval_band_kappa(const ordeval_evaluator *evaluator,
                                  const ordeval_bands *bands,
                                  double *value);

/** Cohen's kappa over bands, with linear weights. */
ordeval_status ordeval_band_kappa_linear(const ordeval_evaluator *evaluator,
                                         const ordeval_bands *bands,
                                         double *value);

/** Cohen's kappa over bands, with quadratic weights. */
ordeval_status ordeval_band_kappa_quadratic(const ordeval_evaluator *evaluator,
                                            const ordeval_bands *bands,
                                            double *value);

/** `ordeval_kappa_weighted` over bands: `count` must be the number of bands, squared. */
ordeval_status ordeval_band_kappa_weighted(const ordeval_evaluator *evaluator,
                                           const ordeval_bands *bands,
                                           const double *weights,
                                           size_t count,
                                           double *value);

/** The share of a band's samples that were predicted in it. The lowest band is 0. */
ordeval_status ordeval_band_recall(const ordeval_evaluator *evaluator,
                                   const ordeval_bands *bands,
                                   uint32_t band,
                                   double *value);

/** The share of the samples predicted in a band that belong to it. The lowest band is 0. */
ordeval_status ordeval_band_precision(const ordeval_evaluator *evaluator,
                                      const ordeval_bands *bands,
                                      uint32_t band,
                                      double *value);

/**
 * Writes the confusion matrix, one row for each true band. `capacity` counts cells, and must be at
 * least the number of bands, squared.
 */
ordeval_status ordeval_band_confusion(const ordeval_evaluator *evaluator,
                                      const ordeval_bands *bands,
                                      uint64_t *cells,
                                      size_t capacity);

/** `ordeval_get_chance` for a class measure over bands, such as `ORDEVAL_MEASURE_BAND_ACCURACY`. */
ordeval_status ordeval_band_chance(const ordeval_evaluator *evaluator,
                                   const ordeval_bands *bands,
                                   uint32_t measure,
                                   ordeval_chance *chance);

/** The share of predictions in the right level. */
ordeval_status ordeval_accuracy(const ordeval_evaluator *evaluator, double *value);

/** The share of predictions at most one level out. */
ordeval_status ordeval_accuracy_within_one(const ordeval_evaluator *evaluator,
                                           double *value);

/** The mean of each level's accuracy against the rest. */
ordeval_status ordeval_macro_accuracy(const ordeval_evaluator *evaluator, double *value);

/** The mean of each level's accuracy against the rest, weighted by its size. */
ordeval_status ordeval_awa(const ordeval_evaluator *evaluator, double *value);

/** The mean recall of the levels that occur in the truth. */
ordeval_status ordeval_uar(const ordeval_evaluator *evaluator, double *value);

/** Cohen's kappa over levels. */
ordeval_status ordeval_kappa(const ordeval_evaluator *evaluator, double *value);

/** Cohen's kappa over levels, with linear weights. */
ordeval_status ordeval_kappa_linear(const ordeval_evaluator *evaluator, double *value);

/** Cohen's kappa over levels, with quadratic weights. */
ordeval_status ordeval_kappa_quadratic(const ordeval_evaluator *evaluator, double *value);

/**
 * Cohen's kappa with your own costs of each miss: `count` must be levels * levels, one row for
 * each true level, with zeros on the diagonal.
 */
ordeval_status ordeval_kappa_weighted(const ordeval_evaluator *evaluator,
                                      const double *weights,
                                      size_t count,
                                      double *value);

/** The share of a level's samples that were predicted as it. The scale's lowest level is 0. */
ordeval_status ordeval_level_recall(const ordeval_evaluator *evaluator,
                                    uint32_t level,
                                    double *value);

/** The share of the samples predicted as a level that belong to it. The scale's lowest level is 0. */
ordeval_status ordeval_level_precision(const ordeval_evaluator *evaluator,
                                       uint32_t level,
                                       double *value);

/**
 * Writes the confusion matrix, one row for each true level. `capacity` counts cells, and must be
 * at least levels * levels.
 */
ordeval_status ordeval_confusion(const ordeval_evaluator *evaluator,
                                 uint64_t *cells,
                                 size_t capacity);

/** The integers from `min` to `max`. */
ordeval_config ordeval_config_ordinal(int32_t min, int32_t max);

/** Any value from `min` to `max`, cut into `levels` equal levels for class measures. */
ordeval_config ordeval_config_continuous(float min, float max, uint32_t levels);

/** PHQ-8 totals, 0 to 24, with bands that start at 0, 5, 10, 15 and 20, and a cut-off of 10. */
ordeval_config ordeval_config_phq8(void);

/** PHQ-9 totals, 0 to 27, with bands that start at 0, 5, 10, 15 and 20, and a cut-off of 10. */
ordeval_config ordeval_config_phq9(void);

/** BDI totals, 0 to 63, with eRisk's bands, which start at 0, 10, 19 and 30. */
ordeval_config ordeval_config_bdi(void);

/** BDI-II totals, 0 to 63, with its manual's bands, which start at 0, 14, 20 and 29. */
ordeval_config ordeval_config_bdi2(void);

/** Arousal or valence, -1 to 1, in 64 levels. */
ordeval_config ordeval_config_affect(void);

/**
 * Sets 2 to 9 severity bands from the rising values at which they start, the first being `min`.
 * On a continuous scale, each start must be the edge of a level.
 */
ordeval_status ordeval_config_set_bands(ordeval_config *config,
                                        const float *starts,
                                        size_t count);

/**
 * Sets the lowest value that makes a case for the screening measures: a level above `min`, or on
 * a continuous scale a level's lower edge. Any other is `ORDEVAL_LEVEL_OFF_SCALE`. The default is
 * 10 on the PHQ scales, and the one edge of a scale that has two bands or two levels.
 */
ordeval_status ordeval_config_set_cutoff(ordeval_config *config, float cutoff);

/** The bytes that an evaluator needs, the same on every target; 0 for an invalid config. */
size_t ordeval_size(const ordeval_config *config);

/**
 * Sets up an empty evaluator in `memory`, which must be aligned to 8 bytes and hold
 * `ordeval_size(config)` of them. The evaluator's address is that of `memory`.
 */
ordeval_status ordeval_init(void *memory,
                            size_t size,
                            const ordeval_config *config,
                            ordeval_evaluator **evaluator);

/** Forgets every sample and zeroes the counters. */
ordeval_status ordeval_reset(ordeval_evaluator *evaluator);

/**
 * Scores one sample. A refused one changes only a counter.
 *
 * A prediction up to four spans past either end of the scale counts at face value. One further
 * out counts as four spans out, and gives the notice `ORDEVAL_WILD_PREDICTION`.
 */
ordeval_status ordeval_push(ordeval_evaluator *evaluator, float truth, float prediction);

/**
 * Scores `n` samples, with the same result as pushing each.
 *
 * Takes the good samples, counts the bad, and then gives the notice `ORDEVAL_SOME_REFUSED`, or
 * else `ORDEVAL_WILD_PREDICTION` if there was one. If the good samples do not all fit, it takes
 * none and gives `ORDEVAL_FULL`.
 */
ordeval_status ordeval_push_many(ordeval_evaluator *evaluator,
                                 const float *truth,
                                 const float *prediction,
                                 size_t n);

/** `ordeval_push_many` for doubles, each of which is first rounded to a float. */
ordeval_status ordeval_push_many_f64(ordeval_evaluator *evaluator,
                                     const double *truth,
                                     const double *prediction,
                                     size_t n);

/** `ordeval_push_many` for integers. */
ordeval_status ordeval_push_many_i32(ordeval_evaluator *evaluator,
                                     const int32_t *truth,
                                     const int32_t *prediction,
                                     size_t n);

/**
 * `ordeval_push_many` for a quantised model's output. Set the config's `output_low` and
 * `output_high` to map it onto the scale.
 */
ordeval_status ordeval_push_many_i8(ordeval_evaluator *evaluator,
                                    const float *truth,
                                    const int8_t *prediction,
                                    size_t n);

/**
 * `ordeval_push_many` for interleaved tensors: sample `i` is `truth[i * truth_stride]` and
 * `prediction[i * prediction_stride]`. Strides count floats, and are at least 1.
 */
ordeval_status ordeval_push_many_strided(ordeval_evaluator *evaluator,
                                         const float *truth,
                                         size_t truth_stride,
                                         const float *prediction,
                                         size_t prediction_stride,
                                         size_t n);

/**
 * Adds the samples and counters of `from` to `into`, as if they had been pushed there.
 *
 * The configs must have the same scale, levels and output range, and `from` must keep ranks and
 * intervals if `into` does. `from` may be a window; `into` may not.
 */
ordeval_status ordeval_merge(ordeval_evaluator *into, const ordeval_evaluator *from);

/** Forgets every group, or sets up memory that is not zeroed. */
ordeval_status ordeval_groups_init(ordeval_groups *groups);

/**
 * Adds an evaluator's samples as one finished group. One that refused all its samples adds only
 * to the count and the counters, and one that was given none is refused. So is one whose scale has
 * other ends than an earlier group's: `ORDEVAL_UNLIKE_SCALES`.
 */
ordeval_status ordeval_groups_add(ordeval_groups *groups,
                                  const ordeval_evaluator *evaluator);

/** `ordeval_groups_add`, for the six measures that moments have. */
ordeval_status ordeval_groups_add_moments(ordeval_groups *groups,
                                          const ordeval_moments *moments);

/** The number of groups. */
ordeval_status ordeval_groups_count(const ordeval_groups *groups, uint64_t *count);

/** The refused samples and wild predictions of all the groups. */
ordeval_status ordeval_groups_counters(const ordeval_groups *groups,
                                       ordeval_counters *counters);

/**
 * MSE, RMSE, MAE, bias, Pearson or CCC over all the samples as one stream. Any other
 * `ordeval_measure` gives `ORDEVAL_NOT_KEPT`: merge the groups' evaluators to pool it.
 */
ordeval_status ordeval_groups_pooled(const ordeval_groups *groups,
                                     uint32_t measure,
                                     double *value);

/**
 * The mean of an `ordeval_measure` over the groups in which it is defined. If there are none, the
 * status is the last group's reason.
 */
ordeval_status ordeval_groups_mean(const ordeval_groups *groups,
                                   uint32_t measure,
                                   ordeval_group_mean *mean);

/**
 * MSE, RMSE, Pearson or CCC with each group's truth and predictions centred on their own means.
 * Any other `ordeval_measure` gives `ORDEVAL_NOT_KEPT`.
 */
ordeval_status ordeval_groups_within(const ordeval_groups *groups,
                                     uint32_t measure,
                                     double *value);

/**
 * Sets up an empty inbox for `capacity` frames of so many outputs, before either side runs.
 * `memory` must be aligned to 8 bytes and hold `ORDEVAL_INBOX_SIZE(outputs, capacity)` of them,
 * which must be under 2 GiB. The inbox's address is that of `memory`.
 */
ordeval_status ordeval_inbox_init(void *memory,
                                  size_t size,
                                  size_t outputs,
                                  size_t capacity,
                                  ordeval_inbox **inbox);

/**
 * Copies in a frame: one truth and one prediction for each output. `truth` is null if the labels
 * come later, or never. The values are checked only when they are drained.
 *
 * If there is no room, the frame is counted as lost, and the status is `ORDEVAL_FULL`.
 */
ordeval_status ordeval_inbox_put(ordeval_inbox *inbox,
                                 uint64_t time,
                                 const float *truth,
                                 const float *prediction);

/**
 * Pushes at most `most` frames, oldest first, to one evaluator for each output. Frames that are put
 * meanwhile wait for the next call.
 *
 * A refused sample gives the notice `ORDEVAL_SOME_REFUSED`. After any other status, such as
 * `ORDEVAL_UNEQUAL_LENGTHS` if `count` is not the number of outputs, nothing has been taken out.
 */
ordeval_status ordeval_inbox_drain(ordeval_inbox *inbox,
                                   ordeval_evaluator *const *evaluators,
                                   size_t count,
                                   size_t most,
                                   ordeval_drained *drained);

/**
 * `ordeval_inbox_drain` for monitors. A frame with no labels goes to `ordeval_monitor_predict`,
 * and new losses go to `ordeval_monitor_lose`, which raises an alarm.
 */
ordeval_status ordeval_inbox_drain_monitors(ordeval_inbox *inbox,
                                            ordeval_monitor *const *monitors,
                                            size_t count,
                                            size_t most,
                                            ordeval_drained *drained);

/** The frames that have found no room since `ordeval_inbox_init`. It is for the side that drains. */
ordeval_status ordeval_inbox_lost(const ordeval_inbox *inbox, uint64_t *lost);

/**
 * `ordeval_push` for two integers, with the same result as pushing the nearest floats. On an
 * ordinal scale it is quicker where there is no FPU. To map a quantised model's output onto the
 * scale, set the config's `output_low` and `output_high`.
 */
ordeval_status ordeval_push_i32(ordeval_evaluator *evaluator,
                                int32_t truth,
                                int32_t prediction);

/** `ordeval_push_i32` for a real-valued truth. The prediction may be an int8, uint8 or int16 output. */
ordeval_status ordeval_push_quantised(ordeval_evaluator *evaluator,
                                      float truth,
                                      int32_t prediction);

/**
 * The confidence interval of an `ordeval_measure`, at a `level` strictly between
 * 0 and 1, such as 0.95. It holds the measure's value, and lies within its range.
 *
 * The config needs `ORDEVAL_INTERVALS`, which allows for serial dependence and may answer
 * `ORDEVAL_TOO_FEW_EFFECTIVE_SAMPLES`, or `ORDEVAL_INDEPENDENT`. The measures that have an
 * interval are those with an `_interval` function; others give `ORDEVAL_INVALID_ARGUMENT`.
 * This links all their formulas.
 */
ordeval_status ordeval_interval(const ordeval_evaluator *evaluator,
                                uint32_t measure,
                                double level,
                                double *low,
                                double *high);

/** The standard error behind `ordeval_interval`, in the measure's own units. */
ordeval_status ordeval_standard_error(const ordeval_evaluator *evaluator,
                                      uint32_t measure,
                                      double *value);

/** `ordeval_interval` for mean squared error. */
ordeval_status ordeval_mse_interval(const ordeval_evaluator *evaluator,
                                    double level,
                                    double *low,
                                    double *high);

/** `ordeval_interval` for root mean squared error. */
ordeval_status ordeval_rmse_interval(const ordeval_evaluator *evaluator,
                                     double level,
                                     double *low,
                                     double *high);

/** `ordeval_interval` for RMSE as a share of the scale's span. */
ordeval_status ordeval_nrmse_interval(const ordeval_evaluator *evaluator,
                                      double level,
                                      double *low,
                                      double *high);

/** `ordeval_interval` for mean absolute error. */
ordeval_status ordeval_mae_interval(const ordeval_evaluator *evaluator,
                                    double level,
                                    double *low,
                                    double *high);

/** `ordeval_interval` for the mean of `prediction - truth`. */
ordeval_status ordeval_bias_interval(const ordeval_evaluator *evaluator,
                                     double level,
                                     double *low,
                                     double *high);

/** `ordeval_interval` for Pearson's correlation coefficient. */
ordeval_status ordeval_pearson_interval(const ordeval_evaluator *evaluator,
                                        double level,
                                        double *low,
                                        double *high);

/** `ordeval_interval` for Lin's concordance correlation coefficient. */
ordeval_status ordeval_ccc_interval(const ordeval_evaluator *evaluator,
                                    double level,
                                    double *low,
                                    double *high);

/** `ordeval_interval` for the raw values' tau-b. */
ordeval_status ordeval_kendall_tau_b_interval(const ordeval_evaluator *evaluator,
                                              double level,
                                              double *low,
                                              double *high);

/** `ordeval_interval` for the raw values' tau-a. It needs `ORDEVAL_INDEPENDENT`. */
ordeval_status ordeval_kendall_tau_a_interval(const ordeval_evaluator *evaluator,
                                              double level,
                                              double *low,
                                              double *high);

/** `ordeval_interval` for tau-c. It needs `ORDEVAL_INDEPENDENT`. */
ordeval_status ordeval_kendall_tau_c_interval(const ordeval_evaluator *evaluator,
                                              double level,
                                              double *low,
                                              double *high);

/** `ordeval_interval` for gamma. It needs `ORDEVAL_INDEPENDENT`. */
ordeval_status ordeval_gamma_interval(const ordeval_evaluator *evaluator,
                                      double level,
                                      double *low,
                                      double *high);

/**
 * `ordeval_interval` for Somers' D of the prediction given the truth.
 * It needs `ORDEVAL_INDEPENDENT`.
 */
ordeval_status ordeval_somers_d_prediction_interval(const ordeval_evaluator *evaluator,
                                                    double level,
                                                    double *low,
                                                    double *high);

/**
 * `ordeval_interval` for Somers' D of the truth given the prediction.
 * It needs `ORDEVAL_INDEPENDENT`.
 */
ordeval_status ordeval_somers_d_truth_interval(const ordeval_evaluator *evaluator,
                                               double level,
                                               double *low,
                                               double *high);

/** `ordeval_interval` for Spearman's rho. It needs `ORDEVAL_INDEPENDENT`. */
ordeval_status ordeval_spearman_interval(const ordeval_evaluator *evaluator,
                                         double level,
                                         double *low,
                                         double *high);

/** `ordeval_interval` for kappa over levels. It needs `ORDEVAL_INDEPENDENT`. */
ordeval_status ordeval_kappa_interval(const ordeval_evaluator *evaluator,
                                      double level,
                                      double *low,
                                      double *high);

/** `ordeval_interval` for linear kappa over levels. It needs `ORDEVAL_INDEPENDENT`. */
ordeval_status ordeval_kappa_linear_interval(const ordeval_evaluator *evaluator,
                                             double level,
                                             double *low,
                                             double *high);

/** `ordeval_interval` for quadratic kappa over levels. It needs `ORDEVAL_INDEPENDENT`. */
ordeval_status ordeval_kappa_quadratic_interval(const ordeval_evaluator *evaluator,
                                                double level,
                                                double *low,
                                                double *high);

/** `ordeval_interval` for kappa over bands. It needs `ORDEVAL_INDEPENDENT`. */
ordeval_status ordeval_band_kappa_interval(const ordeval_evaluator *evaluator,
                                           double level,
                                           double *low,
                                           double *high);

/** `ordeval_interval` for linear kappa over bands. It needs `ORDEVAL_INDEPENDENT`. */
ordeval_status ordeval_band_kappa_linear_interval(const ordeval_evaluator *evaluator,
                                                  double level,
                                                  double *low,
                                                  double *high);

/** `ordeval_interval` for quadratic kappa over bands. It needs `ORDEVAL_INDEPENDENT`. */
ordeval_status ordeval_band_kappa_quadratic_interval(const ordeval_evaluator *evaluator,
                                                     double level,
                                                     double *low,
                                                     double *high);

/**
 * `ordeval_interval` over your own bands, for `ORDEVAL_MEASURE_BAND_KAPPA` or its linear or
 * quadratic form. It needs `ORDEVAL_INDEPENDENT`.
 */
ordeval_status ordeval_band_interval(const ordeval_evaluator *evaluator,
                                     const ordeval_bands *bands,
                                     uint32_t measure,
                                     double level,
                                     double *low,
                                     double *high);

/** The confidence interval of `ordeval_kappa_weighted`. It needs `ORDEVAL_INDEPENDENT`. */
ordeval_status ordeval_kappa_weighted_interval(const ordeval_evaluator *evaluator,
                                               const double *weights,
                                               size_t count,
                                               double level,
                                               double *low,
                                               double *high);

/** The confidence interval of `ordeval_band_kappa_weighted`. It needs `ORDEVAL_INDEPENDENT`. */
ordeval_status ordeval_band_kappa_weighted_interval(const ordeval_evaluator *evaluator,
                                                    const ordeval_bands *bands,
                                                    const double *weights,
                                                    size_t count,
                                                    double level,
                                                    double *low,
                                                    double *high);

/** RMSE as a share of the scale's span. */
ordeval_status ordeval_nrmse(const ordeval_evaluator *evaluator, double *value);

/** The mean of each true level's MAE. */
ordeval_status ordeval_macro_mae(const ordeval_evaluator *evaluator, double *value);

/** The root of the mean of each true level's MSE. */
ordeval_status ordeval_macro_rmse(const ordeval_evaluator *evaluator, double *value);

/** Stuart's tau-c. See `ordeval_get_binning` for whether it is exact. */
ordeval_status ordeval_kendall_tau_c(const ordeval_evaluator *evaluator, double *value);

/** Goodman and Kruskal's gamma. See `ordeval_get_binning` for whether it is exact. */
ordeval_status ordeval_gamma(const ordeval_evaluator *evaluator, double *value);

/** Somers' D of the prediction given the truth. See `ordeval_get_binning` for whether it is exact. */
ordeval_status ordeval_somers_d_prediction(const ordeval_evaluator *evaluator,
                                           double *value);

/** Somers' D of the truth given the prediction. See `ordeval_get_binning` for whether it is exact. */
ordeval_status ordeval_somers_d_truth(const ordeval_evaluator *evaluator, double *value);

/** Spearman's rho, with mid-ranks for ties. See `ordeval_get_binning` for whether it is exact. */
ordeval_status ordeval_spearman(const ordeval_evaluator *evaluator, double *value);

/**
 * Of the highest tenth of the predictions, the share whose truth is above its median. See
 * `ordeval_get_binning` for whether it is exact.
 */
ordeval_status ordeval_precision_top_tenth(const ordeval_evaluator *evaluator,
                                           double *value);

/**
 * Of the lowest tenth of the predictions, the share whose truth is below its median. See
 * `ordeval_get_binning` for whether it is exact.
 */
ordeval_status ordeval_precision_bottom_tenth(const ordeval_evaluator *evaluator,
                                              double *value);

/**
 * Of the k predictions at one end, the share whose truth lies beyond a threshold. See
 * `ordeval_get_binning` for whether it is exact.
 */
ordeval_status ordeval_precision_at_k(const ordeval_evaluator *evaluator,
                                      const ordeval_precision_at *at,
                                      double *value);

/** Makes `moments` empty, whatever its memory held. */
ordeval_status ordeval_moments_init(ordeval_moments *moments);

/** Forgets every sample and zeroes the counters. */
ordeval_status ordeval_moments_reset(ordeval_moments *moments);

/** Takes one sample. A NaN or an infinity is refused and counted. */
ordeval_status ordeval_moments_push(ordeval_moments *moments, float truth, float prediction);

/** `ordeval_moments_push` for doubles. */
ordeval_status ordeval_moments_push_f64(ordeval_moments *moments,
                                        double truth,
                                        double prediction);

/**
 * Takes the good samples among `n`, and counts the bad: then it gives `ORDEVAL_SOME_REFUSED`.
 * The arrays may be null if `n` is 0.
 */
ordeval_status ordeval_moments_push_many(ordeval_moments *moments,
                                         const float *truth,
                                         const float *prediction,
                                         size_t n);

/** `ordeval_moments_push_many` for doubles. */
ordeval_status ordeval_moments_push_many_f64(ordeval_moments *moments,
                                             const double *truth,
                                             const double *prediction,
                                             size_t n);

/** Adds the samples and counters of `from` to `into`, which must be another object. */
ordeval_status ordeval_moments_merge(ordeval_moments *into,
                                     const ordeval_moments *from);

/** The number of samples taken. */
ordeval_status ordeval_moments_count(const ordeval_moments *moments, uint64_t *count);

/** The numbers of samples refused. With no scale, no prediction is wild. */
ordeval_status ordeval_moments_counters(const ordeval_moments *moments,
                                        ordeval_counters *counters);

/** Mean squared error. */
ordeval_status ordeval_moments_mse(const ordeval_moments *moments, double *value);

/** Root mean squared error. */
ordeval_status ordeval_moments_rmse(const ordeval_moments *moments, double *value);

/** Mean absolute error. */
ordeval_status ordeval_moments_mae(const ordeval_moments *moments, double *value);

/** The mean of prediction less truth. */
ordeval_status ordeval_moments_bias(const ordeval_moments *moments, double *value);

/** Pearson's correlation coefficient. Undefined if either side is constant. */
ordeval_status ordeval_moments_pearson(const ordeval_moments *moments, double *value);

/** Lin's concordance correlation coefficient. */
ordeval_status ordeval_moments_ccc(const ordeval_moments *moments, double *value);

/**
 * The concordance correlation coefficient as a challenge's scoring script defines it.
 * `variant` is an `ordeval_ccc_variant`.
 */
ordeval_status ordeval_moments_ccc_as(const ordeval_moments *moments,
                                      uint32_t variant,
                                      double *value);

/** The mean of the truth. */
ordeval_status ordeval_moments_truth_mean(const ordeval_moments *moments, double *value);

/** The mean of the predictions. */
ordeval_status ordeval_moments_prediction_mean(const ordeval_moments *moments,
                                               double *value);

/** The variance of the truth, dividing by n. */
ordeval_status ordeval_moments_truth_variance(const ordeval_moments *moments, double *value);

/** The variance of the predictions, dividing by n. */
ordeval_status ordeval_moments_prediction_variance(const ordeval_moments *moments,
                                                   double *value);

/**
 * The bytes that a monitor needs, the same on every target; 0 for an invalid config or options.
 * `options` may be null, for the defaults.
 */
size_t ordeval_monitor_size(const ordeval_config *config,
                            const ordeval_monitor_options *options);

/**
 * Sets up a monitor in `memory`, which must be aligned to 8 bytes and hold
 * `ordeval_monitor_size(config, options)` of them. `options` may be null, for the defaults.
 *
 * Give the config a window or the options time buckets, or else the scores cover every sample. The
 * monitor starts with 17 rules. Rules 0 to 4 catch a model that is grossly bad, 5 to 9 learn what
 * is normal for it, and 10 to 16 catch a stream that cannot be scored.
 */
ordeval_status ordeval_monitor_init(void *memory,
                                    size_t size,
                                    const ordeval_config *config,
                                    const ordeval_monitor_options *options,
                                    ordeval_monitor **monitor);

/**
 * Not for use: the header calls it in place of `ordeval_monitor_init`, if it can tell that there
 * are no time buckets.
 */
ordeval_status ordeval_monitor_init_unbucketed_(void *memory,
                                                size_t size,
                                                const ordeval_config *config,
                                                const ordeval_monitor_options *options,
                                                ordeval_monitor **monitor);

/**
 * Forgets the samples, the clock, the counters, the alarms and the events. The rules and all
 * that was learned stay, and a fit goes on.
 */
ordeval_status ordeval_monitor_reset(ordeval_monitor *monitor);

/**
 * Scores a prediction whose truth is known, as `ordeval_push` does. The label-free checks see the
 * prediction even if the sample is refused.
 *
 * `time` is any count, such as milliseconds or a sequence number. If it falls, the sample is scored
 * all the same, the step back is counted, and the monitor carries on from there.
 */
ordeval_status ordeval_monitor_push(ordeval_monitor *monitor,
                                    uint64_t time,
                                    float truth,
                                    float prediction);

/**
 * Takes a prediction whose label comes later, or never. One that is NaN or infinite gives that
 * status, and counts towards `ORDEVAL_SIGNAL_REFUSED`.
 */
ordeval_status ordeval_monitor_predict(ordeval_monitor *monitor,
                                       uint64_t time,
                                       float prediction);

/**
 * Scores a late label against the waiting prediction nearest to `stamp` less the lag, and gives
 * that prediction unless `prediction` is null. Needs the option `pending`.
 *
 * Labels may come in any order. They do not move the clock, and count in the newest bucket. One
 * that joins nothing is counted, and gives `ORDEVAL_UNMATCHED_LABEL`, `ORDEVAL_DUPLICATE_LABEL` or
 * `ORDEVAL_EXPIRED_LABEL`.
 */
ordeval_status ordeval_monitor_label(ordeval_monitor *monitor,
                                     uint64_t stamp,
                                     float truth,
                                     float *prediction);

/**
 * Scores one label against the mean prediction from `start` up to `end`, less the lag, and gives
 * that mean unless `prediction` is null. Needs the option `slices`.
 *
 * Refuses as `ordeval_monitor_label` does, or with `ORDEVAL_LOW_COVERAGE`.
 */
ordeval_status ordeval_monitor_label_interval(ordeval_monitor *monitor,
                                              uint64_t start,
                                              uint64_t end,
                                              float truth,
                                              float *prediction);

/**
 * Moves the clock on with no sample, so that old buckets expire, and checks the rules. Call it
 * from a timer: nothing else can notice that predictions have stopped.
 */
ordeval_status ordeval_monitor_tick(ordeval_monitor *monitor, uint64_t time);

/**
 * Counts an input that could not be read, such as a garbled packet, towards
 * `ORDEVAL_SIGNAL_UNREADABLE`.
 */
ordeval_status ordeval_monitor_skip(ordeval_monitor *monitor, uint64_t time);

/**
 * Counts inputs that never arrived, towards `ORDEVAL_SIGNAL_LOST`. An inbox does this for you; call
 * it if a queue of your own overflows.
 */
ordeval_status ordeval_monitor_lose(ordeval_monitor *monitor, uint32_t count);

/**
 * The samples being scored, for any function that reads, merges from or saves an evaluator. It
 * lies inside the monitor, and follows it.
 */
ordeval_status ordeval_monitor_evaluator(const ordeval_monitor *monitor,
                                         const ordeval_evaluator **evaluator);

/** The options, with each default written out. */
ordeval_status ordeval_monitor_get_options(const ordeval_monitor *monitor,
                                           ordeval_monitor_options *options);

/** What the monitor has been given since its last reset. */
ordeval_status ordeval_monitor_get_counters(const ordeval_monitor *monitor,
                                            ordeval_monitor_counters *counters);

/** Takes the oldest event from the queue, or gives `ORDEVAL_NO_EVENT`. */
ordeval_status ordeval_monitor_poll(ordeval_monitor *monitor, ordeval_event *event);

/** A bit for each rule, set while its alarm is raised. */
ordeval_status ordeval_monitor_raised(const ordeval_monitor *monitor, uint32_t *rules);

/** Whether a rule's alarm is raised, and its reading now or why it cannot judge. */
ordeval_status ordeval_monitor_verdict(const ordeval_monitor *monitor,
                                       size_t index,
                                       ordeval_verdict *verdict);

/** A `ordeval_measure` or a `ordeval_signal` as it stands now. This links every formula. */
ordeval_status ordeval_monitor_read(const ordeval_monitor *monitor,
                                    uint32_t subject,
                                    double *value);

/** The number of rules. */
ordeval_status ordeval_monitor_rule_count(const ordeval_monitor *monitor, size_t *count);

/** One rule, with the threshold that it was given or fitted to. */
ordeval_status ordeval_monitor_get_rule(const ordeval_monitor *monitor,
                                        size_t index,
                                        ordeval_rule *rule);

/**
 * Writes a rule's name for logs, such as `ccc<0.1`, and a NUL. `ORDEVAL_RULE_NAME_SIZE` bytes are
 * always enough. With `ORDEVAL_SHORT_BUFFER`, the buffer holds an empty string.
 */
ordeval_status ordeval_monitor_rule_name(const ordeval_monitor *monitor,
                                         size_t index,
                                         char *buffer,
                                         size_t capacity);

/**
 * The name of a `ordeval_measure` or a `ordeval_signal`, such as `unusual_bias`; "unknown" for any other number.
 * The string is static.
 */
const char *ordeval_subject_name(uint32_t subject);

/** Adds a rule after the others. One on a measure that the config does not keep is refused. */
ordeval_status ordeval_monitor_add_rule(ordeval_monitor *monitor,
                                        const ordeval_rule *rule);

/** Replaces one rule. A raised alarm stays so until the new rule clears it. */
ordeval_status ordeval_monitor_set_rule(ordeval_monitor *monitor,
                                        size_t index,
                                        const ordeval_rule *rule);

/**
 * `ordeval_monitor_set_rule` for small firmware. It links no rank or class formula, and refuses a
 * rule on one with `ORDEVAL_NOT_BUILT`. An `index` of `SIZE_MAX` adds the rule.
 */
ordeval_status ordeval_monitor_set_basic_rule(ordeval_monitor *monitor,
                                              size_t index,
                                              const ordeval_rule *rule);

/** Replaces all the rules, and forgets their alarms and the queued events. `count` may be 0. */
ordeval_status ordeval_monitor_set_rules(ordeval_monitor *monitor,
                                         const ordeval_rule *rules,
                                         size_t count);

/**
 * Forgets what is normal, as for a new model or wearer. The learned rules clear their alarms, and
 * learn afresh from what follows.
 */
ordeval_status ordeval_monitor_relearn(ordeval_monitor *monitor);

/**
 * Takes what follows as a healthy reference, until `ordeval_monitor_finish_fit`. Meanwhile no
 * alarm is raised or cleared, and what is normal and the reference histogram are learned afresh.
 */
ordeval_status ordeval_monitor_start_fit(ordeval_monitor *monitor);

/**
 * Sets each rule's threshold and hysteresis from the reference, and resumes judging.
 *
 * A threshold lies as far from the mean reading as the worst one did, or some standard deviations
 * if that is further, and then further by the share `margin`, such as `ORDEVAL_FIT_MARGIN`.
 *
 * `fitted` gets a bit for each rule. One that could judge for less than two horizons stays as it
 * was. If none could, the fit goes on, and the status is `ORDEVAL_TOO_FEW_SAMPLES`.
 */
ordeval_status ordeval_monitor_finish_fit(ordeval_monitor *monitor,
                                          double margin,
                                          uint32_t *fitted);

/** The histogram that `ORDEVAL_SIGNAL_DRIFT` compares with. */
ordeval_status ordeval_monitor_get_reference(const ordeval_monitor *monitor,
                                             ordeval_prediction_histogram *reference);

/**
 * Sets the histogram that `ORDEVAL_SIGNAL_DRIFT` compares with, such as one fitted elsewhere. It
 * must hold from two horizons to 2^31 predictions.
 */
ordeval_status ordeval_monitor_set_reference(ordeval_monitor *monitor,
                                             const ordeval_prediction_histogram *reference);

/**
 * Writes all that the monitor holds: its samples, rules, alarms, events, counters and waiting
 * predictions, what it has learned, and each bucket's age. `ORDEVAL_MONITOR_SAVED_MAX_SIZE` is
 * always enough.
 *
 * `length` gets the length even with `ORDEVAL_SHORT_BUFFER`, which leaves the buffer as it was. So
 * a null buffer with a capacity of 0 asks for the length.
 */
ordeval_status ordeval_monitor_save(const ordeval_monitor *monitor,
                                    uint8_t *buffer,
                                    size_t capacity,
                                    size_t *length);

/**
 * Starts a save that `ordeval_monitor_save_next` gives in chunks, and gives its whole length. A
 * null tag is zeros.
 */
ordeval_status ordeval_monitor_save_begin(const ordeval_monitor *monitor,
                                          const ordeval_snapshot_tag *tag,
                                          ordeval_monitor_saver *saver,
                                          size_t *length);

/**
 * Writes the next bytes of a save. `length` gets `capacity` until the last chunk, and 0 after it.
 * If the monitor has been fed, ticked or changed since `ordeval_monitor_save_begin`, the status is
 * `ORDEVAL_CHANGED_WHILE_SAVING`: begin again, or save from a copy of its memory.
 */
ordeval_status ordeval_monitor_save_next(const ordeval_monitor *monitor,
                                         ordeval_monitor_saver *saver,
                                         uint8_t *chunk,
                                         size_t capacity,
                                         size_t *length);

/** Checks the CRC of the saved monitor at the start of a flash slot, and gives its length and tag. */
ordeval_status ordeval_monitor_saved_info(const uint8_t *buffer,
                                          size_t available,
                                          size_t *length,
                                          ordeval_snapshot_tag *tag);

/**
 * Carries on from the bytes of `ordeval_monitor_save`, whose exact length is `length`. The config,
 * the horizon and the options for buckets, pending predictions and slices must be the same. If
 * `time` is earlier than the last before the save, no time is taken to have passed.
 *
 * It also takes a snapshot of an evaluator. That replaces only the samples being scored, which with
 * buckets count as pushed at `time`.
 *
 * Everything is checked first, and a refusal changes nothing. On bare metal, a saved rule on a rank
 * or class measure gives `ORDEVAL_NOT_BUILT` unless such a rule has been added or set since
 * `ordeval_monitor_init`, since only that links their formulas.
 */
ordeval_status ordeval_monitor_load(ordeval_monitor *monitor,
                                    uint64_t time,
                                    const uint8_t *buffer,
                                    size_t length);

/**
 * Writes one Prometheus exposition of up to 1,024 instances, ended by a NUL, and gives its length
 * without the NUL. Undefined values are left out. No two instances may have the same labels.
 *
 * With `ORDEVAL_SHORT_BUFFER`, `length` gets the capacity that is needed, NUL included, and the
 * buffer holds an empty string. So a null buffer with a capacity of 0 asks for that capacity.
 */
ordeval_status ordeval_prometheus(const ordeval_instance *instances,
                                  size_t count,
                                  char *buffer,
                                  size_t capacity,
                                  size_t *length);

/**
 * `ordeval_prometheus` for monitors. After their scores come their counters and, for each rule,
 * `ordeval_alarm`, `ordeval_rule_reading` and `ordeval_rule_threshold`.
 */
ordeval_status ordeval_monitor_prometheus(const ordeval_monitor_instance *instances,
                                          size_t count,
                                          char *buffer,
                                          size_t capacity,
                                          size_t *length);

/** Makes `questionnaire` an empty one for `form`, an `ORDEVAL_FORM_` constant. */
ordeval_status ordeval_questionnaire_init(ordeval_questionnaire *questionnaire,
                                          uint32_t form);

/**
 * Makes `questionnaire` an empty one for your own items: up to 64, which take up to 256 answers
 * between them. `band_starts` holds the totals at which two to nine severity bands start, rising
 * from the lowest possible. Gives `ORDEVAL_INVALID_CONFIG` or `ORDEVAL_INVALID_BANDS` otherwise.
 */
ordeval_status ordeval_questionnaire_init_items(ordeval_questionnaire *questionnaire,
                                                const ordeval_item *items,
                                                size_t item_count,
                                                const float *band_starts,
                                                size_t band_count);

/** Forgets every subject and zeroes the counters. Keeps the items and bands. */
ordeval_status ordeval_questionnaire_reset(ordeval_questionnaire *questionnaire);

/**
 * Takes one subject's `n` true and `n` predicted answers, in the order of the items. A subject is
 * refused and counted for `ORDEVAL_UNKNOWN_ANSWER` or `ORDEVAL_WRONG_ANSWER_COUNT`.
 */
ordeval_status ordeval_questionnaire_push(ordeval_questionnaire *questionnaire,
                                          const uint8_t *truth,
                                          const uint8_t *prediction,
                                          size_t n);

/** Adds the subjects and counters of `from`, which must have the same items and bands. */
ordeval_status ordeval_questionnaire_merge(ordeval_questionnaire *into,
                                           const ordeval_questionnaire *from);

/**
 * Reads a token of `length` bytes, such as "2" or "1b", as an answer to the item at `index`,
 * from 0. Gives `ORDEVAL_UNKNOWN_ANSWER` unless the item takes it, and
 * `ORDEVAL_WRONG_ANSWER_COUNT` for an index past the last item.
 */
ordeval_status ordeval_questionnaire_parse_answer(const ordeval_questionnaire *questionnaire,
                                                  size_t index,
                                                  const char *token,
                                                  size_t length,
                                                  uint8_t *answer);

/** How well the item at `index`, from 0, was predicted. */
ordeval_status ordeval_questionnaire_item_scores(const ordeval_questionnaire *questionnaire,
                                                 size_t index,
                                                 ordeval_item_scores *scores);

/** The number of subjects taken. */
ordeval_status ordeval_questionnaire_count(const ordeval_questionnaire *questionnaire,
                                           uint64_t *count);

/** The numbers of subjects refused for their true answers, and for their predicted ones. */
ordeval_status ordeval_questionnaire_counters(const ordeval_questionnaire *questionnaire,
                                              ordeval_counters *counters);

/** AHR, ACR, ADODL and DCHR of the predictions. */
ordeval_status ordeval_questionnaire_scores(const ordeval_questionnaire *questionnaire,
                                            ordeval_answer_scores *scores);

/** The exact expected scores of picking each item's answer at random, all equally likely. */
ordeval_status ordeval_questionnaire_random_scores(const ordeval_questionnaire *questionnaire,
                                                   ordeval_answer_scores *scores);

/**
 * The scores of giving `answer` to every item, for every subject. Its letter applies where an
 * item needs one, and is a if it has none.
 */
ordeval_status ordeval_questionnaire_constant_scores(const ordeval_questionnaire *questionnaire,
                                                     uint8_t answer,
                                                     ordeval_answer_scores *scores);

/** The scores of giving every subject the same `n` answers, one to each item. */
ordeval_status ordeval_questionnaire_fixed_scores(const ordeval_questionnaire *questionnaire,
                                                  const uint8_t *answers,
                                                  size_t n,
                                                  ordeval_answer_scores *scores);

/** For each measure, the most that giving every subject the same answers can score. */
ordeval_status ordeval_questionnaire_best_constant_scores(const ordeval_questionnaire *questionnaire,
                                                          ordeval_answer_scores *scores);

/** The config that the evaluator was set up with. */
ordeval_status ordeval_get_config(const ordeval_evaluator *evaluator,
                                  ordeval_config *config);

/** The number of samples being scored. */
ordeval_status ordeval_count(const ordeval_evaluator *evaluator, uint64_t *count);

/** The refused samples and wild predictions since the last reset. */
ordeval_status ordeval_get_counters(const ordeval_evaluator *evaluator,
                                    ordeval_counters *counters);

/** The resolution of the evaluator's sums: a power of two, at most 2^-25 of the scale's span. */
ordeval_status ordeval_step(const ordeval_evaluator *evaluator, double *step);

/** Mean squared error. */
ordeval_status ordeval_mse(const ordeval_evaluator *evaluator, double *value);

/** Root mean squared error. */
ordeval_status ordeval_rmse(const ordeval_evaluator *evaluator, double *value);

/** Mean absolute error. */
ordeval_status ordeval_mae(const ordeval_evaluator *evaluator, double *value);

/** The mean of `prediction - truth`. */
ordeval_status ordeval_bias(const ordeval_evaluator *evaluator, double *value);

/** Pearson's correlation coefficient. */
ordeval_status ordeval_pearson(const ordeval_evaluator *evaluator, double *value);

/** Lin's concordance correlation coefficient. */
ordeval_status ordeval_ccc(const ordeval_evaluator *evaluator, double *value);

/** The concordance correlation coefficient as one of the `ORDEVAL_CCC_VARIANT_` values defines it. */
ordeval_status ordeval_ccc_as(const ordeval_evaluator *evaluator,
                              uint32_t variant,
                              double *value);

/** Kendall's tau-a, in constant time. */
ordeval_status ordeval_kendall_tau_a(const ordeval_evaluator *evaluator, double *value);

/**
 * Kendall's tau-b, in constant time. Where ranks are binned it estimates the raw values' tau-b,
 * and `ordeval_kendall_bounds` says how far off it can be.
 */
ordeval_status ordeval_kendall_tau_b(const ordeval_evaluator *evaluator, double *value);

/**
 * Hard bounds on the raw values' tau-b. They coincide if ranks are exact; if not, finding them
 * takes one pass over the rank table.
 */
ordeval_status ordeval_kendall_bounds(const ordeval_evaluator *evaluator,
                                      double *low,
                                      double *high);

/** Hard bounds on the raw values' tau-a. */
ordeval_status ordeval_kendall_tau_a_bounds(const ordeval_evaluator *evaluator,
                                            double *low,
                                            double *high);

/** Which values, if any, are ranked by their bin and not by themselves. */
ordeval_status ordeval_get_binning(const ordeval_evaluator *evaluator,
                                   ordeval_binning *binning);

/** `ordeval_rmse`, rounded to a float. */
ordeval_status ordeval_rmse_f32(const ordeval_evaluator *evaluator, float *value);

/** `ordeval_mae`, rounded to a float. */
ordeval_status ordeval_mae_f32(const ordeval_evaluator *evaluator, float *value);

/** `ordeval_bias`, rounded to a float. */
ordeval_status ordeval_bias_f32(const ordeval_evaluator *evaluator, float *value);

/** `ordeval_pearson`, rounded to a float. */
ordeval_status ordeval_pearson_f32(const ordeval_evaluator *evaluator, float *value);

/** `ordeval_ccc`, rounded to a float. */
ordeval_status ordeval_ccc_f32(const ordeval_evaluator *evaluator, float *value);

/** `ordeval_kendall_tau_b`, rounded to a float. */
ordeval_status ordeval_kendall_tau_b_f32(const ordeval_evaluator *evaluator, float *value);

/** `ordeval_spearman`, rounded to a float. */
ordeval_status ordeval_spearman_f32(const ordeval_evaluator *evaluator, float *value);

/** `ordeval_accuracy`, rounded to a float. */
ordeval_status ordeval_accuracy_f32(const ordeval_evaluator *evaluator, float *value);

/** `ordeval_uar`, rounded to a float. */
ordeval_status ordeval_uar_f32(const ordeval_evaluator *evaluator, float *value);

/** `ordeval_kappa_quadratic`, rounded to a float. */
ordeval_status ordeval_kappa_quadratic_f32(const ordeval_evaluator *evaluator, float *value);

/**
 * `ordeval_get_measure`, rounded to a float. This links every formula. An MSE too large for a
 * float gives `ORDEVAL_UNREPRESENTABLE`.
 */
ordeval_status ordeval_get_measure_f32(const ordeval_evaluator *evaluator,
                                       uint32_t measure,
                                       float *value);

/** The name of an `ordeval_measure`'s own function, without the prefix; null for an unknown one. */
const char *ordeval_measure_key(uint32_t measure);

/** Which values of an `ordeval_measure` are the good ones. */
ordeval_status ordeval_measure_better(uint32_t measure, ordeval_better *better);

/** Any `ordeval_measure`. This links every formula, while a measure's own function links only its. */
ordeval_status ordeval_get_measure(const ordeval_evaluator *evaluator,
                                   uint32_t measure,
                                   double *value);

/**
 * The best constant prediction for an `ordeval_measure`, its score, and the model's skill over it.
 * A constant has no correlation, so Pearson's and the rank correlations give
 * `ORDEVAL_CONSTANT_PREDICTION`.
 */
ordeval_status ordeval_get_chance(const ordeval_evaluator *evaluator,
                                  uint32_t measure,
                                  ordeval_chance *chance);

/**
 * Every measure with its status, for a few passes over the rank table. It succeeds even where
 * measures are undefined.
 */
ordeval_status ordeval_get_report(const ordeval_evaluator *evaluator,
                                  ordeval_report *report);

/**
 * The confusion matrix at the config's cut-off, where a case is a sample whose level is at or above
 * that. With no cut-off, this and the six screening measures give `ORDEVAL_NOT_KEPT`.
 */
ordeval_status ordeval_get_screening(const ordeval_evaluator *evaluator,
                                     ordeval_screening *counts);

/** The share of cases that were predicted to be cases. */
ordeval_status ordeval_sensitivity(const ordeval_evaluator *evaluator, double *value);

/** The share of the other samples that were predicted not to be cases. */
ordeval_status ordeval_specificity(const ordeval_evaluator *evaluator, double *value);

/** Positive predictive value: the share of predicted cases that are cases. */
ordeval_status ordeval_ppv(const ordeval_evaluator *evaluator, double *value);

/** Negative predictive value: the share of the other predictions that are not cases. */
ordeval_status ordeval_npv(const ordeval_evaluator *evaluator, double *value);

/** The harmonic mean of sensitivity and PPV. */
ordeval_status ordeval_f1(const ordeval_evaluator *evaluator, double *value);

/** The chance that a case has a higher raw prediction than another sample. Ties count half. */
ordeval_status ordeval_auc(const ordeval_evaluator *evaluator, double *value);

/** `ordeval_interval` for sensitivity. It needs `ORDEVAL_INDEPENDENT`. */
ordeval_status ordeval_sensitivity_interval(const ordeval_evaluator *evaluator,
                                            double level,
                                            double *low,
                                            double *high);

/** `ordeval_interval` for specificity. It needs `ORDEVAL_INDEPENDENT`. */
ordeval_status ordeval_specificity_interval(const ordeval_evaluator *evaluator,
                                            double level,
                                            double *low,
                                            double *high);

/** `ordeval_interval` for PPV. It needs `ORDEVAL_INDEPENDENT`. */
ordeval_status ordeval_ppv_interval(const ordeval_evaluator *evaluator,
                                    double level,
                                    double *low,
                                    double *high);

/** `ordeval_interval` for NPV. It needs `ORDEVAL_INDEPENDENT`. */
ordeval_status ordeval_npv_interval(const ordeval_evaluator *evaluator,
                                    double level,
                                    double *low,
                                    double *high);

/** `ordeval_interval` for F1. It needs `ORDEVAL_INDEPENDENT`. */
ordeval_status ordeval_f1_interval(const ordeval_evaluator *evaluator,
                                   double level,
                                   double *low,
                                   double *high);

/** `ordeval_interval` for AUC. It needs `ORDEVAL_INDEPENDENT`. */
ordeval_status ordeval_auc_interval(const ordeval_evaluator *evaluator,
                                    double level,
                                    double *low,
                                    double *high);

/**
 * The bytes of scratch that any `ordeval_slice_` function needs for `n` samples: 20 a sample,
 * and about 16 KB more at most. Scratch is aligned to 8 bytes, overlaps neither array, and need
 * not be cleared.
 *
 * `n` is at most 2^31 - 1, or 2^26 - 1 where `size_t` has 32 bits. Above that the size is 0, and
 * the functions give `ORDEVAL_INVALID_ARGUMENT`. They refuse NaN; -0.0 ties with 0.0.
 */
size_t ordeval_slice_scratch_size(size_t n);

/** Kendall's tau-a of two arrays, exactly, in O(n log n). */
ordeval_status ordeval_slice_kendall_tau_a(const float *truth,
                                           const float *prediction,
                                           size_t n,
                                           void *scratch,
                                           size_t scratch_size,
                                           double *value);

/** `ordeval_slice_kendall_tau_a` for doubles. */
ordeval_status ordeval_slice_kendall_tau_a_f64(const double *truth,
                                               const double *prediction,
                                               size_t n,
                                               void *scratch,
                                               size_t scratch_size,
                                               double *value);

/** Kendall's tau-b of two arrays, exactly, in O(n log n). */
ordeval_status ordeval_slice_kendall_tau_b(const float *truth,
                                           const float *prediction,
                                           size_t n,
                                           void *scratch,
                                           size_t scratch_size,
                                           double *value);

/** `ordeval_slice_kendall_tau_b` for doubles. */
ordeval_status ordeval_slice_kendall_tau_b_f64(const double *truth,
                                               const double *prediction,
                                               size_t n,
                                               void *scratch,
                                               size_t scratch_size,
                                               double *value);

/** Spearman's rho of two arrays, with mid-ranks for ties, in O(n log n). */
ordeval_status ordeval_slice_spearman(const float *truth,
                                      const float *prediction,
                                      size_t n,
                                      void *scratch,
                                      size_t scratch_size,
                                      double *value);

/** `ordeval_slice_spearman` for doubles. */
ordeval_status ordeval_slice_spearman_f64(const double *truth,
                                          const double *prediction,
                                          size_t n,
                                          void *scratch,
                                          size_t scratch_size,
                                          double *value);

/**
 * Tau-a, tau-b and Spearman's rho, for the cost of tau alone. If tau-b is undefined, gives its
 * status and writes nothing.
 */
ordeval_status ordeval_slice_correlations(const float *truth,
                                          const float *prediction,
                                          size_t n,
                                          void *scratch,
                                          size_t scratch_size,
                                          ordeval_correlations *value);

/** `ordeval_slice_correlations` for doubles. */
ordeval_status ordeval_slice_correlations_f64(const double *truth,
                                              const double *prediction,
                                              size_t n,
                                              void *scratch,
                                              size_t scratch_size,
                                              ordeval_correlations *value);

/** Of the k predictions at one end, the share whose truth lies beyond a threshold, in O(n). */
ordeval_status ordeval_slice_precision_at_k(const float *truth,
                                            const float *prediction,
                                            size_t n,
                                            const ordeval_precision_at *at,
                                            void *scratch,
                                            size_t scratch_size,
                                            double *value);

/** `ordeval_slice_precision_at_k` for doubles. */
ordeval_status ordeval_slice_precision_at_k_f64(const double *truth,
                                                const double *prediction,
                                                size_t n,
                                                const ordeval_precision_at *at,
                                                void *scratch,
                                                size_t scratch_size,
                                                double *value);

/**
 * The chance that a case, whose truth is at or above `cutoff`, has a higher prediction than another
 * sample, exactly. Ties count half.
 */
ordeval_status ordeval_slice_auc(const float *truth,
                                 const float *prediction,
                                 size_t n,
                                 float cutoff,
                                 void *scratch,
                                 size_t scratch_size,
                                 double *value);

/** `ordeval_slice_auc` for doubles. */
ordeval_status ordeval_slice_auc_f64(const double *truth,
                                     const double *prediction,
                                     size_t n,
                                     double cutoff,
                                     void *scratch,
                                     size_t scratch_size,
                                     double *value);

/**
 * Writes a full snapshot with a tag of zeros.
 *
 * `length` gets the snapshot's length even with `ORDEVAL_SHORT_BUFFER`, which leaves the buffer
 * as it was. So a null buffer with a capacity of 0 asks for the length.
 */
ordeval_status ordeval_save(const ordeval_evaluator *evaluator,
                            uint8_t *buffer,
                            size_t capacity,
                            size_t *length);

/** `ordeval_save` in one of the `ORDEVAL_SNAPSHOT_FORM_` forms, with a tag. A null tag is zeros. */
ordeval_status ordeval_save_as(const ordeval_evaluator *evaluator,
                               uint32_t form,
                               const ordeval_snapshot_tag *tag,
                               uint8_t *buffer,
                               size_t capacity,
                               size_t *length);

/** Starts a snapshot that `ordeval_save_next` gives in chunks, and gives its whole length. */
ordeval_status ordeval_save_begin(const ordeval_evaluator *evaluator,
                                  uint32_t form,
                                  const ordeval_snapshot_tag *tag,
                                  ordeval_saver *saver,
                                  size_t *length);

/**
 * Writes the next bytes of a snapshot. `length` gets `capacity` until the last chunk, and 0 after
 * it. If the evaluator has changed since `ordeval_save_begin`, even in a counter, the status is
 * `ORDEVAL_CHANGED_WHILE_SAVING`: begin again, or save from a copy of its memory.
 */
ordeval_status ordeval_save_next(const ordeval_evaluator *evaluator,
                                 ordeval_saver *saver,
                                 uint8_t *chunk,
                                 size_t capacity,
                                 size_t *length);

/**
 * Replaces the evaluator's samples and counters with a snapshot's, so that it carries on as the
 * saved one would have. `length` is the snapshot's exact length.
 *
 * Everything is checked first, and a refusal changes nothing. The configs must be the same but
 * for the bands, which stay as they are. An exact window also takes one that had a table.
 */
ordeval_status ordeval_load(ordeval_evaluator *evaluator,
                            const uint8_t *buffer,
                            size_t length);

/** `ordeval_merge` with the evaluator that a snapshot holds, straight from its bytes. */
ordeval_status ordeval_merge_snapshot(ordeval_evaluator *into,
                                      const uint8_t *buffer,
                                      size_t length);

/**
 * The length that the snapshot at the start of a flash slot or a stream claims to have, from its
 * first 12 bytes alone. It may be more than `available`.
 */
ordeval_status ordeval_snapshot_length(const uint8_t *buffer, size_t available, size_t *length);

/** Checks a snapshot as `ordeval_load` does, and gives its tag and the config that can load it. */
ordeval_status ordeval_snapshot_info(const uint8_t *buffer,
                                     size_t length,
                                     ordeval_config *config,
                                     ordeval_snapshot_tag *tag);

/**
 * The most bytes that a full snapshot can take; 0 for an invalid config. Tables are saved
 * sparsely, so most snapshots are far shorter.
 */
size_t ordeval_snapshot_max_size(const ordeval_config *config);

/** A short phrase that describes `status`, in static storage. Never null. */
const char *ordeval_status_name(int32_t status);

/** The bytes that totals need, the same on every target; 0 for an invalid config. */
size_t ordeval_totals_size(const ordeval_config *config);

/**
 * Sets up empty totals in `memory`, which must be aligned to 8 bytes and hold
 * `ordeval_totals_size(config)` of them. The devices' own config will do: only its scale, and
 * whether it has `ORDEVAL_NO_RANKS` or `ORDEVAL_FIXED_BINS`, matter here.
 */
ordeval_status ordeval_totals_init(void *memory,
                                   size_t size,
                                   const ordeval_config *config,
                                   ordeval_totals **totals);

/**
 * Adds an evaluator's samples and counters as one more device.
 *
 * The configs must have the same scale, levels and output range. Totals with ranks refuse a whole
 * stream without them as `ORDEVAL_NOT_KEPT`, so that every figure covers every device.
 */
ordeval_status ordeval_totals_merge(ordeval_totals *totals,
                                    const ordeval_evaluator *device);

/**
 * `ordeval_totals_merge` with the evaluator that a snapshot holds. A sums-only snapshot needs
 * totals with `ORDEVAL_NO_RANKS`, which take either form.
 */
ordeval_status ordeval_totals_merge_snapshot(ordeval_totals *totals,
                                             const uint8_t *buffer,
                                             size_t length);

/** The number of samples. */
ordeval_status ordeval_totals_count(const ordeval_totals *totals, uint64_t *count);

/** The number of evaluators and snapshots merged, empty ones included. */
ordeval_status ordeval_totals_devices(const ordeval_totals *totals, uint64_t *devices);

/** The refused samples and wild predictions of all the devices. */
ordeval_status ordeval_totals_counters(const ordeval_totals *totals,
                                       ordeval_counters *counters);

/** An `ordeval_measure` over all the samples, as one stream. */
ordeval_status ordeval_totals_pooled(const ordeval_totals *totals,
                                     uint32_t measure,
                                     double *value);

/**
 * Hard bounds on the tau-b of all the raw samples, also where the estimate is
 * `ORDEVAL_BINS_TOO_COARSE`. They coincide if ranks are exact.
 */
ordeval_status ordeval_totals_kendall_bounds(const ordeval_totals *totals,
                                             double *low,
                                             double *high);

/** Every pooled measure with its status, and whether ranks were binned. */
ordeval_status ordeval_totals_report(const ordeval_totals *totals,
                                     ordeval_report *report);

/** The mean of the devices' own values of an `ordeval_measure`, and how many devices have one. */
ordeval_status ordeval_totals_mean(const ordeval_totals *totals,
                                   uint32_t measure,
                                   ordeval_group_mean *mean);

/**
 * MSE, RMSE, Pearson or CCC with each device's truth and predictions centred on their own means.
 * Any other `ordeval_measure` gives `ORDEVAL_NOT_KEPT`.
 */
ordeval_status ordeval_totals_within(const ordeval_totals *totals,
                                     uint32_t measure,
                                     double *value);

/**
 * The version of the library that is linked, such as "0.1.0", in static storage.
 * `ORDEVAL_VERSION` is the header's.
 */
const char *ordeval_version(void);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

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

#endif /* ORDEVAL_H */
