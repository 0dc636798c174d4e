#pragma once

#include "ui/shared/run_document.h"
#include "ui/theme/theme.h"

namespace paceline {

/// A setting at its place in a document: what a control shows and changes.
struct FieldPlace {
    Field field;
    KeyPath path;
    RunDocument& document;
    const Theme& theme;

    [[nodiscard]] QString key() const { return joinKey(path); }
    [[nodiscard]] QString label() const { return qstrlen(field.label) > 0 ? fieldText(field.label) : field.key; }
    /// Null if the file doesn't give it.
    [[nodiscard]] const YamlNode* given() const {
        const YamlNode* node = document.config().root.find(path);
        return node != nullptr && !node->isNull() ? node : nullptr;
    }
    /// The value that counts: the file's, or the default.
    [[nodiscard]] QJsonValue resolved() const {
        QJsonValue value = document.config().settings;
        for (const QString& step : path) {
            value = value.isArray() ? value[step.toInt()] : value[step];
        }
        return value.isUndefined() ? field.fallback : value;
    }
    /// As a run file would have it.
    void set(const QString& plain) const { document.setTyped(path, plain); }
};

} // namespace paceline
