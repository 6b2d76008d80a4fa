//! Parquet, with its columns' names as the first row.

use std::iter;
use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Result, anyhow};
use bytes::Bytes;
use jiff::Timestamp;
use parquet::basic::{LogicalType, TimeUnit};
use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;
use parquet::record::reader::RowIter;
use parquet::schema::types::Type;
use serde_json::Value;

use super::rows::{Rows, number};

pub(super) fn rows(bytes: Vec<u8>) -> Result<Rows> {
    let reader = guarded(|| SerializedFileReader::new(Bytes::from(bytes)))??;
    let columns = reader.metadata().file_metadata().schema().get_fields().to_vec();
    let pairs = reader.metadata().file_metadata().key_value_metadata().into_iter().flatten();
    let pandas = pairs
        .filter(|pair| pair.key == "pandas")
        .find_map(|pair| serde_json::from_str(pair.value.as_ref()?).ok());
    let pandas: Value = pandas.unwrap_or_default();
    let rates: Vec<_> = (0..columns.len()).map(|place| ticks_a_second(&pandas, place)).collect();
    let count = reader.metadata().file_metadata().num_rows();
    let mut range = range_index(&pandas, count);
    let mut names: Vec<String> = columns.iter().map(|column| column.name().into()).collect();
    // As in pandas' CSV, its index comes first, and may have no name.
    let index = pandas["index_columns"].as_array().map_or(&[][..], Vec::as_slice);
    let is_level = |name: &&String| index.iter().any(|level| level == *name);
    let levels = names.iter().rev().take_while(is_level).count();
    names.iter_mut().filter(|name| name.starts_with("__index_level_")).for_each(String::clear);
    names.rotate_right(levels);
    names.splice(..0, range.as_ref().map(|(name, _)| name.clone()));
    let mut rows = RowIter::from_file_into(Box::new(reader));
    let mut next = move || {
        let Some(row) = guarded(|| rows.next())?.transpose().map_err(advised)? else {
            return Ok(None);
        };
        let fields = row.get_column_iter().zip(columns.iter().zip(&rates)).map(
            |((_, field), kind)| match (field, kind) {
                (&Field::Long(ticks), (_, Some(rate))) => number(ticks as f64 / rate),
                (_, (column, _)) => text(field, column),
            },
        );
        let mut fields: Vec<_> = fields.collect();
        // A row of nulls is no empty line.
        if fields.iter().all(String::is_empty) {
            fields.fill("NA".into());
        }
        fields.rotate_right(levels);
        fields.splice(..0, range.as_mut().and_then(|(_, values)| values.next()));
        Ok(Some(fields))
    };
    Ok(Box::new(iter::once(Ok(names)).chain(iter::from_fn(move || next().transpose()))))
}

/// The name and values of an evenly spaced index, which pandas keeps only in its notes. Another
/// program may have copied those to a file with another `count` of rows.
fn range_index(
    pandas: &Value,
    count: i64,
) -> Option<(String, impl Iterator<Item = String> + use<>)> {
    let index = &pandas["index_columns"][0];
    let number = |key: &str| index[key].as_i64().map(i128::from);
    let (start, stop, step) = (number("start")?, number("stop")?, number("step")?);
    let length = (stop - start + step - step.signum()).checked_div(step)?;
    let name = index["name"].as_str().unwrap_or_default().into();
    let values = (0..).map(move |row: i128| (start + row * step).to_string());
    (length == count.into()).then_some((name, values))
}

/// Parquet has no type for durations, so only pandas' own notes tell them from whole numbers.
fn ticks_a_second(pandas: &Value, column: usize) -> Option<f64> {
    let unit = pandas["columns"][column]["numpy_type"].as_str()?.strip_prefix("timedelta64")?;
    let power = ["[s]", "[ms]", "[us]", "[ns]"].iter().position(|other| *other == unit)?;
    Some(f64::from(1000u32.pow(power as u32)))
}

fn advised(error: ParquetError) -> anyhow::Error {
    match error.to_string().split_once("Disabled feature at compile time: ") {
        Some((_, codec)) => {
            anyhow!("it is compressed by {codec}; save it with Snappy, Zstandard or gzip")
        }
        None => error.into(),
    }
}

/// The crate panics on some damaged files.
fn guarded<T>(work: impl FnOnce() -> T) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|_| anyhow!("the Parquet file is damaged"))
}

fn text(field: &Field, column: &Type) -> String {
    let kind = column.get_basic_info().logical_type_ref();
    let instant = |nanoseconds: i128| {
        let text = Timestamp::from_nanosecond(nanoseconds)
            .map_or_else(|error| error.to_string(), |time| time.to_string());
        let is_local =
            matches!(kind, Some(LogicalType::Timestamp(time)) if !time.is_adjusted_to_u_t_c);
        if is_local { text.trim_end_matches('Z').into() } else { text }
    };
    match (field, kind) {
        (Field::Null, _) => String::new(),
        (Field::Str(text), _) => text.clone(),
        (Field::Bytes(bytes), _) => {
            bytes.as_utf8().map_or_else(|_| field.to_string(), String::from)
        }
        (&Field::Double(value), _) => number(value),
        (&Field::Float(value), _) => number(value),
        (&Field::Float16(value), _) => number(value.to_f64()),
        (&Field::Date(days), _) => {
            instant(i128::from(days) * 86_400_000_000_000).split('T').take(1).collect()
        }
        (&Field::TimestampMillis(time), _) => instant(i128::from(time) * 1_000_000),
        (&Field::TimestampMicros(time), _) => instant(i128::from(time) * 1000),
        (&Field::Long(time), Some(LogicalType::Timestamp(kind))) => {
            instant(i128::from(time) * nanoseconds(&kind.unit))
        }
        (&Field::TimeMillis(time), _) => number(f64::from(time) / 1e3),
        (&Field::TimeMicros(time), _) => number(time as f64 / 1e6),
        (&Field::Long(time), Some(LogicalType::Time(kind))) => {
            number(time as f64 * nanoseconds(&kind.unit) as f64 / 1e9)
        }
        (Field::ListInternal(list), _) if list.len() == 1 => text(&list.elements()[0], column),
        (Field::ListInternal(_) | Field::Group(_) | Field::MapInternal(_), _) => {
            "several values".into()
        }
        _ => field.to_string(),
    }
}

fn nanoseconds(unit: &TimeUnit) -> i128 {
    match unit {
        TimeUnit::MILLIS => 1_000_000,
        TimeUnit::MICROS => 1000,
        TimeUnit::NANOS => 1,
    }
}
