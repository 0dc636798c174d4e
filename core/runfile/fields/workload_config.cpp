#include "core/runfile/fields/workload_config.h"

#include "core/runfile/fields/field_value.h"
#include "core/runfile/yaml/yaml_parser.h"
#include "core/runfile/yaml/yaml_scalar.h"
#include "core/support/files.h"

#include <QHash>
#include <QRegularExpression>

#include <cmath>

namespace paceline {
namespace {

/// Python takes 1, 1.0 and true for one key.
QString dictKeyOf(const TypedScalar& key) {
    if (key.tag == "bool") {
        return key.text == "true" ? "1" : "0";
    }
    bool isNumber = false;
    const double value = key.text.toDouble(&isNumber);
    return isNumber && std::abs(value) < 9e15 ? QString::number(value + 0.0, 'g', 17) : key.text;
}

/// Gives each value one spelling, so that equal mappings have equal texts.
void unifySpelling(YamlNode& node) {
    static const QRegularExpression withComma(R"(\A[-+]?\d+,\d+\z)");
    if (const std::optional<TypedScalar> typed = node.typedValue()) {
        node.text = typed->text;
    } else if (!node.quoted && node.text.contains(withComma)) {
        throw Failure(commaInNumber(node.text));
    }
    QHash<QString, QString> keys;
    for (YamlNode& child : node.children) {
        if (const std::optional<TypedScalar> key = child.typedKey()) {
            if (const QString same = dictKeyOf(*key); keys.contains(same)) {
                throw Failure(message("duplicate_key", "%1 and %2 are the same key in a Python dict. Keep one of the "
                                                       "two, or put one in quotes.")
                                  .arg(keys[same])
                                  .arg(child.key));
            }
            keys[dictKeyOf(*key)] = child.key;
        }
        unifySpelling(child);
    }
}

struct KeyStep {
    QString text;
    bool quoted = false;
    bool bracketed = false;
};

QList<KeyStep> stepsOfKey(const QString& key) {
    static const QRegularExpression step(R"re("([^"]*)"|'([^']*)'|\[(\d+)\]|[^.\[\]]+)re");
    QList<KeyStep> steps;
    for (const QRegularExpressionMatch& match : step.globalMatch(key)) {
        const int form = match.lastCapturedIndex();
        steps.append({match.captured(form), form == 1 || form == 2, form == 3});
    }
    return steps;
}

/// Takes the steps that name an entry of `node`, if they do.
const YamlNode* takeEntry(const YamlNode& node, QList<KeyStep>& steps, KeyPath& path) {
    QString key;
    for (qsizetype count = 1; count <= steps.size(); ++count) {
        key += (count > 1 ? "." : "") + steps[count - 1].text;
        const YamlNode* entry = node.child(key);
        // Of 0 and 0.5, the first is meant only if it has entries itself.
        const bool isDeadEnd = entry != nullptr && entry->isScalar() && count < steps.size() &&
                               node.child(key + "." + steps[count].text) != nullptr;
        if (entry != nullptr && !isDeadEnd) {
            path << key;
            steps.remove(0, count);
            return entry;
        }
    }
    return nullptr;
}

} // namespace

QString mappingText(const YamlNode& mapping, bool typedKeys) {
    YamlNode unified = mapping;
    unifySpelling(unified);
    return unified.flowText(true, typedKeys);
}

QJsonObject workloadConfigEntries(const QJsonObject& settings) {
    QJsonObject entries;
    for (const YamlNode& entry : parseYaml(valueAt(settings, workloadConfigSetting).toString()).root.children) {
        const std::optional<TypedScalar> typed = entry.typedValue();
        const bool isFraction = typed && typed->tag == "float" && entry.text.contains('e');
        entries[entry.key] = isFraction         ? QJsonValue(entry.text.toDouble())
                             : entry.isScalar() ? entry.text
                                                : entry.flowText(false, true);
    }
    return entries;
}

PlacedValue placeValue(const YamlNode& root, const QString& key, YamlNode value) {
    if (!key.startsWith(workloadConfigSetting + ".") && !key.startsWith(workloadConfigSetting + "[")) {
        return {splitKey(key), std::move(value)};
    }
    KeyPath path = splitKey(workloadConfigSetting);
    QList<KeyStep> steps = stepsOfKey(key.mid(workloadConfigSetting.size()));
    const YamlNode* node = root.find(path);
    while (const YamlNode* entry = node != nullptr ? takeEntry(*node, steps, path) : nullptr) {
        node = entry;
    }
    const bool isCollection = node != nullptr && (node->isMap() || node->isList());
    const bool isShorthand = node != nullptr && node->isScalar();
    while (!steps.isEmpty()) {
        const KeyStep step = steps.takeLast();
        if (steps.isEmpty() && (isCollection || isShorthand) && !step.quoted) {
            path << step.text;
            break;
        }
        YamlNode holder = steps.isEmpty() && isCollection ? *node : YamlNode();
        holder.line = value.line;
        if (holder.isNull()) {
            holder.kind = step.bracketed ? YamlNode::Kind::List : YamlNode::Kind::Map;
        }
        holder.set({step.text}, std::move(value));
        holder.children.back().keyQuoted = step.quoted;
        value = std::move(holder);
    }
    return {path, std::move(value)};
}

} // namespace paceline
