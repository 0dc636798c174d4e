#pragma once

#include "core/recording/records.h"

#include <QMap>
#include <QString>

namespace paceline {

/// The colours of resources/theme/tokens.json, as #rrggbb by name. The window and reports share them.
QMap<QString, QString> colourTokens(bool dark);
/// A rank keeps its colour everywhere. The palette is safe for colour-blind readers.
QString rankColour(int rank);
QString spanColour(SpanKind kind);

} // namespace paceline
