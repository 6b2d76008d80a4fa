//! The one numbered list of measures, shared by Rust and C.

use core::ffi::CStr;
use core::fmt;

use zerocopy::TryFromBytes;

use crate::Scale;

/// A measure that needs no argument. The numbers never change.
///
/// The band measures use the scale's own bands. The last six screen at its cut-off, where a case is
/// a sample whose level is at or above that.
///
/// ```
/// use ordeval::{Better, Measure};
///
/// let measure = Measure::from_key("kendall_tau_b").unwrap();
/// assert_eq!((measure, measure.better()), (Measure::KendallTauB, Better::Higher));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, TryFromBytes)]
#[repr(u32)]
#[non_exhaustive]
pub enum Measure {
    /// Mean squared error.
    Mse = 0,
    /// Root mean squared error.
    Rmse = 1,
    /// Mean absolute error.
    Mae = 2,
    /// The mean of `prediction - truth`.
    Bias = 3,
    /// RMSE as a share of the scale's span.
    Nrmse = 4,
    /// The mean of each true level's MAE.
    MacroMae = 5,
    /// The root of the mean of each true level's MSE.
    MacroRmse = 6,
    /// Pearson's correlation coefficient.
    Pearson = 7,
    /// Lin's concordance correlation coefficient.
    Ccc = 8,
    /// Kendall's tau-a.
    KendallTauA = 9,
    /// Kendall's tau-b.
    KendallTauB = 10,
    /// Stuart's tau-c.
    KendallTauC = 11,
    /// Goodman and Kruskal's gamma.
    Gamma = 12,
    /// Somers' D of the prediction given the truth.
    SomersDPrediction = 13,
    /// Somers' D of the truth given the prediction.
    SomersDTruth = 14,
    /// Spearman's rho, with mid-ranks for ties.
    Spearman = 15,
    /// Of the highest tenth of the predictions, the share whose truth is above its median.
    PrecisionTopTenth = 16,
    /// Of the lowest tenth of the predictions, the share whose truth is below its median.
    PrecisionBottomTenth = 17,
    /// The share of predictions in the right level.
    Accuracy = 18,
    /// The share of predictions at most one level out.
    AccuracyWithinOne = 19,
    /// The mean of each level's accuracy against the rest.
    MacroAccuracy = 20,
    /// The mean of each level's accuracy against the rest, weighted by its size.
    Awa = 21,
    /// The mean recall of the levels that occur in the truth.
    Uar = 22,
    /// Cohen's kappa over levels.
    Kappa = 23,
    /// Cohen's kappa over levels, with linear weights.
    KappaLinear = 24,
    /// Cohen's kappa over levels, with quadratic weights.
    KappaQuadratic = 25,
    /// The share of predictions in the right band.
    BandAccuracy = 26,
    /// The share of predictions at most one band out.
    BandAccuracyWithinOne = 27,
    /// The mean of each band's accuracy against the rest.
    BandMacroAccuracy = 28,
    /// The mean of each band's accuracy against the rest, weighted by its size.
    BandAwa = 29,
    /// The mean recall of the bands that occur in the truth.
    BandUar = 30,
    /// Cohen's kappa over bands.
    BandKappa = 31,
    /// Cohen's kappa over bands, with linear weights.
    BandKappaLinear = 32,
    /// Cohen's kappa over bands, with quadratic weights.
    BandKappaQuadratic = 33,
    /// The share of cases that were predicted to be cases.
    Sensitivity = 34,
    /// The share of the other samples that were predicted not to be cases.
    Specificity = 35,
    /// Positive predictive value: the share of predicted cases that are cases.
    Ppv = 36,
    /// Negative predictive value: the share of the other predictions that are not cases.
    Npv = 37,
    /// The harmonic mean of sensitivity and PPV.
    F1 = 38,
    /// The chance that a case has a higher raw prediction than another sample. Ties count half.
    Auc = 39,
}

/// Which values of a measure are the good ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Better {
    /// Higher, up to a perfect 1.
    Higher = 0,
    /// Lower, down to a perfect 0.
    Lower = 1,
    /// Nearer to zero, on either side.
    NearerZero = 2,
}

impl Measure {
    /// The number of measures.
    pub const COUNT: usize = 40;

    /// Every measure, each at the index that is its number.
    pub const ALL: [Self; Self::COUNT] = [
        Self::Mse,
        Self::Rmse,
        Self::Mae,
        Self::Bias,
        Self::Nrmse,
        Self::MacroMae,
        Self::MacroRmse,
        Self::Pearson,
        Self::Ccc,
        Self::KendallTauA,
        Self::KendallTauB,
        Self::KendallTauC,
        Self::Gamma,
        Self::SomersDPrediction,
        Self::SomersDTruth,
        Self::Spearman,
        Self::PrecisionTopTenth,
        Self::PrecisionBottomTenth,
        Self::Accuracy,
        Self::AccuracyWithinOne,
        Self::MacroAccuracy,
        Self::Awa,
        Self::Uar,
        Self::Kappa,
        Self::KappaLinear,
        Self::KappaQuadratic,
        Self::BandAccuracy,
        Self::BandAccuracyWithinOne,
        Self::BandMacroAccuracy,
        Self::BandAwa,
        Self::BandUar,
        Self::BandKappa,
        Self::BandKappaLinear,
        Self::BandKappaQuadratic,
        Self::Sensitivity,
        Self::Specificity,
        Self::Ppv,
        Self::Npv,
        Self::F1,
        Self::Auc,
    ];

    /// The measure with this number, if there is one.
    #[inline]
    pub fn from_code(code: u32) -> Option<Self> {
        zerocopy::try_transmute!(code).ok()
    }

    /// The measure with this [key](Self::key), if there is one.
    pub fn from_key(key: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|measure| measure.key() == key)
    }

    /// The name of the measure's C function, without the prefix.
    pub fn key(self) -> &'static str {
        // `CStr::to_str` is not inlined, and so would bring `core`'s panic paths.
        self.keys().0
    }

    /// [`Measure::key`], for C.
    pub fn c_key(self) -> &'static CStr {
        self.keys().1
    }

    fn keys(self) -> (&'static str, &'static CStr) {
        match self {
            Self::Mse => const { both(c"mse") },
            Self::Rmse => const { both(c"rmse") },
            Self::Mae => const { both(c"mae") },
            Self::Bias => const { both(c"bias") },
            Self::Nrmse => const { both(c"nrmse") },
            Self::MacroMae => const { both(c"macro_mae") },
            Self::MacroRmse => const { both(c"macro_rmse") },
            Self::Pearson => const { both(c"pearson") },
            Self::Ccc => const { both(c"ccc") },
            Self::KendallTauA => const { both(c"kendall_tau_a") },
            Self::KendallTauB => const { both(c"kendall_tau_b") },
            Self::KendallTauC => const { both(c"kendall_tau_c") },
            Self::Gamma => const { both(c"gamma") },
            Self::SomersDPrediction => const { both(c"somers_d_prediction") },
            Self::SomersDTruth => const { both(c"somers_d_truth") },
            Self::Spearman => const { both(c"spearman") },
            Self::PrecisionTopTenth => const { both(c"precision_top_tenth") },
            Self::PrecisionBottomTenth => const { both(c"precision_bottom_tenth") },
            Self::Accuracy => const { both(c"accuracy") },
            Self::AccuracyWithinOne => const { both(c"accuracy_within_one") },
            Self::MacroAccuracy => const { both(c"macro_accuracy") },
            Self::Awa => const { both(c"awa") },
            Self::Uar => const { both(c"uar") },
            Self::Kappa => const { both(c"kappa") },
            Self::KappaLinear => const { both(c"kappa_linear") },
            Self::KappaQuadratic => const { both(c"kappa_quadratic") },
            Self::BandAccuracy => const { both(c"band_accuracy") },
            Self::BandAccuracyWithinOne => const { both(c"band_accuracy_within_one") },
            Self::BandMacroAccuracy => const { both(c"band_macro_accuracy") },
            Self::BandAwa => const { both(c"band_awa") },
            Self::BandUar => const { both(c"band_uar") },
            Self::BandKappa => const { both(c"band_kappa") },
            Self::BandKappaLinear => const { both(c"band_kappa_linear") },
            Self::BandKappaQuadratic => const { both(c"band_kappa_quadratic") },
            Self::Sensitivity => const { both(c"sensitivity") },
            Self::Specificity => const { both(c"specificity") },
            Self::Ppv => const { both(c"ppv") },
            Self::Npv => const { both(c"npv") },
            Self::F1 => const { both(c"f1") },
            Self::Auc => const { both(c"auc") },
        }
    }

    /// Which values are the good ones.
    pub const fn better(self) -> Better {
        match self {
            Self::Bias => Better::NearerZero,
            _ if self as u32 <= Self::MacroRmse as u32 => Better::Lower,
            _ => Better::Higher,
        }
    }

    /// Whether the measure comes from ranks, and so is affected by
    /// [binning](crate::Evaluator::binning).
    pub const fn is_rank(self) -> bool {
        let code = self as u32;
        (code >= Self::KendallTauA as u32 && code <= Self::PrecisionBottomTenth as u32)
            || code == Self::Auc as u32
    }

    /// Whether the measure comes from a confusion matrix, by level or by band.
    pub const fn is_class(self) -> bool {
        self as u32 >= Self::Accuracy as u32 && self as u32 <= Self::BandKappaQuadratic as u32
    }

    /// Whether the measure is over the scale's bands.
    pub const fn is_banded(self) -> bool {
        self as u32 >= Self::BandAccuracy as u32 && self as u32 <= Self::BandKappaQuadratic as u32
    }

    /// Whether the measure screens at the scale's [cut-off](Scale::cutoff).
    pub const fn is_screening(self) -> bool {
        self as u32 >= Self::Sensitivity as u32
    }

    /// Whether a scale has the bands or the cut-off that the measure needs, if it needs either.
    pub const fn exists_on(self, scale: &Scale) -> bool {
        let lacks_bands = self.is_banded() && scale.bands().is_none();
        let lacks_cutoff = self.is_screening() && scale.cutoff_level().is_none();
        !lacks_bands && !lacks_cutoff
    }
}

const fn both(key: &'static CStr) -> (&'static str, &'static CStr) {
    match key.to_str() {
        Ok(text) => (text, key),
        Err(_) => ("", key),
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.key())
    }
}
