# Pools the instances of `ordeval watch`, or of anything else that exports the library's sums.
# Every label but `instance` is kept, so unlike jobs, columns, scales and scopes never mix.
# An undefined value is left out.
groups:
  - name: ordeval-pooled
    rules:
      - record: job:ordeval_samples:sum
        expr: sum without (instance) (ordeval_samples)

      - record: job:ordeval_rmse:pooled
        expr: |
          sqrt(
            sum without (instance) (ordeval_sum_of_squared_errors)
            / (sum without (instance) (ordeval_samples) > 0)
          )

      - record: job:ordeval_mae:pooled
        expr: |
          sum without (instance) (ordeval_sum_of_absolute_errors)
          / (sum without (instance) (ordeval_samples) > 0)

      # The divisor is zero where truth and predictions are one constant, but rounding can leave
      # a trace of it. So it must stand clear of the sums that it is the difference of.
      - record: job:ordeval_ccc:pooled
        expr: |
          1 - sum without (instance) (ordeval_sum_of_squared_errors) / (
            sum without (instance) (ordeval_sum_of_squared_truth)
            + sum without (instance) (ordeval_sum_of_squared_predictions)
            - 2 * sum without (instance) (ordeval_sum_of_truth)
              * sum without (instance) (ordeval_sum_of_predictions)
              / (sum without (instance) (ordeval_samples) > 1)
            > 1e-12 * sum without (instance) (ordeval_sum_of_squared_truth)
          )
