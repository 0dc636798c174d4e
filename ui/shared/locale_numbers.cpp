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

/// Digits of any script, and the marks of input methods and of typesetting, as their ASCII kin.
QString withAsciiMarks(QString text) {
    static const QString from = QStringLiteral(u"，．。；％−’\u066b\u066c");
    static const QString to = QStringLiteral(",..;%-'.'");
    for (QChar& letter : text) {
        const qsizetype mark = from.indexOf(letter);
        letter = letter.isDigit()   ? QChar('0' + letter.digitValue())
                 : letter.isSpace() ? QChar(' ')
                 : mark >= 0        ? to[mark]
                                    : letter;
    }
    return text;
}

struct NumberMarks {
    QString decimal = withAsciiMarks(QLocale().decimalPoint());
    QString group = withAsciiMarks(QLocale().groupSeparator());

    /// A number's digits and marks, as this locale writes them.
    [[nodiscard]] QRegularExpression pattern() const {
        QLocale grouping;
        grouping.setNumberOptions(QLocale::DefaultNumberOptions);
        const bool byLakhs = withAsciiMarks(grouping.toString(100'000)).count(group) > 1;
        return QRegularExpression(
            QString(R"(\A(\d*|[1-9]\d{0,2}(%1\d{%3,3})*%1\d{3})(%2\d*)?\z)")
                .arg(QRegularExpression::escape(group), QRegularExpression::escape(decimal), byLakhs ? "2" : "3"));
    }
};

QString plainNumberOf(const Field& field, const QString& typed) {
    static const QRegularExpression parts(R"(\A([-+]?)([.,]?\d[\d.,' ]*?)([eE][-+]?\d+)?( ?%)?\z)");
    static const QRegularExpression twoWays(R"(\A[1-9]\d{0,2}([.,])\d{3}\z)");
    static const QRegularExpression plain(R"(\A\d*\.?\d*\z)");
    const NumberMarks marks;
    const QRegularExpressionMatch match = parts.match(withAsciiMarks(typed).trimmed());
    const bool percent = match.capturedLength(4) > 0;
    if (!match.hasMatch() || (percent && field.most > 1)) {
        return typed;
    }
    QString digits = match.captured(2);
    const QString exponent = match.captured(3);
    const bool whole = takesWholeNumbers(field) && exponent.isEmpty();
    // Where the one mark does what the field needs, it is meant so: thousands for a count, decimals otherwise.
    if (const QString mark = twoWays.match(digits).captured(1);
        !mark.isEmpty() && exponent.isEmpty() && mark != (whole ? marks.group : marks.decimal)) {
        const QString fraction = QLocale().toString(QString(digits).replace(mark, ".").toDouble());
        throw Failure(message("ambiguous_number", "'%1' could be %2 or %3. Write the one that you mean.")
                          .arg(typed.trimmed())
                          .arg(fraction)
                          .arg(QString(digits).remove(mark)));
    }
    const bool plainMantissa = !exponent.isEmpty() && digits.contains(plain);
    if (!plainMantissa && digits.contains(marks.pattern())) {
        if (whole && marks.decimal == "," && digits.contains(',')) {
            throw Failure(message("not_whole", "Must be a whole number, not '%1'.").arg(typed.trimmed()));
        }
        digits = digits.remove(marks.group).replace(marks.decimal, ".");
    } else if (!digits.contains(plain)) {
        return typed;
    }
    const QString number = match.captured(1) + (digits.startsWith('.') ? "0" : "") + digits + exponent;
    return percent ? QString::number(number.toDouble() / 100, 'g', 15) : number;
}

/// A mapping's value may be any text, so only a lone decimal comma is taken for a number's.
QString plainEntryOf(const Field& field, const QString& typed) {
    static const QRegularExpression oneMark(R"(\A[-+]?\d+[.,]\d+([eE][-+]?\d+)?\z)");
    return NumberMarks().decimal == "," && typed.trimmed().contains(oneMark) ? plainNumberOf(field, typed) : typed;
}

} // namespace

QString fromLocale(const Field& field, const QString& typed) {
    if (field.type == FieldType::Mapping) {
        return plainEntryOf(field, typed);
    }
    if (!takesNumberList(field)) {
        return takesNumbers(field) ? plainNumberOf(field, typed) : typed;
    }
    const NumberMarks marks;
    QString text = withAsciiMarks(typed).trimmed();
    const bool bracketed = text.startsWith('[') && text.endsWith(']');
    const QString inner = bracketed ? text.sliced(1).chopped(1) : text;
    const QRegularExpression between(marks.group == " " ? R"(\s*;\s*|,\s+)" : R"(\s*;\s*|,?\s+)");
    QStringList items = inner.split(between, Qt::SkipEmptyParts);
    if (bracketed && (marks.decimal != "," || takesWholeNumbers(field)) && !inner.contains(';')) {
        return text; // As in a run file.
    }
    if (bracketed && items.size() == 1 && inner.contains(',')) {
        throw Failure(message("ambiguous_list", "'%1' could be one number or several. Put ; between numbers.")
                          .arg(typed.trimmed()));
    }
    for (QString& item : items) {
        item = plainNumberOf(field, item);
        if (item.contains(',') && items.size() > 1) {
            throw Failure(
                message("ambiguous_list", "'%1' could be one number or several. Put ; between numbers.").arg(item));
        }
    }
    return items.size() > 1 || bracketed ? "[" + items.join(", ") + "]" : items.value(0);
}

QString seriesFromLocale(const Field& field, const QString& typed) {
    static const QRegularExpression nested(R"([\[{"'])");
    static const QRegularExpression between(R"(\s*;\s*|,\s+)");
    if ((!takesNumbers(field) && field.type != FieldType::Mapping) || typed.trimmed().indexOf(nested) == 0 ||
        typed.contains('[') || typed.contains('"')) {
        return typed;
    }
    QStringList items = typed.trimmed().split(between);
    for (QString& item : items) {
        const QString plain = fromLocale(field, item);
        // Where a comma is no decimal mark, it parts values, unless it might as well group digits.
        if (item.contains(',') && plain.contains(',') == (NumberMarks().decimal == ",")) {
            throw Failure(
                message("ambiguous_list", "'%1' could be one number or several. Put ; between numbers.").arg(item));
        }
        item = plain;
    }
    return items.join(", ");
}

QString toLocale(const Field& field, const QString& plain) {
    static const QRegularExpression numbers(R"(\A\[?([-+]?(\d[\d_]*\.?[\d_]*|\.\d+)([eE][-+]?\d+)?)(, (?1))*\]?\z)");
    static const QRegularExpression fraction(R"(\A[-+]?\d+\.\d+([eE][-+]?\d+)?\z)");
    if (field.type == FieldType::Mapping) {
        return NumberMarks().decimal == "," && plain.contains(fraction) ? QString(plain).replace('.', ',') : plain;
    }
    if (!takesNumbers(field) || !plain.contains(numbers)) {
        return plain;
    }
    QString text = QString(plain).remove('[').remove(']');
    if (NumberMarks().decimal == ",") {
        text.replace(',', ';');
        return takesWholeNumbers(field) || text.contains('_') ? text : text.replace('.', ',');
    }
    return text;
}

} // namespace paceline
