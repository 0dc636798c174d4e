#include "ui/shared/locale_numbers.h"

#include <QLocale>
#include <QRegularExpression>

namespace paceline {
namespace {

bool takesNumberList(const Field& field) {
    return field.type == FieldType::Numbers || field.type == FieldType::Integers;
}

bool takesWholeNumbers(const Field& field) {
    return field.type == FieldType::Integer || field.type == FieldType::Integers;
}

bool takesNumbers(const Field& field) {
    return takesNumberList(field) || takesWholeNumbers(field) || field.type == FieldType::Number;
}

/// Replaces the digits of any script, all kinds of space, and full-width or typographic punctuation by their ASCII
/// equivalents.
QString withAsciiMarks(QString text) {
    static const QString otherMarks = QStringLiteral(u"，．。；％−’\u066b\u066c");
    static const QString asciiMarks = QStringLiteral(",..;%-'.'");
    for (QChar& character : text) {
        const qsizetype markIndex = otherMarks.indexOf(character);
        if (character.isDigit()) {
            character = QChar('0' + character.digitValue());
        } else if (character.isSpace()) {
            character = QChar(' ');
        } else if (markIndex >= 0) {
            character = asciiMarks[markIndex];
        }
    }
    return text;
}

/// The default locale's decimal mark, and the mark with which it groups digits, in ASCII.
struct NumberMarks {
    QString decimal = withAsciiMarks(QLocale().decimalPoint());
    QString group = withAsciiMarks(QLocale().groupSeparator());

    [[nodiscard]] bool hasDecimalComma() const { return decimal == ","; }

    /// Matches an unsigned number as the locale writes it, such as "1234,5" or "1.234,5" in German.
    [[nodiscard]] QRegularExpression pattern() const {
        QLocale groupingLocale;
        groupingLocale.setNumberOptions(QLocale::DefaultNumberOptions);
        // Indian locales have groups of two digits before the last three, as in 1,00,000.
        const bool groupsByLakhs = withAsciiMarks(groupingLocale.toString(100'000)).count(group) > 1;
        const QString minGroupDigits = groupsByLakhs ? "2" : "3";
        return QRegularExpression(
            QString(R"(\A(\d*|[1-9]\d{0,2}(%1\d{%3,3})*%1\d{3})(%2\d*)?\z)")
                .arg(QRegularExpression::escape(group), QRegularExpression::escape(decimal), minGroupDigits));
    }
};

[[noreturn]] void throwAmbiguousList(const QString& text) {
    throw Failure(message("ambiguous_list", "'%1' could be one number or several. Put ; between numbers.").arg(text));
}

/// In digits such as "1.500", the mark could be a decimal mark or a thousands separator. They are accepted only if the
/// mark is `expectedMark`.
void rejectAmbiguousMark(const QString& digits, const QString& expectedMark, const QString& typed) {
    // This captures the mark in "1.234" or "12,345".
    static const QRegularExpression markBeforeThreeDigits(R"(\A[1-9]\d{0,2}([.,])\d{3}\z)");
    const QString mark = markBeforeThreeDigits.match(digits).captured(1);
    if (mark.isEmpty() || mark == expectedMark) {
        return;
    }
    const QString asFraction = QLocale().toString(QString(digits).replace(mark, ".").toDouble());
    const QString asThousands = QString(digits).remove(mark);
    throw Failure(message("ambiguous_number", "'%1' could be %2 or %3. Write the one that you mean.")
                      .arg(typed.trimmed())
                      .arg(asFraction)
                      .arg(asThousands));
}

/// Converts one number. Text that is not a number is returned unchanged.
QString numberFromLocale(const Field& field, const QString& typed) {
    // The groups are the sign, the digits with their marks, the exponent and the percent sign, as in "-1,5e2 %".
    static const QRegularExpression numberParts(R"(\A([-+]?)([.,]?\d[\d.,' ]*?)([eE][-+]?\d+)?( ?%)?\z)");
    static const QRegularExpression plainDigits(R"(\A\d*\.?\d*\z)"); // Such as "12", "1.5" or ".5".
    const QRegularExpressionMatch match = numberParts.match(withAsciiMarks(typed).trimmed());
    const QString sign = match.captured(1);
    QString digits = match.captured(2);
    const QString exponent = match.captured(3);
    const bool isPercent = match.capturedLength(4) > 0;
    const bool isPercentOfNonFraction = isPercent && field.maximum > 1;
    if (!match.hasMatch() || isPercentOfNonFraction) {
        return typed;
    }

    const NumberMarks marks;
    const bool hasExponent = !exponent.isEmpty();
    const bool mustBeWhole = takesWholeNumbers(field) && !hasExponent;
    if (!hasExponent) {
        // A count is expected to have a thousands separator, and any other number a decimal mark.
        rejectAmbiguousMark(digits, mustBeWhole ? marks.group : marks.decimal, typed);
    }
    const bool isPlainScientific = hasExponent && digits.contains(plainDigits);
    if (!isPlainScientific && digits.contains(marks.pattern())) {
        if (mustBeWhole && marks.hasDecimalComma() && digits.contains(',')) {
            throw Failure(message("not_whole", "Must be a whole number, not '%1'.").arg(typed.trimmed()));
        }
        digits.remove(marks.group);
        digits.replace(marks.decimal, ".");
    } else if (!digits.contains(plainDigits)) {
        return typed;
    }

    if (digits.startsWith('.')) {
        digits.prepend('0');
    }
    const QString number = sign + digits + exponent;
    return isPercent ? QString::number(number.toDouble() / 100, 'g', 15) : number;
}

/// A mapping's value may be any text. So it is converted only in a locale with a decimal comma, and only if it is a
/// number with a single mark.
QString mappingValueFromLocale(const Field& field, const QString& typed) {
    // This matches "0,5" or "-1.5e-3".
    static const QRegularExpression numberWithOneMark(R"(\A[-+]?\d+[.,]\d+([eE][-+]?\d+)?\z)");
    const bool isNumber = NumberMarks().hasDecimalComma() && typed.trimmed().contains(numberWithOneMark);
    return isNumber ? numberFromLocale(field, typed) : typed;
}

QString numberListFromLocale(const Field& field, const QString& typed) {
    const NumberMarks marks;
    QString text = withAsciiMarks(typed).trimmed();
    const bool hasBrackets = text.startsWith('[') && text.endsWith(']');
    const QString contents = hasBrackets ? text.sliced(1).chopped(1) : text;
    const bool commaMayBeDecimal = marks.hasDecimalComma() && !takesWholeNumbers(field);
    if (hasBrackets && !commaMayBeDecimal && !contents.contains(';')) {
        return text; // The list is written as in a run file already.
    }

    // Numbers are separated as in "1; 2" or "1, 2". A space alone separates them too, unless the locale groups digits
    // with spaces.
    const QRegularExpression separator(marks.group == " " ? R"(\s*;\s*|,\s+)" : R"(\s*;\s*|,?\s+)");
    QStringList items = contents.split(separator, Qt::SkipEmptyParts);
    if (hasBrackets && items.size() == 1 && contents.contains(',')) {
        throwAmbiguousList(typed.trimmed());
    }
    for (QString& item : items) {
        item = numberFromLocale(field, item);
        if (item.contains(',') && items.size() > 1) {
            throwAmbiguousList(item);
        }
    }
    return items.size() > 1 || hasBrackets ? "[" + items.join(", ") + "]" : items.value(0);
}

} // namespace

QString fromLocale(const Field& field, const QString& typed) {
    if (field.type == FieldType::Mapping) {
        return mappingValueFromLocale(field, typed);
    }
    if (takesNumberList(field)) {
        return numberListFromLocale(field, typed);
    }
    return takesNumbers(field) ? numberFromLocale(field, typed) : typed;
}

QString seriesFromLocale(const Field& field, const QString& typed) {
    // The first matches YAML syntax, as in "[a, b]". The second splits "a; b" and "a, b", but not "0,5".
    static const QRegularExpression bracketOrQuote(R"([\[{"'])");
    static const QRegularExpression separator(R"(\s*;\s*|,\s+)");
    const bool mayHoldNumbers = takesNumbers(field) || field.type == FieldType::Mapping;
    const bool hasYamlSyntax =
        typed.trimmed().indexOf(bracketOrQuote) == 0 || typed.contains('[') || typed.contains('"');
    if (!mayHoldNumbers || hasYamlSyntax) {
        return typed;
    }
    QStringList items = typed.trimmed().split(separator);
    for (QString& item : items) {
        const QString plain = fromLocale(field, item);
        // With a decimal comma, a comma inside an item must have been read as the decimal mark. In other locales it
        // separates values, so it must not also have been read as a thousands separator.
        const bool commaWasConverted = !plain.contains(',');
        const bool isAmbiguous = NumberMarks().hasDecimalComma() ? !commaWasConverted : commaWasConverted;
        if (item.contains(',') && isAmbiguous) {
            throwAmbiguousList(item);
        }
        item = plain;
    }
    return items.join(", ");
}

QString toLocale(const Field& field, const QString& plain) {
    // This matches "1e-3", "10_000" or "[0.9, 0.999]".
    static const QRegularExpression numberOrList(
        R"(\A\[?([-+]?(\d[\d_]*\.?[\d_]*|\.\d+)([eE][-+]?\d+)?)(, (?1))*\]?\z)");
    // This matches a number with a decimal point, such as "0.5" or "1.5e-3".
    static const QRegularExpression fraction(R"(\A[-+]?\d+\.\d+([eE][-+]?\d+)?\z)");
    if (field.type == FieldType::Mapping) {
        const bool needsComma = NumberMarks().hasDecimalComma() && plain.contains(fraction);
        return needsComma ? QString(plain).replace('.', ',') : plain;
    }
    if (!takesNumbers(field) || !plain.contains(numberOrList)) {
        return plain;
    }
    QString text = QString(plain).remove('[').remove(']');
    if (NumberMarks().hasDecimalComma()) {
        text.replace(',', ';');
        // fromLocale() refuses a decimal comma in a whole number, and does not convert one in 1_000,5.
        if (!takesWholeNumbers(field) && !text.contains('_')) {
            text.replace('.', ',');
        }
    }
    return text;
}

} // namespace paceline
