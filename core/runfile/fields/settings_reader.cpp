#include "core/runfile/fields/settings_reader.h"

#include "core/runfile/fields/field_value.h"
#include "core/runfile/fields/layer_fields.h"
#include "core/support/files.h"
#include "core/support/wording.h"

#include <QJsonArray>
#include <QMap>

namespace paceline {
namespace {

/// The fields of one mapping and those below it, by their keys within it.
using FieldScope = QMap<QString, const Field*>;

FieldScope scopeOf(const std::vector<Field>& fields, const QString& prefix) {
    FieldScope scope;
    for (const Field& field : fields) {
        if (const QString key = field.key.mid(prefix.size()); field.key.startsWith(prefix) && !key.contains("[]")) {
            scope[key] = &field;
        }
    }
    return scope;
}

bool holdsAnchor(const YamlNode& node) {
    return node.anchor != 0 || (!node.children.empty() && std::ranges::all_of(node.children, holdsAnchor));
}

Message unknownKey(const QString& key, const QStringList& known, const FieldScope& scope) {
    static const QMap<QString, QString> otherToolsNames = {{"learning_rate", "lr"}, {"num_workers", "loader_workers"}};
    const QString meant = otherToolsNames.value(key, key);
    QString nearest = nearestName(meant, known);
    if (key.contains(':') && known.contains(key.section(':', 0, 0))) {
        return message("missing_space", "Put a space after the colon.");
    }
    for (const QString& elsewhere : scope.keys()) {
        const bool exact = elsewhere.endsWith("." + meant) || elsewhere == meant;
        if (exact && nearest != meant && !nearest.endsWith("." + meant) && meant != "type") {
            nearest = elsewhere;
        }
    }
    if (nearest == key && key.contains('.')) {
        return message("dotted_key", "In a file, write each part of this key as a level of its own.");
    }
    return nearest.isEmpty() ? message("unknown_key", "Unknown key. Allowed here: %1.").arg(known.join(", "))
                             : message("unknown_key", "Unknown key. Did you mean %1?").arg(nearest);
}

class SettingsReader {
public:
    SettingsReader(QString folder, Problems& problems) : folder_(std::move(folder)), problems_(problems) {}

    QJsonObject readScope(const YamlNode& node, const KeyPath& path, const FieldScope& scope) {
        QJsonObject values;
        readGroup(node, path, {}, scope, values);
        for (auto entry = scope.begin(); entry != scope.end(); ++entry) {
            const Field& field = *entry.value();
            const YamlNode* given = node.find(splitKey(entry.key()));
            if (field.required && (given == nullptr || given->isNull())) {
                report(KeyPath(path) << entry.key(), node,
                       message("missing", "This is needed: give %1.").arg(allowedText(field)));
            }
            if (!field.fallback.isUndefined() && valueAt(values, entry.key()).isUndefined()) {
                setValueAt(values, entry.key(), placed(field, field.fallback));
            }
        }
        return values;
    }

private:
    void report(const KeyPath& path, const YamlNode& node, const Message& reason) {
        problems_.append({joinKey(path), node.line, reason});
    }

    [[nodiscard]] QJsonValue placed(const Field& field, const QJsonValue& value) const {
        return field.type == FieldType::Path ? resolvePath(value.toString(), folder_) : value;
    }

    void readGroup(const YamlNode& node, const KeyPath& path, const QString& prefix, const FieldScope& scope,
                   QJsonObject& values) {
        QStringList known;
        for (const QString& key : scope.keys()) {
            if (key.startsWith(prefix)) {
                known << key.mid(prefix.size()).section('.', 0, 0);
            }
        }
        known.removeDuplicates();
        if (node.isScalar() && known.contains("type")) {
            readField(node, KeyPath(path) << "type", prefix + "type", *scope[prefix + "type"], values);
        } else if (!node.isMap() && !node.isNull()) {
            report(path, node,
                   message("not_a_mapping", "Must be a mapping, with keys from: %1.").arg(known.join(", ")));
            return;
        }
        const YamlNode* previous = nullptr;
        for (const YamlNode& child : node.children) {
            const KeyPath childPath = KeyPath(path) << child.key;
            const QString key = prefix + child.key;
            if (!known.contains(child.key)) {
                refuseKey(child, previous, path, unknownKey(child.key, known, scope));
            } else if (scope.contains(key)) {
                readField(child, childPath, key, *scope[key], values);
            } else {
                readGroup(child, childPath, key + ".", scope, values);
            }
            previous = &child;
        }
    }

    void refuseKey(const YamlNode& child, const YamlNode* previous, const KeyPath& path, const Message& reason) {
        // Between braces, 0,05 is the value 0 and then a key 05.
        const bool digits = !child.key.isEmpty() && child.key.front().isDigit();
        if (digits && child.isNull() && previous != nullptr && previous->isScalar()) {
            const QString key = joinKey(KeyPath(path) << previous->key);
            problems_.removeIf([&](const Problem& problem) { return problem.key == key; });
            problems_.append({key, child.line, commaInNumber(previous->text + "," + child.key)});
        } else if (!path.isEmpty() || !(child.key.startsWith("x-") || holdsAnchor(child))) {
            report(KeyPath(path) << child.key, child, reason);
        }
    }

    void readField(const YamlNode& node, const KeyPath& path, const QString& key, const Field& field,
                   QJsonObject& values) {
        if (node.isNull()) {
            return;
        }
        try {
            const bool entries = node.isList() && (field.type == FieldType::Layers || field.type == FieldType::Hosts);
            const QJsonValue value = entries ? readEntries(node, path, field) : readValue(field, node);
            setValueAt(values, key, placed(field, value));
        } catch (const Failure& failure) {
            report(path, node, failure.reason());
        }
    }

    QJsonArray readEntries(const YamlNode& list, const KeyPath& path, const Field& field) {
        QJsonArray entries;
        for (const YamlNode& entry : list.children) {
            const KeyPath entryPath = KeyPath(path) << QString::number(entries.size());
            entries.append(field.type == FieldType::Hosts
                               ? readScope(entry, entryPath, scopeOf(fieldTable(), field.key + "[]."))
                               : readLayer(entry, entryPath));
        }
        return entries;
    }

    QJsonObject readLayer(YamlNode entry, const KeyPath& path) {
        if (entry.isScalar()) {
            entry.set({"type"}, entry);
        }
        const YamlNode* type = entry.child("type");
        try {
            const QString name = readValue(layerTypeField(), type != nullptr ? *type : YamlNode()).toString();
            for (YamlNode& option : entry.children) {
                option.key = layerOptionName(name, option.key);
            }
            const std::vector<Field> fields = layerFields(name);
            return readScope(entry, path, scopeOf(fields, {}));
        } catch (const Failure& failure) {
            report(KeyPath(path) << "type", type != nullptr ? *type : entry, failure.reason());
            return {};
        }
    }

    QString folder_;
    Problems& problems_;
};

} // namespace

QJsonObject readSettings(const YamlNode& root, const QString& folder, Problems& problems) {
    return SettingsReader(folder, problems).readScope(root, {}, scopeOf(fieldTable(), {}));
}

} // namespace paceline
