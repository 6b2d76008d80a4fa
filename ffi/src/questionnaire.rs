//! Scores of predicted questionnaire answers.
