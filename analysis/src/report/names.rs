//! Fits names into the room that a plot has for them, and keeps them apart.

use unicode_width::UnicodeWidthChar;

use super::plot::CHARACTER;
use crate::format::printable;

/// The whole words that two or more names all start with, and those that they all end with. What is
/// left starts with a letter, since a bare number would be taken for a rank or a score.
pub(super) fn shared_ends<'a>(names: &[&'a str]) -> [&'a str; 2] {
    let [first, _, ..] = names else { return [""; 2] };
    let breaks = || first.match_indices(['_', '-', '/', '\\', ' ', '.', ':']).map(|(at, _)| at);
    let is_word = |text: &str| text.starts_with(char::is_alphabetic);
    let prefix = breaks()
        .map(|at| &first[..=at])
        .rfind(|&prefix| names.iter().all(|name| name.strip_prefix(prefix).is_some_and(is_word)));
    let prefix = prefix.unwrap_or("");
    let suffix = breaks().map(|at| &first[at..]).find(|&suffix| {
        let ends_so = |name: &&str| name[prefix.len()..].strip_suffix(suffix).is_some_and(is_word);
        is_word(&suffix[1..]) && names.iter().all(ends_so)
    });
    [prefix, suffix.unwrap_or("")]
}

/// A name of at most `most` characters. Names tend to differ at their ends, so both are kept.
pub(super) fn shortened(name: &str, most: usize) -> String {
    let characters: Vec<_> = printable(name).chars().collect();
    if characters.len() <= most {
        return characters.into_iter().collect();
    }
    let (start, end) = (&characters[..(most - 1) / 2], &characters[characters.len() - most / 2..]);
    start.iter().chain(&['…']).chain(end).collect()
}

/// Each name shortened, and no two alike. Those that would be alike show where they part. If even
/// that fails, all are numbered.
pub(super) fn distinct(names: &[&str], most: usize) -> Vec<String> {
    let plain: Vec<_> = names.iter().map(|name| shortened(name, most)).collect();
    let tell_apart = |(place, short): (usize, &String)| {
        let own = printable(names[place]);
        let rivals = (0..names.len()).filter(|&other| other != place && plain[other] == *short);
        let shared = |other: usize| {
            own.chars().zip(printable(names[other]).chars()).take_while(|(a, b)| a == b).count()
        };
        let Some(parting) = rivals.map(shared).max() else { return short.clone() };
        let start = parting.saturating_sub(most / 2);
        let mut shown: Vec<_> = own.chars().skip(start).take(most + 1).collect();
        if shown.len() > most {
            shown.splice(most - 1.., ['…']);
        }
        if start > 0 {
            shown[0] = '…';
        }
        String::from_iter(shown)
    };
    let short: Vec<_> = plain.iter().enumerate().map(tell_apart).collect();
    if (1..short.len()).all(|place| !short[..place].contains(&short[place])) {
        return short;
    }
    let numbered = |(number, name): (usize, &&str)| {
        let mark = format!(" #{number}");
        shortened(name, most.saturating_sub(mark.len()).max(1)) + &mark
    };
    (1..).zip(names).map(numbered).collect()
}

/// About the most pixels that a label takes in the usual fonts.
pub(super) fn width(text: &str) -> f64 {
    let of = |character: char| match character {
        'm' | 'w' | 'M' | 'W' | '@' | '%' | '…' => 1.7,
        _ if character.width() == Some(2) => 1.9,
        _ if character.is_uppercase() || !character.is_alphanumeric() => 1.3,
        _ => 1.07,
    };
    CHARACTER * text.chars().map(of).sum::<f64>()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_words_are_shared_and_no_number_is_cut() {
        for (names, ends) in [
            (&["runs/dev_lstm_best", "runs/dev_lasso_best"][..], ["runs/dev_", "_best"]),
            (&["exp_run_1", "exp_run_2"], ["exp_", ""]),
            (&["lr0.5", "lr1.5"], ["", ""]),
            (&["a_b", "a_a_b"], ["a_", ""]),
            (&["bert_", "bert_large"], ["", ""]),
            (&["only_one"], ["", ""]),
        ] {
            assert_eq!(shared_ends(names), ends);
        }
    }

    #[test]
    fn no_two_names_are_shortened_alike() {
        let middle = ["wav2vec_large_seed1_final_best", "wav2vec_large_seed2_final_best", "svm"];
        assert_eq!(distinct(&middle, 16), ["…ge_seed1_final…", "…ge_seed2_final…", "svm"]);
        let padding = "x".repeat(20);
        let twice = ["aa", "ab", "ba", "bb"].map(|at| ["", &at[..1], &at[1..], ""].join(&padding));
        for names in [twice.each_ref().map(String::as_str), ["a", "a", "\n", "\\n"]] {
            for most in [5, 16, 40] {
                let mut short = distinct(&names, most);
                assert!(short.iter().all(|name| name.chars().count() <= most), "{short:?}");
                short.sort();
                short.dedup();
                assert_eq!(short.len(), names.len());
            }
        }
    }
}
