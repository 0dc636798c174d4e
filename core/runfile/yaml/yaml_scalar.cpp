#include "core/runfile/yaml/yaml_scalar.h"

#include <QLocale>
#include <QRegularExpression>
#include <QStringList>

#include <cmath>

namespace paceline {
namespace {

QString canonicalFloat(const QString& digits) {
    const double magnitude = std::abs(digits.toDouble());
    const QString sign = digits.startsWith('-') ? "-" : "";
    if (std::isinf(magnitude)) {
        return sign + ".inf";
    }
    return sign + QString::number(magnitude, 'e', QLocale::FloatingPointShortest);
}

} // namespace

std::optional<TypedScalar> TypedScalar::parse(const QString& text) {
    // It matches 3, -0.5, .5, 1_000 and 1e-3.
    // Digits with a leading zero stay text, because YAML 1.1 reads 010 as 8 and YAML 1.2 as 10.
    static const QRegularExpression decimal(
        R"(\A[-+]?((0|[1-9]\d*(_\d+)*)(\.(\d+(_\d+)*)?)?|\.\d+(_\d+)*)(e[-+]?\d+)?\z)");
    // It matches 0x1f, 0o17 and 0b101.
    static const QRegularExpression otherBase(
        R"(\A[-+]?0(x[0-9a-f]+(_[0-9a-f]+)*|o[0-7]+(_[0-7]+)*|b[01]+(_[01]+)*)\z)");
    const QString word = text.toLower();
    const QString normalized = word.mid(word.startsWith('+') ? 1 : 0).remove('_');
    if (word.contains(otherBase)) {
        return TypedScalar{"int", normalized};
    }
    if (word.contains(decimal)) {
        const bool isInteger = !word.contains('.') && !word.contains('e');
        return isInteger ? TypedScalar{"int", normalized} : TypedScalar{"float", canonicalFloat(normalized)};
    }
    if (QStringList{".inf", "+.inf", "-.inf", ".nan"}.contains(word)) {
        return TypedScalar{"float", normalized};
    }
    if (QStringList{"true", "yes", "on"}.contains(word)) {
        return TypedScalar{"bool", "true"};
    }
    if (QStringList{"false", "no", "off"}.contains(word)) {
        return TypedScalar{"bool", "false"};
    }
    if (QStringList{"null", "Null", "NULL", "~"}.contains(text)) {
        return TypedScalar{"null", "null"};
    }
    return std::nullopt;
}

std::optional<QString> untaggedScalar(const QString& text) {
    if (!text.startsWith("!!")) {
        return std::nullopt;
    }
    const QString value = text.section(' ', 1);
    const std::optional<TypedScalar> typed = TypedScalar::parse(value);
    const bool tagFitsValue = typed && text.startsWith("!!" + typed->tag + " ");
    return tagFitsValue ? std::optional(value) : std::nullopt;
}

QString withoutTags(QString json) {
    // It matches a JSON string such as "!!float .inf", and captures the .inf.
    static const QRegularExpression tagged(R"re((?<!\\)"!!(?:int|float|bool|null) ([-+.\w]+)")re");
    return json.replace(tagged, R"(\1)");
}

} // namespace paceline
