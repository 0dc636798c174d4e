#include "core/runfile/fields/workload_config.h"

#include "core/runfile/fields/field_value.h"
#include "core/runfile/yaml/yaml_parser.h"
#include "core/runfile/yaml/yaml_scalar.h"

#include <QHash>
#include <QRegularExpression>

#include <cmath>

namespace paceline {
namespace {

/// A text that is equal for keys that a Python dict takes for the same one, such as 1, 1.0 and true.
QString pythonDictKey(const TypedScalar& key) {
    constexpr double exactIntegerLimit = 9e15; // Above about 2^53, different integers can be the same double.
    constexpr int doubleDigits = 17;
    if (key.tag == "bool") {
        return key.text == "true" ? "1" : "0";
    }
    bool isNumber = false;
    const double value = key.text.toDouble(&isNumber);
    if (!isNumber || std::abs(value) >= exactIntegerLimit) {
        return key.text;
    }
    return QString::number(value + 0.0, 'g', doubleDigits); // Adding zero turns -0.0 into 0.0.
}

/// Gives each value its canonical spelling, so that equal mappings have equal texts. Throws a Failure for a number with
/// a comma, or for keys that Python couldn't tell apart.
void canonicalizeValues(YamlNode& node) {
    // It matches 0,5.
    static const QRegularExpression numberWithComma(R"(\A[-+]?\d+,\d+\z)");
    if (const std::optional<TypedScalar> typed = node.typedValue()) {
        node.text = typed->text;
    } else if (!node.quoted && node.text.contains(numberWithComma)) {
        throw Failure(commaInNumber(node.text));
    }
    QHash<QString, QString> writtenKeys;
    for (YamlNode& child : node.children) {
        if (const std::optional<TypedScalar> typedKey = child.typedKey()) {
            const QString dictKey = pythonDictKey(*typedKey);
            if (writtenKeys.contains(dictKey)) {
                throw Failure(message("duplicate_key", "%1 and %2 are the same key in a Python dict. Keep one of the "
                                                       "two, or put one in quotes.")
                                  .arg(writtenKeys[dictKey])
                                  .arg(child.key));
            }
            writtenKeys[dictKey] = child.key;
        }
        canonicalizeValues(child);
    }
}

/// One step of a --set key within workload_config: name, 'name', "name" or [0].
struct KeyStep {
    QString text;
    bool quoted = false;
    bool bracketed = false;
};

QList<KeyStep> parseKeySteps(const QString& key) {
    // The enumerators are the numbers of the pattern's groups.
    enum Form : uint8_t { Bare, DoubleQuoted, SingleQuoted, Bracketed };
    // It matches each of the three parts of layers[0]."a.b".
    static const QRegularExpression step(R"re("([^"]*)"|'([^']*)'|\[(\d+)\]|[^.\[\]]+)re");
    QList<KeyStep> steps;
    for (const QRegularExpressionMatch& match : step.globalMatch(key)) {
        const int form = match.lastCapturedIndex();
        steps.append({.text = match.captured(form),
                      .quoted = form == DoubleQuoted || form == SingleQuoted,
                      .bracketed = form == Bracketed});
    }
    return steps;
}

/// If the first steps name an entry of `node`, moves them from `steps` to `path` and returns that entry. It takes more
/// than one step to name a key such as 0.5.
const YamlNode* descendToEntry(const YamlNode& node, QList<KeyStep>& steps, KeyPath& path) {
    QStringList keyParts;
    for (qsizetype count = 1; count <= steps.size(); ++count) {
        keyParts << steps[count - 1].text;
        const QString key = keyParts.join('.');
        const YamlNode* entry = node.child(key);
        if (entry == nullptr) {
            continue;
        }
        // If a mapping has both the keys 0 and 0.5, then `0.5` means the latter unless the value of 0 can have entries.
        const bool longerKeyIsMeant =
            entry->isScalar() && count < steps.size() && node.child(key + "." + steps[count].text) != nullptr;
        if (!longerKeyIsMeant) {
            path << key;
            steps.remove(0, count);
            return entry;
        }
    }
    return nullptr;
}

/// Adds `value` to `collection` under the step's key. A null `collection` becomes a list or a mapping, as the step
/// says.
YamlNode withEntryAdded(YamlNode collection, const KeyStep& step, YamlNode value) {
    collection.line = value.line;
    if (collection.isNull()) {
        collection.kind = step.bracketed ? YamlNode::Kind::List : YamlNode::Kind::Map;
    }
    collection.set({step.text}, std::move(value));
    collection.children.back().keyQuoted = step.quoted;
    return collection;
}

} // namespace

QString mappingText(const YamlNode& mapping, bool typedKeys) {
    YamlNode canonical = mapping;
    canonicalizeValues(canonical);
    return canonical.flowText({.json = true, .keepTypes = typedKeys});
}

QJsonObject workloadConfigEntries(const Settings& settings) {
    const YamlDocument document = parseYaml(settings.workload.runtime.workloadConfig);
    QJsonObject entries;
    for (const YamlNode& entry : document.root.children) {
        const std::optional<TypedScalar> typed = entry.typedValue();
        // The canonical spelling of a finite float has an exponent, which would be hard to read.
        const bool isFiniteFloat = typed && typed->tag == "float" && entry.text.contains('e');
        if (isFiniteFloat) {
            entries[entry.key] = entry.text.toDouble();
        } else if (entry.isScalar()) {
            entries[entry.key] = entry.text;
        } else {
            entries[entry.key] = entry.flowText({.keepTypes = true});
        }
    }
    return entries;
}

PlacedValue placeValue(const YamlNode& root, const QString& key, YamlNode value) {
    if (!key.startsWith(workloadConfigSetting + ".") && !key.startsWith(workloadConfigSetting + "[")) {
        return {splitKey(key), std::move(value)};
    }
    // Follow the key as far as the file has entries for it. `deepest` is the node at `path`, if there is one.
    KeyPath path = splitKey(workloadConfigSetting);
    QList<KeyStep> steps = parseKeySteps(key.mid(workloadConfigSetting.size()));
    const YamlNode* deepest = root.find(path);
    while (deepest != nullptr) {
        const YamlNode* entry = descendToEntry(*deepest, steps, path);
        if (entry == nullptr) {
            break;
        }
        deepest = entry;
    }
    if (steps.isEmpty()) {
        return {path, std::move(value)};
    }

    // The remaining steps are new. Wrap the value in a collection for each but the first, from the inside out.
    const KeyStep firstNewStep = steps.takeFirst();
    while (!steps.isEmpty()) {
        value = withEntryAdded({}, steps.takeLast(), std::move(value));
    }
    const bool hasValue = deepest != nullptr && !deepest->isNull();
    if (hasValue && !firstNewStep.quoted) {
        path << firstNewStep.text;
        return {path, std::move(value)};
    }
    // A path can't express quotes or brackets, so the whole collection that gets the new entry is written.
    const YamlNode collection = hasValue && deepest->isCollection() ? *deepest : YamlNode();
    return {path, withEntryAdded(collection, firstNewStep, std::move(value))};
}

} // namespace paceline
