#pragma once

// The types of text and of raw JSON in the structs of this folder.
//
// The same structs are compiled into the programs, which use Qt, and into the engine, which is built on hosts that
// have no Qt. Each side gets the types that it works with anyway.

#include "core/base/fields.h"
#include "core/base/message.h"

#ifdef QT_CORE_LIB
#include <QJsonArray>
#include <QJsonObject>
#include <QStringList>
#endif

namespace paceline {

#ifdef QT_CORE_LIB
using Text = QString;
using Texts = QStringList;
using JsonObject = QJsonObject;
using JsonArray = QJsonArray;
#else
using Text = std::string;
using Texts = std::vector<std::string>;
/// The engine has no use for raw JSON, so it keeps none.
struct JsonObject {};
using JsonArray = JsonObject;
#endif

/// Whether an optional text is set. An empty text stands for none.
inline bool isSet(const Text& text) {
    return text.begin() != text.end();
}

/// Environment variables, by name.
using Environment = std::map<Text, Text>;

} // namespace paceline
