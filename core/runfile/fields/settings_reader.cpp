#include "core/runfile/fields/settings_reader.h"

#include "core/runfile/fields/field_value.h"
#include "core/runfile/fields/layer_fields.h"
#include "core/support/files.h"
#include "core/support/wording.h"

#include <QJsonArray>
#include <QMap>

namespace paceline {
namespace {

/// The fields that make up one JSON object, by their dotted keys within it. The whole run file is one scope, and so is
/// each host and each layer.
using FieldScope = QMap<QString, const Field*>;

/// The fields whose keys start with `prefix`, without those that belong to the entries of a list below it.
FieldScope fieldScopeOf(const std::vector<Field>& fields, const QString& prefix) {
    FieldScope scope;
    for (const Field& field : fields) {
        const QString key = field.key.mid(prefix.size());
        if (field.key.startsWith(prefix) && !key.contains("[]")) {
            scope[key] = &field;
        }
    }
    return scope;
}

/// The keys that may stand directly in the mapping at `prefix`, which is empty or ends in a dot.
QStringList allowedKeysAt(const FieldScope& scope, const QString& prefix) {
    QStringList keys;
    for (const QString& key : scope.keys()) {
        if (key.startsWith(prefix)) {
            keys << key.mid(prefix.size()).section('.', 0, 0);
        }
    }
    keys.removeDuplicates();
    return keys;
}

/// Whether the node has a YAML anchor, or consists of nodes that do.
bool onlyDefinesAnchors(const YamlNode& node) {
    return node.anchor != 0 || (!node.children.empty() && std::ranges::all_of(node.children, onlyDefinesAnchors));
}

/// The key that the user probably meant, or an empty text. The exact name in another section beats a similar one here.
QString suggestedKey(const QString& key, const QStringList& allowedKeys, const FieldScope& scope) {
    static const QMap<QString, QString> otherToolsNames = {{"learning_rate", "lr"},
                                                           {"num_workers", "loader_workers"},
                                                           {"eval_steps", "eval_every_steps"},
                                                           {"save_steps", "checkpoint_every_steps"},
                                                           {"lora_alpha", "alpha"},
                                                           {"early_stopping_patience", "patience"}};
    const QString name = otherToolsNames.value(key, key);
    QString similar = nearestName(name, allowedKeys);
    const auto hasThatName = [&](const QString& dottedKey) {
        return dottedKey == name || dottedKey.endsWith("." + name);
    };
    // Many sections have a `type`, so that name doesn't point to any one of them.
    if (hasThatName(similar) || name == "type") {
        return similar;
    }
    const QStringList allKeys = scope.keys();
    const auto elsewhere = std::ranges::find_if(allKeys, hasThatName);
    return elsewhere != allKeys.end() ? *elsewhere : similar;
}

Message unknownKeyMessage(const QString& key, const QStringList& allowedKeys, const FieldScope& scope) {
    if (key.contains(':') && allowedKeys.contains(key.section(':', 0, 0))) {
        return message("missing_space", "Put a space after the colon.");
    }
    const QString suggestion = suggestedKey(key, allowedKeys, scope);
    if (suggestion == key && key.contains('.')) {
        return message("dotted_key", "In a file, write each part of this key as a level of its own.");
    }
    if (suggestion.isEmpty()) {
        return message("unknown_key", "Unknown key. Allowed here: %1.").arg(allowedKeys.join(", "));
    }
    return message("unknown_key", "Unknown key. Did you mean %1?").arg(suggestion);
}

/// Walks a run file's tree, and collects its settings and its problems. A `path` leads from the file's root to a node,
/// and is used to report problems. A `key` or `prefix` is relative to the scope.
class SettingsReader {
public:
    SettingsReader(QString folder, Problems& problems) : folder_(std::move(folder)), problems_(problems) {}

    QJsonObject readScope(const YamlNode& node, const KeyPath& path, const FieldScope& scope) {
        QJsonObject values;
        readMapping(node, path, {}, scope, values);
        for (auto entry = scope.begin(); entry != scope.end(); ++entry) {
            const QString& key = entry.key();
            const Field& field = *entry.value();
            const YamlNode* written = node.find(splitKey(key));
            if (field.required && (written == nullptr || written->isNull())) {
                report(KeyPath(path) << key, node,
                       message("missing", "This is needed: give %1.").arg(allowedText(field)));
            }
            if (!field.defaultValue.isUndefined() && valueAt(values, key).isUndefined()) {
                setValueAt(values, key, withPathResolved(field, field.defaultValue));
            }
        }
        return values;
    }

private:
    void report(const KeyPath& path, const YamlNode& node, const Message& reason) {
        problems_.append({joinKey(path), node.line, reason});
    }

    [[nodiscard]] QJsonValue withPathResolved(const Field& field, const QJsonValue& value) const {
        return field.type == FieldType::Path ? resolvePath(value.toString(), folder_) : value;
    }

    void readMapping(const YamlNode& node, const KeyPath& path, const QString& prefix, const FieldScope& scope,
                     QJsonObject& values) {
        const QStringList allowedKeys = allowedKeysAt(scope, prefix);
        if (node.isScalar() && allowedKeys.contains("type")) {
            // `optimizer: sgd` is short for `optimizer: {type: sgd}`.
            readField(node, KeyPath(path) << "type", prefix + "type", *scope[prefix + "type"], values);
        } else if (!node.isMap() && !node.isNull()) {
            report(path, node,
                   message("not_a_mapping", "Must be a mapping, with keys from: %1.").arg(allowedKeys.join(", ")));
            return;
        }
        const YamlNode* previous = nullptr;
        for (const YamlNode& child : node.children) {
            const KeyPath childPath = KeyPath(path) << child.key;
            const QString key = prefix + child.key;
            if (!allowedKeys.contains(child.key)) {
                reportUnknownKey(child, previous, path, unknownKeyMessage(child.key, allowedKeys, scope));
            } else if (scope.contains(key)) {
                readField(child, childPath, key, *scope[key], values);
            } else {
                readMapping(child, childPath, key + ".", scope, values);
            }
            previous = &child;
        }
    }

    /// `previous` is the entry before this one in the mapping at `mapPath`, if there is one.
    void reportUnknownKey(const YamlNode& entry, const YamlNode* previous, const KeyPath& mapPath,
                          const Message& reason) {
        // Between braces, YAML reads 0,05 as the value 0 followed by a key 05. That mistake gets a single message.
        const bool startsWithDigit = !entry.key.isEmpty() && entry.key.front().isDigit();
        if (startsWithDigit && entry.isNull() && previous != nullptr && previous->isScalar()) {
            const QString key = joinKey(KeyPath(mapPath) << previous->key);
            problems_.removeIf([&](const Problem& problem) { return problem.key == key; });
            problems_.append({key, entry.line, commaInNumber(previous->text + "," + entry.key)});
            return;
        }
        // At the top level, users may keep values of their own to refer to by aliases.
        const bool isIgnored = mapPath.isEmpty() && (entry.key.startsWith("x-") || onlyDefinesAnchors(entry));
        if (!isIgnored) {
            report(KeyPath(mapPath) << entry.key, entry, reason);
        }
    }

    void readField(const YamlNode& node, const KeyPath& path, const QString& key, const Field& field,
                   QJsonObject& values) {
        if (node.isNull()) {
            return;
        }
        try {
            const bool isListOfScopes =
                node.isList() && (field.type == FieldType::Layers || field.type == FieldType::Hosts);
            const QJsonValue value = isListOfScopes ? readLayersOrHosts(node, path, field) : readValue(field, node);
            setValueAt(values, key, withPathResolved(field, value));
        } catch (const Failure& failure) {
            report(path, node, failure.reason());
        }
    }

    QJsonArray readLayersOrHosts(const YamlNode& list, const KeyPath& path, const Field& field) {
        QJsonArray entries;
        for (const YamlNode& entry : list.children) {
            const KeyPath entryPath = KeyPath(path) << QString::number(entries.size());
            if (field.type == FieldType::Hosts) {
                entries.append(readScope(entry, entryPath, fieldScopeOf(fieldTable(), field.key + "[].")));
            } else {
                entries.append(readLayer(entry, entryPath));
            }
        }
        return entries;
    }

    /// A layer's type decides which other keys it may have. A layer of an unknown type gives an empty object.
    QJsonObject readLayer(YamlNode entry, const KeyPath& path) {
        if (entry.isScalar()) {
            entry.set({"type"}, entry);
        }
        const YamlNode* typeNode = entry.child("type");
        try {
            const QString type = readValue(layerTypeField(), typeNode != nullptr ? *typeNode : YamlNode()).toString();
            for (YamlNode& option : entry.children) {
                option.key = canonicalOptionName(type, option.key);
            }
            const std::vector<Field> fields = layerFields(type);
            return readScope(entry, path, fieldScopeOf(fields, {}));
        } catch (const Failure& failure) {
            report(KeyPath(path) << "type", typeNode != nullptr ? *typeNode : entry, failure.reason());
            return {};
        }
    }

    QString folder_;
    Problems& problems_;
};

} // namespace

QJsonObject readSettings(const YamlNode& root, const QString& folder, Problems& problems) {
    return SettingsReader(folder, problems).readScope(root, {}, fieldScopeOf(fieldTable(), {}));
}

} // namespace paceline
