#pragma once

// Converts numbers between the user's locale (the default QLocale), in which forms show them, and the plain form that a
// run file has: a decimal point, and no grouping of digits.

#include "core/runfile/fields/field.h"

namespace paceline {

/// Converts what the user typed for `field` to the plain form. In German, "1.000,5" becomes "1000.5", and "0,9; 0,999"
/// becomes "[0.9, 0.999]". Where a fraction is meant, "5 %" becomes "0.05". Every locale also accepts the plain form.
///
/// Other text, and the text of a field that isn't numeric, is returned unchanged for validation to judge. For a mapping
/// field, `typed` is the value of one entry, and only a lone decimal comma is converted.
///
/// Throws a Failure for a number that can be read in two ways, such as "1.500" in German or "1,500" in English.
QString fromLocale(const Field& field, const QString& typed);

/// Applies fromLocale() to each of several values for `field`, such as those of a sweep. The user separates them with a
/// semicolon, or with a comma and a space. The result separates them with commas.
QString seriesFromLocale(const Field& field, const QString& typed);

/// Converts a plain number, or a list of them with or without brackets, to the user's locale. Other text is unchanged.
QString toLocale(const Field& field, const QString& plain);

} // namespace paceline
