#include "core/runfile/fields/field_value.h"

#include "core/runfile/fields/workload_config.h"
#include "core/runfile/yaml/yaml_parser.h"
#include "core/support/wording.h"

#include <QJsonArray>
#include <QLocale>
#include <QRegularExpression>

#include <cmath>

namespace paceline {
namespace {

QString plainNumber(double value) {
    const bool whole = value == std::floor(value) && std::abs(value) < 1e16;
    return whole ? QString::number(value, 'f', 0) : QString::number(value, 'g', QLocale::FloatingPointShortest);
}

QString rangeText(const Field& field, bool withCeiling) {
    const QString least = plainNumber(field.least);
    const QString most = plainNumber(field.most);
    // The ceilings of counts are far away, and worth a mention only to someone who has passed one.
    const bool bounded = std::isfinite(field.most) && (withCeiling || field.most < 1e6);
    if (bounded && !field.aboveLeast && !field.belowMost) {
        return wording(message("range", "from %1 to %2").arg(least).arg(most));
    }
    QString lower = wording((field.aboveLeast ? message("range", "above %1") : message("range", "from %1")).arg(least));
    if (!bounded) {
        return lower;
    }
    return wording((field.belowMost ? message("range", "%1 and below %2") : message("range", "%1 and up to %2"))
                       .arg(lower)
                       .arg(most));
}

Message typeText(const Field& field, bool withCeiling) {
    const QString range = rangeText(field, withCeiling);
    switch (field.type) {
    case FieldType::Integer:
        return field.least == field.most ? message("allowed", "%1").arg(field.least)
                                         : message("allowed", "a whole number %1").arg(range);
    case FieldType::Number:
        return message("allowed", "a number %1").arg(range);
    case FieldType::Flag:
        return message("allowed", "true or false");
    case FieldType::Choice:
        return message("allowed", "one of %1").arg(field.words.join(", "));
    case FieldType::Text:
        return message("allowed", "text");
    case FieldType::Path:
    case FieldType::HostPath:
        return message("allowed", "a path");
    case FieldType::Numbers:
        return field.fewestItems == field.mostItems
                   ? message("allowed", "a list of %1 numbers %2").arg(field.mostItems).arg(range)
                   : message("allowed", "a list of numbers %1").arg(range);
    case FieldType::Integers:
        return message("allowed", "a whole number %1, or a list of up to %2").arg(range).arg(field.mostItems);
    case FieldType::Environment:
        return message("allowed", "a mapping of variable names to values");
    case FieldType::Mapping:
        return message("allowed", "a mapping");
    case FieldType::Texts:
    case FieldType::Layers:
    case FieldType::Hosts:
        break;
    }
    return field.fewestItems > 0 ? message("allowed", "a list of 1 to %1 entries").arg(field.mostItems)
                                 : message("allowed", "a list");
}

QString allowedWords(const Field& field, bool withCeiling) {
    QString type = wording(typeText(field, withCeiling));
    if (field.type == FieldType::Choice || field.words.isEmpty()) {
        return type;
    }
    return wording(message("allowed", "%1, or %2").arg(type).arg(field.words.join(", ")));
}

[[noreturn]] void refuse(const Field& field, const YamlNode& node, bool pastCeiling = false) {
    const QString given = (node.isScalar() ? node.text : node.flowText()).left(60);
    const QString nearest = node.isScalar() ? nearestName(node.text, field.words) : QString();
    Message reason = nearest.isEmpty() ? message("bad_value", "Must be %1, not '%2'.")
                                       : message("bad_value", "Must be %1, not '%2'. Did you mean %3?");
    throw Failure(std::move(reason).arg(allowedWords(field, pastCeiling)).arg(given).arg(nearest));
}

double readNumber(const Field& field, const YamlNode& node) {
    static const QRegularExpression number(R"(\A[-+]?(\d+(_\d+)*(\.(\d+(_\d+)*)?)?|\.\d+)([eE][-+]?\d+)?\z)");
    static const QRegularExpression withComma(R"(\A[-+]?\d[\d.]*(,\d+)+(\.\d+)?([eE][-+]?\d+)?\z)");
    QString text = node.text.trimmed().replace(QChar(0x2212), '-');
    if (node.isScalar() && text.contains(withComma)) {
        throw Failure(commaInNumber(text));
    }
    bool read = false;
    const double value = node.isScalar() && text.contains(number) ? text.remove('_').toDouble(&read) : 0;
    const bool whole = field.type == FieldType::Integer || field.type == FieldType::Integers;
    const bool tooLow = field.aboveLeast ? value <= field.least : value < field.least;
    const bool tooHigh = field.belowMost ? value >= field.most : value > field.most;
    if (!read || tooLow || tooHigh || (whole && value != std::floor(value))) {
        refuse(field, node, tooHigh);
    }
    return value;
}

bool readFlag(const Field& field, const YamlNode& node) {
    const QString word = node.text.trimmed().toLower();
    const bool yes = QStringList{"true", "yes", "on", "y", "1"}.contains(word);
    if (!yes && !QStringList{"false", "no", "off", "n", "0"}.contains(word)) {
        refuse(field, node);
    }
    return yes;
}

QString readText(const Field& field, const YamlNode& node) {
    if (!node.isScalar() || node.text.trimmed().isEmpty() || node.text.contains(QChar(0))) {
        refuse(field, node);
    }
    return node.text.trimmed();
}

/// One text is cut as a shell would cut it, but nothing in it is expanded.
QJsonArray readArguments(const YamlNode& node) {
    static const QRegularExpression word(R"re((?:'[^']*'|"[^"]*"|[^\s])+)re");
    static const QRegularExpression quoted(R"re('([^']*)'|"([^"]*)")re");
    QJsonArray arguments;
    for (const QRegularExpressionMatch& match : word.globalMatch(node.text)) {
        arguments.append(match.captured().replace(quoted, R"(\1\2)"));
    }
    for (const YamlNode& item : node.children) {
        if (!item.isScalar() || node.isMap() || item.text.contains(QChar(0))) {
            throw Failure(
                message("bad_value", "%1 is not an argument. Put it in quotes.").arg(item.flowText().left(60)));
        }
        arguments.append(item.text);
    }
    return arguments;
}

QJsonArray readList(const Field& field, const YamlNode& node) {
    std::vector<YamlNode> items = node.children;
    if (node.isScalar()) {
        // Numbers need the space too, since 0,5 is more likely a half than a pair.
        for (const QString& item : node.text.split(field.type == FieldType::Texts ? "," : ", ")) {
            items.push_back(YamlNode::scalar(item));
        }
    }
    if (node.isMap() || std::ssize(items) < field.fewestItems || std::ssize(items) > field.mostItems) {
        refuse(field, node);
    }
    QJsonArray values;
    for (const YamlNode& item : items) {
        // YAML reads `cuda: 0` in a list as a mapping.
        if (field.type == FieldType::Texts && item.isMap() && item.children.size() == 1 &&
            item.children[0].isScalar()) {
            values.append(item.children[0].key + ":" + item.children[0].text);
        } else if (field.type == FieldType::Texts) {
            values.append(readText(field, item));
        } else {
            values.append(readNumber(field, item));
        }
    }
    return values;
}

QJsonObject readEnvironment(const Field& field, const YamlNode& node) {
    static const QRegularExpression name(R"(\A[A-Za-z_][A-Za-z_0-9]*\z)");
    QJsonObject variables;
    for (const YamlNode& entry : node.children) {
        if (!entry.key.contains(name) || entry.isMap() || entry.isList() || entry.text.contains(QChar(0))) {
            refuse(field, YamlNode::scalar(entry.key));
        }
        variables[entry.key] = entry.text;
    }
    if (!node.isMap()) {
        refuse(field, node);
    }
    return variables;
}

} // namespace

QJsonValue readValue(const Field& field, const YamlNode& node) {
    const QString word = node.text.trimmed().toLower();
    if (node.isScalar() && field.words.contains(word)) {
        return word == "off" ? QJsonValue(QJsonValue::Undefined) : word;
    }
    for (const auto& [spelling, meant] : field.spellings) {
        if (node.isScalar() && word == spelling) {
            return meant;
        }
    }
    switch (field.type) {
    case FieldType::Integer:
    case FieldType::Number:
        return readNumber(field, node);
    case FieldType::Flag:
        return readFlag(field, node);
    case FieldType::Text:
    case FieldType::Path:
    case FieldType::HostPath:
        return readText(field, node);
    case FieldType::Integers:
        return node.isScalar() ? QJsonValue(readNumber(field, node)) : readList(field, node);
    case FieldType::Texts:
    case FieldType::Numbers:
        return field.verbatim ? readArguments(node) : readList(field, node);
    case FieldType::Environment:
        return readEnvironment(field, node);
    case FieldType::Mapping:
        if (node.isMap()) {
            return mappingText(node, field.key == workloadConfigSetting);
        }
        break;
    case FieldType::Choice:
        for (const QString& choice : field.words) {
            if (node.isScalar() && QString(choice).remove('_') == QString(word).remove('_').remove('-').remove(' ')) {
                return choice;
            }
        }
        break;
    case FieldType::Layers:
    case FieldType::Hosts:
        break;
    }
    refuse(field, node);
}

QString allowedText(const Field& field) {
    return allowedWords(field, false);
}

QString settingText(const QJsonValue& value) {
    QStringList items;
    if (value.isArray()) {
        for (const auto& item : value.toArray()) {
            items << settingText(item);
        }
        return "[" + items.join(", ") + "]";
    }
    if (value.isObject()) {
        for (const QString& key : value.toObject().keys()) {
            items << key + ": " + settingText(value[key]);
        }
        return "{" + items.join(", ") + "}";
    }
    return value.isDouble() ? plainNumber(value.toDouble()) : withoutTags(value.toVariant().toString());
}

Message commaInNumber(const QString& text) {
    if (text.startsWith("0,")) {
        return message("decimal_comma", "'%1' has a comma. Write it with a decimal point: %2.")
            .arg(text)
            .arg(QString(text).replace(',', '.'));
    }
    return message("decimal_comma", "'%1' has a comma, which could be a decimal comma or separate thousands. "
                                    "Write %2 or %3, whichever you mean.")
        .arg(text)
        .arg(QString(text).remove('.').replace(',', '.'))
        .arg(QString(text).replace(',', '_'));
}

YamlNode typedValue(const KeyPath& path, const QString& text) {
    const Field* field = findField(path);
    const QString trimmed = text.trimmed();
    const bool quoted = trimmed.startsWith('"') || trimmed.startsWith('\'');
    if (field != nullptr && (field->isText() || (field->verbatim && !trimmed.startsWith('['))) && !quoted &&
        !trimmed.isEmpty() && trimmed != "null") {
        return YamlNode::scalar(trimmed);
    }
    const bool listed = field != nullptr && (field->type == FieldType::Texts || field->type == FieldType::Numbers);
    const bool bare =
        listed && !trimmed.startsWith('[') && trimmed.contains(field->type == FieldType::Texts ? "," : ", ");
    const YamlDocument document = parseYaml(bare ? "[" + trimmed + "]" : trimmed);
    if (!document.problems.isEmpty()) {
        throw Failure(document.problems.first().message);
    }
    return document.root;
}

} // namespace paceline
