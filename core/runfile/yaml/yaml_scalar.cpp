#include "core/runfile/yaml/yaml_scalar.h"

#include <QLocale>
#include <QRegularExpression>
#include <QStringList>

#include <cmath>

namespace paceline {
namespace {

QString floatText(const QString& digits) {
    const double size = std::abs(digits.toDouble());
    const QString sign = digits.startsWith('-') ? "-" : "";
    return sign + (std::isinf(size) ? ".inf" : QString::number(size, 'e', QLocale::FloatingPointShortest));
}

} // namespace

std::optional<TypedScalar> TypedScalar::of(const QString& text) {
    // With a leading zero, digits stay text: YAML's versions differ on 010.
    static const QRegularExpression decimal(
        R"(\A[-+]?((0|[1-9]\d*(_\d+)*)(\.(\d+(_\d+)*)?)?|\.\d+(_\d+)*)(e[-+]?\d+)?\z)");
    static const QRegularExpression otherBase(
        R"(\A[-+]?0(x[0-9a-f]+(_[0-9a-f]+)*|o[0-7]+(_[0-7]+)*|b[01]+(_[01]+)*)\z)");
    const QString word = text.toLower();
    const QString digits = word.mid(word.startsWith('+') ? 1 : 0).remove('_');
    if (word.contains(otherBase)) {
        return TypedScalar{"int", digits};
    }
    if (word.contains(decimal)) {
        const bool whole = !word.contains('.') && !word.contains('e');
        return whole ? TypedScalar{"int", digits} : TypedScalar{"float", floatText(digits)};
    }
    if (QStringList{".inf", "+.inf", "-.inf", ".nan"}.contains(word)) {
        return TypedScalar{"float", digits};
    }
    if (const qsizetype place = QStringList{"true", "yes", "on", "false", "no", "off"}.indexOf(word); place >= 0) {
        return TypedScalar{"bool", place < 3 ? "true" : "false"};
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
    const std::optional<TypedScalar> typed = TypedScalar::of(value);
    return typed && text.startsWith("!!" + typed->tag + " ") ? std::optional(value) : std::nullopt;
}

QString withoutTags(QString json) {
    static const QRegularExpression tagged(R"re((?<!\\)"!!(?:int|float|bool|null) ([-+.\w]+)")re");
    return json.replace(tagged, R"(\1)");
}

} // namespace paceline
