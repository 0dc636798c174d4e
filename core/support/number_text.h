#pragma once

// Formats numbers for people, in the user's locale. A number that is unknown is shown as a dash.

#include <QString>

#include <optional>

namespace paceline {

/// A measured number, which may be unknown.
using Figure = std::optional<double>;

/// Rounds to a whole number, with the locale's grouping: 18,420.
QString countText(Figure value);
/// Shows three significant digits: 0.412, 1.20e-05, NaN.
QString valueText(Figure value);
/// Shows 0.25 as 25%.
QString percentText(Figure fraction, int decimals = 0);
/// Picks units that suit the length: 0.4 s, 52 s, 3 min 20 s, 2 h 05 min.
QString durationText(Figure seconds);
/// Uses decimal prefixes: 512 kB, 1.5 GB.
QString bytesText(Figure bytes);
/// Makes the short label of a tick on a chart's axis: 2k, 1.5M, 0.01, 1e-5.
QString tickText(double value);

} // namespace paceline
