#pragma once

#include "ui/shared/run_document.h"
#include "ui/theme/theme.h"

namespace paceline {

/// A row of the field table, bound to one path in the run file that is being edited. A control shows and changes its
/// setting through this.
struct BoundField {
    Field field;
    KeyPath path; ///< Unlike `field.key`, it has the index of the host or the layer.
    RunDocument& document;
    const Theme& theme;

    [[nodiscard]] QString key() const { return joinKey(path); }
    /// A layer's options have no label, so their key is shown.
    [[nodiscard]] QString label() const { return qstrlen(field.label) > 0 ? fieldText(field.label) : field.key; }

    /// The setting as the file has it. It is null if the file doesn't set it.
    [[nodiscard]] const YamlNode* nodeInFile() const {
        const YamlNode* node = document.config().root.find(path);
        return node != nullptr && !node->isNull() ? node : nullptr;
    }

    /// The value that a run would use: the file's, or else the default.
    [[nodiscard]] QJsonValue effectiveValue() const {
        QJsonValue value = document.config().settings.json;
        for (const QString& step : path) {
            value = value.isArray() ? value[step.toInt()] : value[step];
        }
        return value.isUndefined() ? field.defaultValue : value;
    }

    /// Writes the setting into the file. Numbers in `plainText` are in YAML's form, not in that of the user's locale.
    void write(const QString& plainText) const { document.setUserValue(path, plainText); }
};

} // namespace paceline
