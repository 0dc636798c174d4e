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

/// An error message quotes at most this many characters of an invalid value.
constexpr qsizetype maxQuotedValueLength = 60;

/// Most counts have a huge maximum, which is worth mentioning only to someone who has exceeded it.
enum class ShowMaximum : uint8_t { IfSmall, Always };

QString plainNumber(double value) {
    constexpr double longestWrittenOut = 1e16;
    const bool isInteger = value == std::floor(value) && std::abs(value) < longestWrittenOut;
    return isInteger ? QString::number(value, 'f', 0) : QString::number(value, 'g', QLocale::FloatingPointShortest);
}

QString allowedRangeText(const Field& field, ShowMaximum showMaximum) {
    constexpr double hugeMaximum = 1e6;
    const QString minimum = plainNumber(field.minimum);
    const QString maximum = plainNumber(field.maximum);
    const bool showsMaximum =
        std::isfinite(field.maximum) && (showMaximum == ShowMaximum::Always || field.maximum < hugeMaximum);
    if (showsMaximum && !field.minimumIsExclusive && !field.maximumIsExclusive) {
        return wording(message("range", "from %1 to %2").arg(minimum).arg(maximum));
    }
    Message lowerPattern = field.minimumIsExclusive ? message("range", "above %1") : message("range", "from %1");
    QString lowerBound = wording(std::move(lowerPattern).arg(minimum));
    if (!showsMaximum) {
        return lowerBound;
    }
    Message pattern =
        field.maximumIsExclusive ? message("range", "%1 and below %2") : message("range", "%1 and up to %2");
    return wording(std::move(pattern).arg(lowerBound).arg(maximum));
}

Message allowedTypeText(const Field& field, ShowMaximum showMaximum) {
    const QString range = allowedRangeText(field, showMaximum);
    switch (field.type) {
    case FieldType::Integer:
        return field.minimum == field.maximum ? message("allowed", "%1").arg(field.minimum)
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
        return field.minItems == field.maxItems
                   ? message("allowed", "a list of %1 numbers %2").arg(field.maxItems).arg(range)
                   : message("allowed", "a list of numbers %1").arg(range);
    case FieldType::Integers:
        return message("allowed", "a whole number %1, or a list of up to %2").arg(range).arg(field.maxItems);
    case FieldType::Environment:
        return message("allowed", "a mapping of variable names to values");
    case FieldType::Mapping:
        return message("allowed", "a mapping");
    case FieldType::Texts:
    case FieldType::Layers:
    case FieldType::Hosts:
        break;
    }
    return field.minItems > 0 ? message("allowed", "a list of 1 to %1 entries").arg(field.maxItems)
                              : message("allowed", "a list");
}

QString allowedValuesText(const Field& field, ShowMaximum showMaximum) {
    QString type = wording(allowedTypeText(field, showMaximum));
    if (field.type == FieldType::Choice || field.words.isEmpty()) {
        return type;
    }
    return wording(message("allowed", "%1, or %2").arg(type).arg(field.words.join(", ")));
}

[[noreturn]] void throwBadValue(const Field& field, const YamlNode& node,
                                ShowMaximum showMaximum = ShowMaximum::IfSmall) {
    const QString written = (node.isScalar() ? node.text : node.flowText()).left(maxQuotedValueLength);
    const QString suggestion = node.isScalar() ? nearestName(node.text, field.words) : QString();
    Message reason = suggestion.isEmpty() ? message("bad_value", "Must be %1, not '%2'.")
                                          : message("bad_value", "Must be %1, not '%2'. Did you mean %3?");
    throw Failure(std::move(reason).arg(allowedValuesText(field, showMaximum)).arg(written).arg(suggestion));
}

double readNumberValue(const Field& field, const YamlNode& node) {
    // It matches 3, -0.5, .5, 1_000 and 1e-3.
    static const QRegularExpression number(R"(\A[-+]?(\d+(_\d+)*(\.(\d+(_\d+)*)?)?|\.\d+)([eE][-+]?\d+)?\z)");
    // It matches 0,5 and 1,000.5.
    static const QRegularExpression numberWithComma(R"(\A[-+]?\d[\d.]*(,\d+)+(\.\d+)?([eE][-+]?\d+)?\z)");
    constexpr QChar unicodeMinus(0x2212);
    QString text = node.text.trimmed().replace(unicodeMinus, '-');
    if (node.isScalar() && text.contains(numberWithComma)) {
        throw Failure(commaInNumber(text));
    }
    bool isNumber = false;
    double value = 0;
    if (node.isScalar() && text.contains(number)) {
        value = text.remove('_').toDouble(&isNumber);
    }
    const bool tooLow = field.minimumIsExclusive ? value <= field.minimum : value < field.minimum;
    const bool tooHigh = field.maximumIsExclusive ? value >= field.maximum : value > field.maximum;
    if (tooHigh) {
        throwBadValue(field, node, ShowMaximum::Always);
    }
    const bool hasForbiddenFraction = field.holdsIntegers() && value != std::floor(value);
    if (!isNumber || tooLow || hasForbiddenFraction) {
        throwBadValue(field, node);
    }
    return value;
}

bool readFlagValue(const Field& field, const YamlNode& node) {
    const QString word = node.text.trimmed().toLower();
    if (QStringList{"true", "yes", "on", "y", "1"}.contains(word)) {
        return true;
    }
    if (QStringList{"false", "no", "off", "n", "0"}.contains(word)) {
        return false;
    }
    throwBadValue(field, node);
}

QString readTextValue(const Field& field, const YamlNode& node) {
    if (!node.isScalar() || node.text.trimmed().isEmpty() || node.text.contains(QChar::Null)) {
        throwBadValue(field, node);
    }
    return node.text.trimmed();
}

/// Accepts CrossEntropy, cross-entropy and the like for cross_entropy.
QString readChoiceValue(const Field& field, const YamlNode& node) {
    const QString letters = node.text.trimmed().toLower().remove('_').remove('-').remove(' ');
    for (const QString& choice : field.words) {
        if (node.isScalar() && QString(choice).remove('_') == letters) {
            return choice;
        }
    }
    throwBadValue(field, node);
}

/// Reads a list of arguments, or one text. The text is split as a shell would split it, but nothing in it is expanded.
QJsonArray readArgumentList(const YamlNode& node) {
    // It matches one argument, such as --name="a b".
    static const QRegularExpression word(R"re((?:'[^']*'|"[^"]*"|[^\s])+)re");
    static const QRegularExpression quotedPart(R"re('([^']*)'|"([^"]*)")re");
    QJsonArray arguments;
    for (const QRegularExpressionMatch& match : word.globalMatch(node.text)) {
        arguments.append(match.captured().replace(quotedPart, R"(\1\2)"));
    }
    for (const YamlNode& item : node.children) {
        if (!item.isScalar() || node.isMap() || item.text.contains(QChar::Null)) {
            throw Failure(message("bad_value", "%1 is not an argument. Put it in quotes.")
                              .arg(item.flowText().left(maxQuotedValueLength)));
        }
        arguments.append(item.text);
    }
    return arguments;
}

/// What separates the items of a list that is written without brackets. Numbers need a space after the comma, since 0,5
/// is more likely a half than a pair.
QString itemSeparatorOf(const Field& field) {
    if (field.holdsSentences) {
        return "\n";
    }
    return field.type == FieldType::Texts ? "," : ", ";
}

QJsonValue readListItem(const Field& field, const YamlNode& item) {
    if (field.type != FieldType::Texts) {
        return readNumberValue(field, item);
    }
    // YAML reads `cuda: 0` in a list as a mapping.
    if (item.isMap() && item.children.size() == 1 && item.children[0].isScalar()) {
        return QString(item.children[0].key + ":" + item.children[0].text);
    }
    return readTextValue(field, item);
}

QJsonArray readListValue(const Field& field, const YamlNode& node) {
    const YamlNode list = node.isScalar() ? YamlNode::list(node.text.split(itemSeparatorOf(field))) : node;
    const auto count = std::ssize(list.children);
    if (list.isMap() || count < field.minItems || count > field.maxItems) {
        throwBadValue(field, node);
    }
    QJsonArray values;
    for (const YamlNode& item : list.children) {
        values.append(readListItem(field, item));
    }
    return values;
}

QJsonObject readEnvironmentValue(const Field& field, const YamlNode& node) {
    // It matches NCCL_DEBUG, but not 1ST or MY-NAME.
    static const QRegularExpression variableName(R"(\A[A-Za-z_][A-Za-z_0-9]*\z)");
    QJsonObject variables;
    for (const YamlNode& entry : node.children) {
        if (!entry.key.contains(variableName) || entry.isCollection() || entry.text.contains(QChar::Null)) {
            throwBadValue(field, YamlNode::scalar(entry.key));
        }
        variables[entry.key] = entry.text;
    }
    if (!node.isMap()) {
        throwBadValue(field, node);
    }
    return variables;
}

/// The value of a node that is one of the field's words, or an alias of one.
std::optional<QJsonValue> readWordValue(const Field& field, const YamlNode& node) {
    if (!node.isScalar()) {
        return std::nullopt;
    }
    const QString written = node.text.trimmed().toLower();
    if (field.words.contains(written)) {
        return written == "off" ? QJsonValue(QJsonValue::Undefined) : QJsonValue(written);
    }
    for (const auto& [alias, word] : field.aliases) {
        if (written == alias) {
            return QJsonValue(word);
        }
    }
    return std::nullopt;
}

/// Whether what a user typed for the field is the text itself, in which : and # mean nothing special.
bool isLiteralText(const Field& field, const QString& text) {
    const bool takesText = field.isText() || ((field.isArgumentList || field.holdsSentences) && !text.startsWith('['));
    const bool isQuoted = text.startsWith('"') || text.startsWith('\'');
    return takesText && !isQuoted && !text.isEmpty() && text != "null";
}

bool isListWithoutBrackets(const Field& field, const QString& text) {
    const bool takesList = field.type == FieldType::Texts || field.type == FieldType::Numbers;
    return takesList && !text.startsWith('[') && text.contains(itemSeparatorOf(field));
}

} // namespace

QJsonValue readValue(const Field& field, const YamlNode& node) {
    if (const std::optional<QJsonValue> word = readWordValue(field, node)) {
        return *word;
    }
    switch (field.type) {
    case FieldType::Integer:
    case FieldType::Number:
        return readNumberValue(field, node);
    case FieldType::Flag:
        return readFlagValue(field, node);
    case FieldType::Choice:
        return readChoiceValue(field, node);
    case FieldType::Text:
    case FieldType::Path:
    case FieldType::HostPath:
        return readTextValue(field, node);
    case FieldType::Integers:
        return node.isScalar() ? QJsonValue(readNumberValue(field, node)) : readListValue(field, node);
    case FieldType::Texts:
    case FieldType::Numbers:
        return field.isArgumentList ? readArgumentList(node) : readListValue(field, node);
    case FieldType::Environment:
        return readEnvironmentValue(field, node);
    case FieldType::Mapping:
        if (node.isMap()) {
            return mappingText(node, field.key == workloadConfigSetting);
        }
        break;
    case FieldType::Layers:
    case FieldType::Hosts:
        break; // readSettings() reads these itself if they are lists.
    }
    throwBadValue(field, node);
}

QString allowedText(const Field& field) {
    return allowedValuesText(field, ShowMaximum::IfSmall);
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

YamlNode parseUserValue(const KeyPath& path, const QString& text) {
    const Field* field = findField(path);
    QString yaml = text.trimmed();
    if (field != nullptr && isLiteralText(*field, yaml)) {
        return YamlNode::scalar(yaml);
    }
    if (field != nullptr && isListWithoutBrackets(*field, yaml)) {
        yaml = "[" + yaml + "]";
    }
    const YamlDocument document = parseYaml(yaml);
    if (!document.problems.isEmpty()) {
        throw Failure(document.problems.first().message);
    }
    return document.root;
}

} // namespace paceline
