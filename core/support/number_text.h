#pragma once

// Figures as people read them. One that is unknown reads as a dash.

#include <QString>

#include <optional>

namespace paceline {

using Figure = std::optional<double>;

/// Rounded to a whole number, with the locale's grouping: 18,420.
QString countText(Figure value);
/// Three significant digits: 0.412, 1.20e-05, NaN.
QString valueText(Figure value);
QString percentText(Figure fraction, int decimals = 0);
/// 0.4 s, 52 s, 3 min 20 s, 2 h 05 min.
QString durationText(Figure seconds);
QString bytesText(Figure bytes);
/// As short as an axis needs: 2k, 1.5M, 0.01, 1e-5.
QString tickText(double value);

} // namespace paceline
