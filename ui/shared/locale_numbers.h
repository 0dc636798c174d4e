#pragma once

// Numbers in forms are written as the default QLocale writes them; a run file has them plain.

#include "core/runfile/fields/field.h"

namespace paceline {

/// What was typed for `field`, with its numbers as a run file has them: "1.000,5" in German is "1000.5", "0,9; 0,999"
/// is "[0.9, 0.999]", and "5 %" is "0.05" where a fraction is meant. The plain form is understood in every locale.
/// Anything else, and any field that isn't numeric, comes back as it is, for validation to judge.
/// For a mapping, `typed` is one entry's value, in which only a lone decimal comma is changed.
/// Throws a Failure for a number that can be read in two ways, such as "1.500" in German or "1,500" in English.
QString fromLocale(const Field& field, const QString& typed);

/// The same for several values of `field` with ; or a comma and a space between them, which come back with commas.
QString seriesFromLocale(const Field& field, const QString& typed);

/// The reverse of fromLocale(), for a plain number or a list of them, with or without brackets.
QString toLocale(const Field& field, const QString& plain);

} // namespace paceline
