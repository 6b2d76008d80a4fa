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
 * - Objects share no state. One thread may write an object, or many may read it.
 * - Enumerations are fixed-width integers, whatever the compiler's size for an enum, and values
 *   outside their range are refused.
 */

#ifndef ORDEVAL_H
#define ORDEVAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** For `ordeval_precision_at.flags`: judge the lowest predictions, not the highest. */
#define ORDEVAL_PRECISION_LOWEST 1

/** For `ordeval_precision_at.flags`: use `threshold`, not the truth's median. */
#define ORDEVAL_PRECISION_THRESHOLD 2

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
    /** The result is too large for a double, or too small to tell from zero. */
    ORDEVAL_UNREPRESENTABLE = 58,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ordeval_status ordeval_status;
#else
typedef int32_t ordeval_status;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/** Which moments of the concordance correlation coefficient divide by n - 1. */
enum ordeval_ccc_variant
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /** None: Lin's definition. */
    ORDEVAL_CCC_VARIANT_LIN = 0,
    /** The two variances, as in the AVEC 2019 challenge. */
    ORDEVAL_CCC_VARIANT_AVEC = 1,
    /** The variances and the covariance, as in the MuSe challenges. */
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
 * RMSE, MAE, CCC and Pearson's r of any finite floats or doubles, with no scale to declare.
 *
 * The caller owns it, and may copy or move it as bytes. All-zero bytes are the empty state, so
 * static storage needs no `ordeval_moments_init`. The sums are floating point: order, batching,
 * merging and the CPU can change the last digits of a result. A result that no double can hold,
 * such as the MSE of errors of 1e200, gives `ORDEVAL_UNREPRESENTABLE`.
 */
typedef struct ordeval_moments {
    /** Private. */
    uint64_t opaque[40];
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

/** Kendall's tau and Spearman's rho of the same two arrays. */
typedef struct ordeval_correlations {
    /** Kendall's tau-a. */
    double kendall_tau_a;
    /** Kendall's tau-b. */
    double kendall_tau_b;
    /** Spearman's rho. */
    double spearman;
} ordeval_correlations;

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

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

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
ordeval_status ordeval_moments_ccc_variant(const ordeval_moments *moments,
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

/** A short phrase that describes `status`, in static storage. Never null. */
const char *ordeval_status_name(int32_t status);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif /* ORDEVAL_H */
