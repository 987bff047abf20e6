//! Dates and times, as ISO text.

use calamine::ExcelDateTime;

/// `2020-10-31`, `2020-10-31T23:59:59`, or `23:59:59` for a time with no day.
pub(super) fn from_excel(moment: &ExcelDateTime) -> String {
    if moment.is_duration() || moment.as_f64() < 1.0 {
        return clock(moment.as_f64() * 86_400.0);
    }
    let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
    let seconds = f64::from(hour) * 3600.0 + f64::from(minute) * 60.0 + f64::from(second) + f64::from(milli) / 1000.0;
    let time = if seconds > 0.0 { format!("T{}", clock(seconds)) } else { String::new() };
    format!("{year:04}-{month:02}-{day:02}{time}")
}

pub(super) fn from_iso_date(moment: &str) -> String {
    moment.trim_end_matches("T00:00:00").to_owned()
}

/// From `PT01H30M00S`, which is how `.ods` stores a time.
pub(super) fn from_iso_duration(duration: &str) -> String {
    seconds_in(duration).map_or_else(|| duration.to_owned(), clock)
}

fn seconds_in(duration: &str) -> Option<f64> {
    if let Some(size) = duration.strip_prefix('-').filter(|size| size.starts_with('P')) {
        return Some(-seconds_in(size)?);
    }
    let (hours, rest) = duration.strip_prefix("PT")?.split_once('H')?;
    let (minutes, seconds) = rest.strip_suffix('S')?.split_once('M')?;
    [hours, minutes, seconds].into_iter().try_fold(0.0, |sum, part| Some(sum * 60.0 + part.parse::<f64>().ok()?))
}

fn clock(seconds: f64) -> String {
    let sign = if seconds < 0.0 { "-" } else { "" };
    let millis = (seconds.abs() * 1000.0).round() as u64;
    let fraction = format!(".{:03}", millis % 1000);
    let fraction = fraction.trim_end_matches(['0', '.']);
    let whole = millis / 1000;
    format!("{sign}{:02}:{:02}:{:02}{fraction}", whole / 3600, whole / 60 % 60, whole % 60)
}
