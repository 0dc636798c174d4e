#pragma once

// The colours of resources/theme/tokens.json, which the window and reports share. All are texts of the form #rrggbb.
//
// A token names a colour by its purpose, such as accent, muted or danger. It has a light and a dark value.

#include "core/recording/records.h"

#include <QMap>
#include <QString>

namespace paceline {

/// The light or the dark colour of each token, by the token's name.
QMap<QString, QString> colourTokens(bool dark);
/// A rank keeps its colour everywhere. The palette is safe for colour-blind readers, and repeats after eight ranks.
QString rankColour(int rank);
/// The colour of a kind of span on the timeline.
QString spanColour(SpanKind kind);

} // namespace paceline
